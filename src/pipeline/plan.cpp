#include "pipeline/plan.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <string>

#include "core/parallel.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

Box PixelsOf(const Framebuffer& target) {
  std::optional<glm::ivec2> size;
  const auto check = [&size](const auto& grid) {
    if (grid.empty()) return;
    const glm::ivec2 own(grid.width(), grid.height());
    if (size.value_or(own) != own) throw Error("the grids of a framebuffer must be of one size");
    size = own;
  };
  check(target.color);
  check(target.depth);
  check(target.instance);
  check(target.primitive);
  if (!size) throw Error("the framebuffer is empty: there is nothing to draw to");
  CheckImageSize(size->x, size->y);
  return {0, 0, size->x - 1, size->y - 1};
}

// The standard positions of Direct3D and Vulkan.
SamplePattern PatternFor(int samples, const Framebuffer& target) {
  if (samples != 1 && samples != 4 && samples != 8) {
    throw Error("the number of samples must be 1, 4 or 8, not " + std::to_string(samples));
  }
  if (samples == 1 || target.color.empty()) return {1, 1, 0, {}, 0};
  const bool needs_centre = target.has_more_than_color();
  SamplePattern pattern{samples + (needs_centre ? 1 : 0), samples, samples, {}, 0};
  if (samples == 4) {
    pattern.offsets = {{{-2, -6}, {6, -2}, {-6, 2}, {2, 6}}};
    pattern.reach = 6 * kSubpixels / 16;
  } else {
    pattern.offsets = {{{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}}};
    pattern.reach = 7 * kSubpixels / 16;
  }
  return pattern;
}

Box BoxOf(const Rect& rect) {
  const auto last = [](int first, int size) {
    return static_cast<int>(std::clamp<int64_t>(int64_t{first} + size - 1, -1, kMaxImageSide));
  };
  return {rect.x, rect.y, last(rect.x, rect.width), last(rect.y, rect.height)};
}

// Flips y, so that row 0 is on top, and reverses depth.
glm::dmat4 ClipToRaster(const Rect& viewport) {
  glm::dmat4 matrix(1);
  matrix[0][0] = viewport.width / 2.0;
  matrix[1][1] = viewport.height / -2.0;
  matrix[2][2] = -0.5;
  matrix[3] = {viewport.x + viewport.width / 2.0, viewport.y + viewport.height / 2.0, 0.5, 1};
  return matrix;
}

// The points seen at pixel (x, y) are those where raster x = x * w and raster y = y * w. Those two
// planes meet in the ray through the eye, so its direction is the cross product of their normals.
void FindEye(const glm::dmat4& world_to_raster, DrawUniforms& uniforms) {
  const glm::dmat4 rows = glm::transpose(world_to_raster);
  const glm::dvec3 x(rows[0]);
  const glm::dvec3 y(rows[1]);
  const glm::dvec3 w(rows[3]);
  const glm::dmat3 rays(glm::cross(y, w), glm::cross(w, x), glm::cross(x, y));
  const double determinant = glm::dot(rays[2], w);
  if (determinant != 0) {
    const glm::dvec3 eye = rays * glm::dvec3(rows[0].w, rows[1].w, rows[3].w) / -determinant;
    uniforms.eye = glm::vec4(eye, 1);
    uniforms.pixel_to_eye = rays / std::copysign(glm::length(rays[2]), -determinant);
  } else {
    const double towards_eye = glm::dot(rays[2], glm::dvec3(rows[2]));
    uniforms.pixel_to_eye = rays / std::copysign(glm::length(rays[2]), towards_eye);
    uniforms.eye = glm::vec4(uniforms.pixel_to_eye[2], 0);
  }
}

bool IsAnyOrder(const DrawState& state) {
  return state.depth_test == DepthTest::kCloser && state.depth_write && state.blend == Blend::kOff;
}

const ClusteredMesh& ClustersFor(const Draw& draw) {
  return ClustersOf(draw.mesh, draw.state.fill, IsAnyOrder(draw.state));
}

int HalfWidth(const DrawState& state, int corners) {
  if (corners == 3) return 0;
  const float width = corners == 1 ? state.point_size : state.line_width;
  if (!(width > 0 && width <= kMaxPointSize)) {
    throw Error("point size and line width must be over 0 and at most 1024 pixels");
  }
  return static_cast<int>(std::lround(width * kSubpixels / 2));
}

void CheckLayout(const ShaderLayout& layout) {
  if (layout.varyings < 0 || layout.varyings > kMaxVaryings || layout.derivatives < 0 ||
      layout.derivatives > std::min(layout.varyings, kMaxDerivatives)) {
    throw Error("a shader has up to " + std::to_string(kMaxVaryings) + " varyings, and up to " +
                std::to_string(kMaxDerivatives) + " of them have derivatives");
  }
  if (layout.varyings_are_color && layout.varyings < 3) {
    throw Error("a shader whose varyings are the colour needs at least three");
  }
}

Rect ViewportOf(const DrawState& state, const Box& pixels) {
  return state.viewport.value_or(Rect{0, 0, pixels.x1 + 1, pixels.y1 + 1});
}

Box ScissorOf(const DrawState& state, const Box& pixels) {
  const Rect viewport = ViewportOf(state, pixels);
  return pixels.Within(BoxOf(viewport)).Within(BoxOf(state.scissor.value_or(viewport)));
}

DrawPlan PlanDraw(const Draw& draw, const DrawTurn& turn, const FramePlan& frame) {
  DrawPlan plan{};
  static_cast<DrawTurn&>(plan) = turn;
  plan.draw = &draw;
  plan.state = draw.state;
  plan.mesh = &ClustersFor(draw);
  plan.items = static_cast<int64_t>(plan.mesh->bounds.size() * draw.instances.size());
  plan.half_width = HalfWidth(draw.state, plan.mesh->corners);
  plan.blends = draw.state.blend != Blend::kOff;
  if (draw.state.blend == Blend::kSorted) plan.state.depth_write = false;
  plan.uses_depth = draw.state.depth_test != DepthTest::kAlways || draw.state.depth_write ||
                    draw.state.blend == Blend::kSorted;
  plan.any_order = IsAnyOrder(draw.state);
  plan.scissor = ScissorOf(draw.state, frame.pixels);
  plan.clip_to_raster = ClipToRaster(ViewportOf(draw.state, frame.pixels));
  plan.world_to_raster = plan.clip_to_raster * draw.view.view_to_clip * draw.view.world_to_view;

  plan.uniforms.attributes = draw.mesh.attributes();
  plan.uniforms.corners_per_primitive = plan.mesh->corners;
  plan.uniforms.uses_alpha = plan.blends || draw.state.alpha_cutoff;
  plan.uniforms.world_to_clip = draw.view.view_to_clip * draw.view.world_to_view;
  FindEye(plan.world_to_raster, plan.uniforms);

  plan.shader = draw.shader.Bind(plan.uniforms, frame.isa);
  CheckLayout(plan.shader.layout);
  plan.has_alpha = !plan.shader.layout.varyings_are_color || plan.shader.layout.varyings > 3;
  plan.keeps_alpha = plan.has_alpha && (plan.blends || !draw.state.alpha_cutoff);
  const bool shaded = !frame.target->color.empty() || draw.state.alpha_cutoff;
  plan.quads = shaded ? plan.shader.layout.varyings / 4 + 1 : 0;
  return plan;
}

// Each large mesh is cut by all threads. Small ones are left to be cut side by side.
void CountAndCutLargeMeshes(std::span<const Draw> draws) {
  constexpr size_t kLargeMesh = 1 << 14;
  std::vector<const Draw*> large;
  double total = 0;
  for (const Draw& draw : draws) {
    const size_t count = draw.mesh.primitive_count();
    total += static_cast<double>(std::max<size_t>(count, 1)) *
             static_cast<double>(draw.instances.size());
    if (count >= kLargeMesh) large.push_back(&draw);
  }
  if (total > std::numeric_limits<int32_t>::max()) {
    throw Error("a frame holds at most 2,147,483,647 primitives after instancing");
  }
  for (const Draw* draw : large) ClustersFor(*draw);
}

// Also gives `frame` room for the draws that can draw something.
std::vector<DrawTurn> TakeTurns(std::span<const Draw> draws, FramePlan& frame) {
  std::vector<DrawTurn> turns;
  turns.reserve(draws.size());
  DrawTurn next{};
  bool phase_is_open = false;
  for (const Draw& draw : draws) {
    if (!turns.empty() && draw.state.blend != (&draw - 1)->state.blend) ++next.blend_group;
    next.primitives_per_instance = static_cast<int32_t>(draw.mesh.primitive_count());
    const auto instances = static_cast<int32_t>(draw.instances.size());
    const int32_t primitives = next.primitives_per_instance * instances;
    const bool is_drawn = primitives > 0 && !ScissorOf(draw.state, frame.pixels).empty();
    if (is_drawn) {
      if (!phase_is_open || !IsAnyOrder(draw.state)) next.phase = next.index;
      phase_is_open = IsAnyOrder(draw.state);
    }
    turns.emplace_back(next).index = is_drawn ? next.index++ : -1;
    next.first_order += primitives;
    next.first_instance += instances;
  }
  frame.draws.resize(next.index);
  return turns;
}

}  // namespace

void Prepare(std::span<const Draw> draws) {
  CountAndCutLargeMeshes(draws);
  ParallelForRanges(draws.size(), kDrawsPerTask, [&](size_t begin, size_t end) {
    for (const Draw& draw : draws.subspan(begin, end - begin)) ClustersFor(draw);
  });
}

FramePlan PlanFrame(std::span<const Draw> draws, Framebuffer& target,
                    const FrameSettings& settings) {
  FramePlan frame{};
  frame.target = &target;
  frame.meter = StageMeter::OfThisThread();
  frame.clear = settings.clear;
  frame.encoding = settings.encoding;
  frame.isa = settings.isa ? IsaFromName(IsaName(*settings.isa)) : SupportedIsas().back();
  frame.samples = PatternFor(settings.samples, target);
  frame.needs_visibility = frame.samples.count > 1 || target.has_more_than_color();
  frame.pixels = PixelsOf(target);
  const glm::ivec2 centre(frame.pixels.x1 / 2, frame.pixels.y1 / 2);
  frame.guard_band = {centre.x - kGuardBand, centre.y - kGuardBand, centre.x + kGuardBand,
                      centre.y + kGuardBand};

  CountAndCutLargeMeshes(draws);
  const std::vector<DrawTurn> turns = TakeTurns(draws, frame);
  ParallelForRanges(draws.size(), kDrawsPerTask, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      // Even a draw that shows nothing is checked.
      DrawPlan plan = PlanDraw(draws[i], turns[i], frame);
      if (plan.index >= 0) frame.draws[plan.index] = std::move(plan);
    }
  });
  for (const DrawPlan& draw : frame.draws)
    frame.most_quads = std::max(frame.most_quads, draw.quads);
  return frame;
}

InstancePlan PlanInstance(const DrawPlan& draw, int instance) {
  const glm::dmat4& object_to_world = draw.draw->instances[instance];
  const View& view = draw.draw->view;

  // The cofactors are the inverse transpose up to scale, and exist for flattening matrices too.
  const glm::dmat3 axes(object_to_world);
  const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                             glm::cross(axes[0], axes[1]));
  const bool mirrored = glm::dot(axes[0], cofactors[0]) < 0;
  const double longest = std::sqrt(
      std::max({glm::dot(cofactors[0], cofactors[0]), glm::dot(cofactors[1], cofactors[1]),
                glm::dot(cofactors[2], cofactors[2]), std::numeric_limits<double>::min()}));

  return {.uniforms = {.object_to_world = object_to_world,
                       .object_to_clip = view.view_to_clip * (view.world_to_view * object_to_world),
                       .normal_to_world = cofactors * ((mirrored ? -1 : 1) / longest),
                       .mirrored = mirrored,
                       .index = instance},
          .to_raster = draw.shader.layout.moves_vertices ? draw.clip_to_raster
                                                         : draw.world_to_raster * object_to_world};
}

}  // namespace rastrum
