// Screen-space ambient occlusion, after McGuire et al., 2012. Nothing is random: all the pixels of
// a row look at the same offsets, and a blur over a few rows gathers the whole pattern.
#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <vector>

#include "core/parallel.h"
#include "core/portable_math.h"
#include "shading/shadows.h"

namespace rastrum {
namespace {

constexpr int kTapsPerRow = 24;
constexpr size_t kRowsPerTask = 16;

// A sunflower spiral, denser in the middle, dealt out to the rows in opposite pairs.
std::array<std::vector<glm::ivec2>, kOcclusionRows> SpiralTaps(float radius) {
  constexpr int kPairs = kOcclusionRows * kTapsPerRow / 2;
  constexpr double kHalfGoldenDegrees = 68.753882;
  std::array<std::vector<glm::ivec2>, kOcclusionRows> taps;
  for (int i = 0; i < kPairs; ++i) {
    const double along = (i + 0.5) / kPairs;
    const double distance = 1 + (radius - 1) * along * (0.5 + along / 2);
    const int turn = i / kOcclusionRows + i % kOcclusionRows * kTapsPerRow / 2;
    const glm::ivec2 tap(std::lround(distance * portable::CosDegrees(turn * kHalfGoldenDegrees)),
                         std::lround(distance * portable::SinDegrees(turn * kHalfGoldenDegrees)));
    taps[i % kOcclusionRows].push_back(tap);
    taps[i % kOcclusionRows].push_back(-tap);
  }
  return taps;
}

template <class Task>
void EachRow(int height, const Task& task) {
  ParallelForRanges(height, kRowsPerTask, [&](size_t begin, size_t end) {
    for (size_t y = begin; y < end; ++y) task(static_cast<int>(y));
  });
}

// Lengths come out in radii of the bounds, so that the scene's scale does not matter.
OcclusionInput InputOf(const Grid<float>& depth, const View& view, const ShadowBounds& bounds) {
  constexpr double kReach = 0.16;
  const double unit = RadiusOf(bounds);
  const glm::dmat4& m = view.view_to_clip;
  const glm::dvec2 size(depth.width(), depth.height());
  const glm::dvec2 zoom(m[0].x, m[1].y);

  // From inside the bounds, their centre says nothing of how far things are.
  const double centre_z = std::min((view.world_to_view * glm::dvec4(CentreOf(bounds), 1)).z, -unit);
  const double pixels =
      kReach * unit * std::abs(zoom.y) * size.y / 2 / (m[2].w * centre_z + m[3].w);
  const double radius = std::max(2.0, std::min(std::max(size.x, size.y) / 12, pixels));
  const int margin = static_cast<int>(radius) + 1 + kLanes;
  OcclusionInput input{.z = Grid<float>::Uninitialized(depth.width() + 2 * margin, depth.height()),
                       .margin = margin,
                       .scale = glm::dvec2(2, -2) / size / zoom,
                       .offset = (glm::dvec2(-1, 1) + glm::dvec2(1, -1) / size) / zoom,
                       .shift_by_z = -glm::dvec2(m[2]) / zoom,
                       .shift = -glm::dvec2(m[3]) / zoom / unit,
                       .w_scale = static_cast<float>(m[2].w),
                       .w_offset = static_cast<float>(m[3].w / unit),
                       .radius_pixels = static_cast<float>(radius)};

  EachRow(depth.height(), [&](int y) {
    std::fill_n(input.z.Row(y), input.z.width(), OcclusionInput::kNothing);
    for (int x = 0; x < depth.width(); ++x) {
      if (depth(x, y) <= 0) continue;
      const double clip_z = 1 - 2.0 * depth(x, y);
      input.z(x + margin, y) =
          static_cast<float>((clip_z * m[3].w - m[3].z) / ((m[2].z - clip_z * m[2].w) * unit));
    }
  });
  return input;
}

}  // namespace

std::shared_ptr<const Grid<float>> AmbientOcclusion(std::span<const Draw> draws,
                                                    const ShadowBounds& bounds, int width,
                                                    int height) {
  CheckImageSize(width, height);
  const DefaultFloatEnvironment float_environment;
  std::vector<Draw> solid;
  for (const Draw& draw : draws) {
    if (draw.state.blend == Blend::kOff) solid.push_back(draw);
  }
  if (solid.empty() || !std::isnormal(RadiusOf(bounds))) return nullptr;
  Framebuffer target{.depth = Grid<float>::Uninitialized(width, height)};
  DrawFrame(solid, target);

  const OcclusionInput input = InputOf(target.depth, solid[0].view, bounds);
  const auto taps = SpiralTaps(input.radius_pixels);
  const Isa isa = SupportedIsas().back();
  Grid<float> rough(input.z.width(), height, 1);
  EachRow(height, [&](int y) {
    RASTRUM_FOR_ISA(isa, EstimateOcclusion)(input, taps[y % kOcclusionRows], y, rough.Row(y));
  });
  EachRow(height, [&](int y) {
    std::vector<float> row(input.z.width());
    RASTRUM_FOR_ISA(isa, SmoothOcclusion)(input, rough, y, row.data());
    std::copy_n(&row[input.margin], width, target.depth.Row(y));
  });
  return std::make_shared<const Grid<float>>(std::move(target.depth));
}

}  // namespace rastrum
