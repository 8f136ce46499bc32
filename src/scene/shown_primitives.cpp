#include "scene/shown_primitives.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "core/parallel.h"

namespace rastrum {
namespace {

// Ordered as the survey's primitives are.
int64_t IdOf(int32_t instance, int32_t index) { return int64_t{instance} << 32 | index; }
int64_t IdOfPiece(const RasterPrimitive& piece) { return IdOf(piece.instance, piece.index); }

}  // namespace

RenderOptions GeometryOptions(const RenderOptions& options) {
  RenderOptions plain;
  plain.width = options.width;
  plain.height = options.height;
  plain.samples = options.samples;
  plain.shading = Shading::kUnlit;
  plain.point_size = options.point_size;
  plain.line_width = options.line_width;
  plain.anisotropy = options.anisotropy;
  plain.isa = options.isa;
  return plain;
}

void MakeSolid(std::span<Draw> draws) {
  for (Draw& draw : draws) {
    if (std::exchange(draw.state.blend, Blend::kOff) == Blend::kOff) continue;
    draw.state.depth_write = true;
    if (!draw.state.alpha_cutoff) draw.state.alpha_cutoff = 0.5F / 255;
  }
}

Framebuffer DrawIds(std::span<const Draw> draws, const RenderOptions& options) {
  Framebuffer ids{.depth = Grid<float>::Uninitialized(options.width, options.height),
                  .instance = Grid<int32_t>::Uninitialized(options.width, options.height),
                  .primitive = Grid<int32_t>::Uninitialized(options.width, options.height)};
  DrawFrame(draws, ids, {.isa = options.isa});
  return ids;
}

ShownPrimitives FindShownPrimitives(const PreparedScene& scene, const Camera& camera,
                                    const RenderOptions& options) {
  RenderOptions at_centres = GeometryOptions(options);
  at_centres.samples = 1;
  const InspectedFrame frame(scene, camera, at_centres);
  std::vector<Draw> draws = frame.list().draws;
  MakeSolid(draws);
  const Framebuffer ids = DrawIds(draws, options);

  // One bit for each primitive of each instance that shows at all.
  std::vector<std::vector<bool>> is_shown(frame.list().objects.size());
  for (size_t i = 0; i < ids.instance.values().size(); ++i) {
    if (ids.instance.values()[i] == 0) continue;
    std::vector<bool>& bits = is_shown[ids.instance.values()[i] - 1];
    const auto index = static_cast<size_t>(ids.primitive.values()[i]);
    if (index >= bits.size()) bits.resize(index + 1);
    bits[index] = true;
  }
  const auto shows = [&is_shown](const RasterPrimitive& piece) {
    const std::vector<bool>& bits = is_shown[piece.instance];
    return static_cast<size_t>(piece.index) < bits.size() && bits[piece.index];
  };

  ShownPrimitives shown{frame.Survey(shows).chosen, {options.width, options.height, -1}};
  ParallelFor(options.height, [&](size_t row, int /*worker*/) {
    const int y = static_cast<int>(row);
    std::span<const RasterPrimitive> pieces;
    for (int x = 0; x < options.width; ++x) {
      if (ids.instance(x, y) == 0) continue;
      const int64_t id = IdOf(ids.instance(x, y) - 1, ids.primitive(x, y));
      if (pieces.empty() || IdOfPiece(pieces.front()) != id) {
        pieces = {std::ranges::lower_bound(shown.pieces, id, {}, IdOfPiece),
                  std::ranges::upper_bound(shown.pieces, id, {}, IdOfPiece)};
      }
      if (pieces.empty()) continue;
      const auto innermost = std::ranges::max_element(pieces, {}, [x, y](const auto& piece) {
        const glm::dvec3 weights = ScreenWeights(piece, x, y);
        return std::min({weights.x, weights.y, weights.z});
      });
      shown.piece_at(x, y) = static_cast<int32_t>(&*innermost - shown.pieces.data());
    }
  });
  for (RasterPrimitive& piece : shown.pieces) {
    piece.instance = static_cast<int32_t>(frame.list().objects[piece.instance]);
  }
  return shown;
}

glm::dvec3 ScreenWeights(const RasterPrimitive& piece, int x, int y) {
  const auto& [a, b, c] = piece.corners;
  const glm::dvec3 across = glm::dvec3(a.x, b.x, c.x) - (x + 0.5);
  const glm::dvec3 down = glm::dvec3(a.y, b.y, c.y) - (y + 0.5);
  if (piece.corner_count == 3) {
    const glm::dvec3 areas = glm::cross(across, down);
    return areas / (areas.x + areas.y + areas.z);
  }
  const glm::dvec3 along = std::abs(b.y - a.y) > std::abs(b.x - a.x) ? down : across;
  const double share = along.x == along.y ? 0 : along.x / (along.x - along.y);
  return {1 - share, share, 0};
}

}  // namespace rastrum
