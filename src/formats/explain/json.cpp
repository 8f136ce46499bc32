// A pixel's explanation for programs.
#include "formats/explain/json.h"

#include <nlohmann/json.hpp>

#include "rastrum/explain.h"

namespace rastrum {
namespace {

using Json = nlohmann::ordered_json;

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <class T>
Json From(const T& value) {
  return value;
}

template <int kLength, class T>
Json From(const glm::vec<kLength, T>& values) {
  Json list = Json::array();
  for (int i = 0; i < kLength; ++i) list.push_back(values[i]);
  return list;
}

Json From(const Rgba8& color) { return {color.r, color.g, color.b, color.a}; }

template <class T>
Json From(const std::optional<T>& value) {
  return value ? From(*value) : Json();
}

Json From(const ExplainedVertex& vertex) {
  return {{"object", From(vertex.object)}, {"world", From(vertex.world)},
          {"view", From(vertex.view)},     {"clip", From(vertex.clip)},
          {"ndc", From(vertex.ndc)},       {"screen", From(vertex.screen)}};
}

Json From(const ExplainedFragment& fragment);

template <class T>
Json From(const std::vector<T>& values) {
  Json list = Json::array();
  for (const T& value : values) list.push_back(From(value));
  return list;
}

Json From(const ExplainedFragment& fragment) {
  return {{"outcome", OutcomeName(fragment.outcome)},
          {"object", fragment.object},
          {"node", fragment.object_name},
          {"material", From(fragment.material)},
          {"material_name", fragment.material_name},
          {"primitive", fragment.primitive},
          {"vertices", From(fragment.vertices)},
          {"front_facing", fragment.front_facing},
          {"clipped", fragment.clipped},
          {"raster_corners", From(fragment.raster_corners)},
          {"edges", From(fragment.edges)},
          {"screen_barycentric", From(fragment.screen_barycentric)},
          {"barycentric", From(fragment.barycentric)},
          {"depth", fragment.depth},
          {"distance", fragment.distance},
          {"covers_center", fragment.covers_center},
          {"covered_samples", From(fragment.covered_samples)},
          {"shown_samples", From(fragment.shown_samples)},
          {"uv", From(fragment.uv)},
          {"mip_level", From(fragment.mip_level)},
          {"shaded", From(fragment.shaded)},
          {"color", From(fragment.color)}};
}

}  // namespace

std::string JsonString(std::string_view text) { return Dump(text); }

std::string ToJson(const PixelExplanation& explanation) {
  return Dump({{"pixel", From(explanation.pixel)},
               {"color", From(explanation.color)},
               {"summary", explanation.summary},
               {"samples", From(explanation.samples)},
               {"fragments", From(explanation.fragments)}}) +
         "\n";
}

}  // namespace rastrum
