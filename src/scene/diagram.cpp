// Each diagram colours numbers that the pipeline has worked out at the pixels' centres.
#include "scene/diagram.h"

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <set>

#include "core/parallel.h"
#include "scene/diagram_shaders.h"
#include "scene/shown_primitives.h"
#include "scene/view.h"

namespace rastrum {
namespace {

Rgba8 BytesOf(const Color& color) {
  const glm::vec<4, uint8_t> bytes(glm::clamp(color, 0.F, 1.F) * 255.F + 0.5F);
  return {bytes.r, bytes.g, bytes.b, bytes.a};
}

Rgba8 Opaque(const glm::vec3& color) { return BytesOf({color, 1}); }

// The result is opaque.
Rgba8 Mix(Rgba8 from, Rgba8 to, float share) {
  return Opaque(glm::mix(glm::vec3(from.r, from.g, from.b), glm::vec3(to.r, to.g, to.b), share) /
                255.F);
}

Rgba8 Darker(Rgba8 color, float share) { return Mix(color, {0, 0, 0, 255}, share); }

Rgba8 OnScale(float step) {
  step = std::clamp<float>(step, 0, kDiagramScale.size() - 1);
  const size_t below = std::min(static_cast<size_t>(step), kDiagramScale.size() - 2);
  return Mix(kDiagramScale[below], kDiagramScale[below + 1], step - static_cast<float>(below));
}

Rgba8 ColorOfId(int32_t instance, int32_t primitive) {
  uint32_t hash = static_cast<uint32_t>(primitive) * 0x9E3779B1U + static_cast<uint32_t>(instance);
  for (int round = 0; round < 2; ++round) hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
  const auto channel = [hash](int shift) {
    return static_cast<uint8_t>(48 + (hash >> shift & 255) * 3 / 4);
  };
  return {channel(8), channel(16), channel(24), 255};
}

// Whether another primitive shows to the right of a pixel or below it.
bool IsOnOutline(const Framebuffer& ids, int x, int y) {
  const auto differs = [&](int other_x, int other_y) {
    return other_x < ids.instance.width() && other_y < ids.instance.height() &&
           (ids.instance(other_x, other_y) != ids.instance(x, y) ||
            ids.primitive(other_x, other_y) != ids.primitive(x, y));
  };
  return differs(x + 1, y) || differs(x, y + 1);
}

class DiagramPainter {
 public:
  DiagramPainter(const PreparedScene& scene, const Camera& camera, const RenderOptions& options)
      : scene_(scene),
        camera_(camera),
        options_(GeometryOptions(options)),
        background_(BytesOf(options.background)) {}

  Image Culling() const {
    const InspectedFrame frame(scene_, camera_, options_);
    const GeometrySurvey survey = frame.Survey([](const auto& piece) { return piece.clipped; });
    std::set<std::pair<int32_t, int32_t>> clipped;
    for (const RasterPrimitive& piece : survey.chosen) {
      clipped.emplace(piece.instance + 1, piece.index);
    }

    std::vector<Draw> draws = frame.list().draws;
    for (Draw& draw : draws)
      draw.state = {.cull = draw.state.cull, .point_size = draw.state.point_size};
    const Framebuffer kept = DrawIds(draws, options_);
    std::erase_if(draws, [](const Draw& draw) {
      return draw.state.cull == Cull::kNone || draw.mesh.corners_per_primitive() < 3;
    });
    for (Draw& draw : draws) draw.state.cull = Cull::kFront;
    const Framebuffer culled = DrawIds(draws, options_);

    // Culled faces mostly lie behind kept ones, and show through them as outlines.
    return Paint([&](int x, int y) {
      const bool has_culled = culled.instance(x, y) != 0;
      Rgba8 color = has_culled ? Mix(kCulledColor, {255, 255, 255, 255}, 0.5F) : background_;
      if (kept.instance(x, y) != 0) {
        const bool is_cut = clipped.contains({kept.instance(x, y), kept.primitive(x, y)});
        color = Darker(is_cut ? kClippedColor : kKeptColor, IsOnOutline(kept, x, y) ? 0.4F : 0);
      }
      if (has_culled && IsOnOutline(culled, x, y)) color = Mix(color, kCulledColor, 0.7F);
      return survey.without_samples(x, y) != 0 ? kWithoutSamplesColor : color;
    });
  }

  Image TileLoad() const {
    const Grid<uint32_t> loads = InspectedFrame(scene_, camera_, options_).Survey().tile_loads;
    const Framebuffer ids = DrawIds(SolidList().draws, options_);
    return Paint([&](int x, int y) {
      const uint32_t load = loads(x / kTileSide, y / kTileSide);
      if (load == 0) return background_;
      const auto step = static_cast<int>(std::bit_width(load) - 1) / 2;
      const Rgba8 color = OnScale(static_cast<float>(step));
      if (x % kTileSide == 0 || y % kTileSide == 0) return Darker(color, 0.6F);
      return ids.instance(x, y) != 0 ? color : Darker(color, 0.25F);
    });
  }

  Image Overdraw() const {
    std::vector<Draw> draws = BuildDrawList(scene_.state(), camera_, options_).draws;
    const Shader counting = Shader::Vectorized({}, CountingProgram{});
    for (Draw& draw : draws) {
      draw.shader = counting;
      draw.state.depth_test = DepthTest::kAlways;
      draw.state.depth_write = false;
      draw.state.alpha_cutoff.reset();
      draw.state.blend = Blend::kAdd;
    }
    const Image counts = DrawNumbers(draws);
    return Paint([&](int x, int y) {
      const int count = counts(x, y).r;
      return count == 0 ? background_ : OnScale(static_cast<float>(count - 1));
    });
  }

  Image TriangleIds() const {
    const Framebuffer ids = DrawIds(SolidList().draws, options_);
    return Paint([&](int x, int y) {
      const int32_t instance = ids.instance(x, y);
      return instance == 0 ? background_ : ColorOfId(instance, ids.primitive(x, y));
    });
  }

  Image Barycentrics() const {
    const ShownPrimitives shown = FindShownPrimitives(scene_, camera_, options_);
    return Paint([&](int x, int y) {
      if (shown.piece_at(x, y) < 0) return background_;
      const RasterPrimitive& piece = shown.pieces[shown.piece_at(x, y)];
      const auto& [a, b, c] = piece.corners;
      const glm::vec3 over_w = glm::vec3(ScreenWeights(piece, x, y)) * glm::vec3(a.z, b.z, c.z);
      return Opaque(over_w / (over_w.x + over_w.y + over_w.z));
    });
  }

  Image Depth() const {
    const Framebuffer ids = DrawIds(SolidList().draws, options_);
    const glm::dmat4 clip_to_view =
        glm::inverse(ViewOf(scene_.state(), camera_, options_.aspect()).view_to_clip);
    const auto distance_of = [&clip_to_view](double depth) {
      const glm::dvec4 view = clip_to_view * glm::dvec4(0, 0, 1 - 2 * depth, 1);
      return -view.z / view.w;
    };
    float most = 0;
    float least = 1;
    for (const float depth : ids.depth.values()) {
      most = std::max(most, depth);
      if (depth > 0) least = std::min(least, depth);
    }
    // On a wall that faces the camera, the range is all rounding.
    const double nearest = distance_of(most);
    const double range = std::max(distance_of(least) - nearest, std::abs(nearest) * 1e-4 + 1e-9);
    return Paint([&](int x, int y) {
      if (ids.instance(x, y) == 0) return background_;
      const double share = (distance_of(ids.depth(x, y)) - nearest) / range;
      return Opaque(glm::vec3(static_cast<float>(0.95 - 0.8 * share)));
    });
  }

  Image Normals() const {
    const Image normals = DrawSurfaces(SurfaceValueProgram::Value::kNormal);
    return Paint([&](int x, int y) { return normals(x, y).a == 0 ? background_ : normals(x, y); });
  }

  Image MipLevels() const {
    const Image levels = DrawSurfaces(SurfaceValueProgram::Value::kMipLevel);
    return Paint([&](int x, int y) {
      const Rgba8 level = levels(x, y);
      if (level.a == 0) return background_;
      if (level.r == SurfaceValueProgram::kNoMap) return kKeptColor;
      return OnScale(static_cast<float>(level.r) / SurfaceValueProgram::kStepsPerLevel);
    });
  }

 private:
  DrawList SolidList() const {
    DrawList list = BuildDrawList(scene_.state(), camera_, options_);
    MakeSolid(list.draws);
    return list;
  }

  Image DrawSurfaces(SurfaceValueProgram::Value value) const {
    const Scene& scene = scene_.scene();
    DrawList list = SolidList();
    size_t instance = 0;
    for (Draw& draw : list.draws) {
      const std::optional<size_t> index = scene.objects[list.objects[instance]].material;
      Material material = index ? scene.materials[*index] : Material{};
      int& anisotropy = material.base_color_map.sampler.anisotropy;
      anisotropy = std::max(anisotropy, options_.anisotropy);
      instance += draw.instances.size();
      draw.shader = Shader::Vectorized(
          SurfaceValueProgram::kLayout,
          SurfaceValueProgram{value, material.base_color_map, material.base_color.a,
                              glm::mat3(draw.view.world_to_view)});
    }
    return DrawNumbers(list.draws);
  }

  Image DrawNumbers(std::span<const Draw> draws) const {
    Framebuffer target{.color = Image::Uninitialized(options_.width, options_.height)};
    DrawFrame(draws, target, {.encoding = Encoding::kLinear, .isa = options_.isa});
    return std::move(target.color);
  }

  template <class ColorAt>
  Image Paint(const ColorAt& color_at) const {
    Image image = Image::Uninitialized(options_.width, options_.height);
    ParallelForRanges(image.height(), 16, [&](size_t begin, size_t end) {
      for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
        for (int x = 0; x < image.width(); ++x) image(x, y) = color_at(x, y);
      }
    });
    return image;
  }

  const PreparedScene& scene_;
  const Camera& camera_;
  const RenderOptions options_;
  const Rgba8 background_;
};

}  // namespace

Image DrawDiagram(const PreparedScene& scene, const Camera& camera, const RenderOptions& options) {
  const DefaultFloatEnvironment environment;
  const DiagramPainter painter(scene, camera, options);
  switch (options.diagram) {
    case Diagram::kCulling:
      return painter.Culling();
    case Diagram::kTileLoad:
      return painter.TileLoad();
    case Diagram::kOverdraw:
      return painter.Overdraw();
    case Diagram::kTriangleIds:
      return painter.TriangleIds();
    case Diagram::kBarycentrics:
      return painter.Barycentrics();
    case Diagram::kDepth:
      return painter.Depth();
    case Diagram::kNormals:
      return painter.Normals();
    case Diagram::kMipLevels:
      return painter.MipLevels();
    case Diagram::kNone:
      break;
  }
  return Render(scene, camera, options);
}

}  // namespace rastrum
