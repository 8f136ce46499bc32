// Puts the trace of a pixel into the scene's terms: its names, its units and its textures.
#include "rastrum/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "rastrum/error.h"
#include "scene/inspected_frame.h"
#include "scene/view.h"
#include "shading/scalar.h"

namespace rastrum {
namespace {

void AddTexture(const TracedFragment& traced, TextureMap map, int anisotropy,
                ExplainedFragment& out) {
  const Attributes has = traced.draw->mesh.attributes();
  const int set = map && map.uv_set != 0 ? 1 : 0;
  const auto& [uv, ddx, ddy] = traced.uv_sets[set];
  if (set == 0 ? has.uv0 : has.uv1) out.uv = uv;
  if (!map) return;
  map.sampler.anisotropy = std::max(map.sampler.anisotropy, anisotropy);
  out.mip_level = RASTRUM_FOR_ISA(SupportedIsas().back(), MipLevelOfOne)(
      map.texture, map.sampler, map.uv_transform * glm::vec3(ddx, 0),
      map.uv_transform * glm::vec3(ddy, 0));
}

std::vector<ExplainedFragment> Trace(const PreparedScene& prepared, const InspectedFrame& frame,
                                     glm::ivec2 pixel, int anisotropy) {
  const Scene& scene = prepared.scene();
  const double unit = prepared.state().unit_space.Length(1);
  std::vector<ExplainedFragment> fragments;
  for (const TracedFragment& traced : frame.Trace(pixel)) {
    ExplainedFragment& fragment = fragments.emplace_back(traced.explained);
    fragment.object = frame.list().objects[traced.instance];
    const Object& object = scene.objects[fragment.object];
    fragment.object_name = object.name;
    const bool is_edge_line = &traced.draw->mesh.data() != &object.mesh.data();
    if (!is_edge_line) fragment.material = object.material;
    if (fragment.material) fragment.material_name = scene.materials[*fragment.material].name;
    AddTexture(
        traced,
        fragment.material ? scene.materials[*fragment.material].base_color_map : TextureMap{},
        anisotropy, fragment);

    const bool is_perspective = traced.draw->view.view_to_clip[3][3] == 0;
    for (size_t i = 0; i < fragment.vertices.size(); ++i) {
      ExplainedVertex& vertex = fragment.vertices[i];
      vertex.world = object.object_to_world * glm::dvec4(vertex.object, 1);
      vertex.view /= unit;
      if (is_perspective) vertex.clip /= unit;
      fragment.distance -= vertex.view.z * fragment.barycentric[static_cast<int>(i)];
    }
  }
  return fragments;
}

// The clipper leaves no trace of what it cuts off, so that is found with the planes moved away.
void AddClippedAway(const PreparedScene& scene, const Camera& camera, const RenderOptions& options,
                    PixelExplanation& explanation) {
  if (!camera.near && !camera.far) return;
  Camera unlimited = camera;
  unlimited.near = unlimited.far = std::nullopt;
  std::set<std::pair<size_t, int>> known;
  for (const ExplainedFragment& each : explanation.fragments) {
    known.emplace(each.object, each.primitive);
  }

  const glm::dmat4 view_to_clip = ViewOf(scene.state(), camera, options.aspect()).view_to_clip;
  const double unit = scene.state().unit_space.Length(1);
  const auto to_clip = [&](const glm::dvec3& view) {
    return view_to_clip * glm::dvec4(view * unit, 1) / (camera.orthographic_height ? 1 : unit);
  };
  const auto depth_of = [](const glm::dvec4& clip) { return (1 - clip.z / clip.w) / 2; };
  const InspectedFrame frame(scene, unlimited, options);
  for (ExplainedFragment& fragment : Trace(scene, frame, explanation.pixel, options.anisotropy)) {
    const double depth = depth_of(to_clip({0, 0, -fragment.distance}));
    if ((depth >= 0 && depth <= 1) || known.contains({fragment.object, fragment.primitive})) {
      continue;
    }
    fragment.outcome = Outcome::kClipped;
    fragment.clipped = true;
    fragment.depth = static_cast<float>(depth);
    fragment.shown_samples.clear();
    for (ExplainedVertex& vertex : fragment.vertices) {
      vertex.clip = to_clip(vertex.view);
      vertex.ndc = vertex.clip / vertex.clip.w;
      vertex.screen.z = depth_of(vertex.clip);
    }
    explanation.fragments.push_back(std::move(fragment));
  }
}

std::string Summarize(const PixelExplanation& explanation, const RenderOptions& options) {
  const std::vector<ExplainedFragment>& fragments = explanation.fragments;
  const auto count = [&fragments](Outcome outcome) {
    return std::ranges::count(fragments, outcome, &ExplainedFragment::outcome);
  };
  const auto some = [](ptrdiff_t number, const char* kind) {
    return fmt::format("{} {} primitive{}", number, kind, number == 1 ? "" : "s");
  };
  std::string summary =
      fmt::format("It shows the {}{}", options.show_environment ? "environment" : "background",
                  options.shadows ? " and any shadow on the floor" : "");
  if (fragments.empty()) return summary + ": no primitive covers it.";

  const auto visible = std::ranges::find(fragments, Outcome::kVisible, &ExplainedFragment::outcome);
  const bool has_visible = visible != fragments.end();
  if (has_visible) {
    summary = fmt::format("Its centre shows primitive {} of object {}", visible->primitive,
                          visible->object);
  }
  const auto partly = count(Outcome::kPartlyVisible);
  const auto blended = count(Outcome::kBlended);
  if (partly > 0) {
    summary += fmt::format("{}, and its samples show {}", has_visible ? "" : " at its centre",
                           some(partly, has_visible ? "more" : "opaque"));
  }
  if (blended > 0) summary += ", under " + some(blended, "blended");
  if (has_visible || partly + blended > 0) return summary + ".";

  const char* joint = ": all that covers it is ";
  for (const auto& [outcome, fate] :
       {std::pair(Outcome::kBackFace, "culled for facing away"),
        std::pair(Outcome::kAlphaDiscarded, "discarded by the alpha test"),
        std::pair(Outcome::kClipped, "beyond the near or far plane"),
        std::pair(Outcome::kHidden, "hidden")}) {
    if (count(outcome) > 0) summary += std::exchange(joint, " or ") + std::string(fate);
  }
  return summary + ".";
}

}  // namespace

std::string_view OutcomeName(Outcome outcome) {
  constexpr std::array kNames{"visible",   "partly_visible",  "blended", "hidden",
                              "back_face", "alpha_discarded", "clipped"};
  return kNames.at(static_cast<size_t>(outcome));
}

PixelExplanation ExplainPixel(const PreparedScene& scene, const Camera& camera, int x, int y,
                              const RenderOptions& options) {
  const InspectedFrame frame(scene, camera, options);
  if (x < 0 || y < 0 || x >= options.width || y >= options.height) {
    throw Error(fmt::format("pixel {},{} is outside the picture, which runs from 0,0 to {},{}", x,
                            y, options.width - 1, options.height - 1));
  }
  PixelExplanation explanation{.pixel = {x, y},
                               .color = Render(scene, camera, options)(x, y),
                               .samples = frame.SampleOffsets(),
                               .fragments = Trace(scene, frame, {x, y}, options.anisotropy)};
  for (glm::dvec2& sample : explanation.samples) sample += glm::dvec2(x, y) + 0.5;
  AddClippedAway(scene, camera, options, explanation);
  std::ranges::stable_sort(explanation.fragments, {}, [](const ExplainedFragment& fragment) {
    return std::pair(!fragment.covers_center, -fragment.depth);
  });
  explanation.summary = Summarize(explanation, options);
  return explanation;
}

}  // namespace rastrum
