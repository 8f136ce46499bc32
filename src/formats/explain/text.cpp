// A pixel's explanation for a terminal.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <iterator>

#include "rastrum/explain.h"

namespace rastrum {
namespace {

template <int kLength, class T>
std::string Numbers(const glm::vec<kLength, T>& values, int count = kLength, int digits = 6) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += fmt::format("{}{:.{}g}", i == 0 ? "" : ", ", values[i] + T{0}, digits);
  }
  return text;
}

std::string Bytes(Rgba8 c) {
  return fmt::format("rgba({0}, {1}, {2}, {3}) #{0:02x}{1:02x}{2:02x}{3:02x}", c.r, c.g, c.b, c.a);
}

// Names come from files. They are quoted, with anything that could drive a terminal escaped.
std::string Named(size_t index, const std::string& name) {
  return name.empty() ? std::to_string(index) : fmt::format("{} {:?}", index, name);
}

std::string Samples(const std::vector<int>& samples) {
  if (samples.empty()) return "no sample";
  return fmt::format("sample{} {}", samples.size() == 1 ? "" : "s", fmt::join(samples, ", "));
}

const char* Fate(Outcome outcome) {
  constexpr std::array kFates{"visible",
                              "partly visible: not at the centre, but at some samples",
                              "blended over what lies behind",
                              "hidden: it loses the depth test",
                              "back face: culled, as its material is single-sided",
                              "alpha discarded: its alpha is under the cutoff",
                              "clipped: it lies beyond the near or far plane"};
  return kFates.at(static_cast<size_t>(outcome));
}

void AddFragment(const ExplainedFragment& fragment, bool has_samples, std::string& text) {
  const auto row = [&text](std::string_view label, std::string_view value) {
    fmt::format_to(std::back_inserter(text), "   {:<21}{}\n", label, value);
  };
  const int corners = static_cast<int>(fragment.vertices.size());
  row("object", Named(fragment.object, fragment.object_name));
  row("material", fragment.material ? Named(*fragment.material, fragment.material_name) : "none");
  for (int i = 0; i < corners; ++i) {
    const ExplainedVertex& vertex = fragment.vertices[i];
    row(fmt::format("vertex {}   object", i), Numbers(vertex.object, 3, 7));
    row("           world", Numbers(vertex.world, 3, 9));
    row("           view", Numbers(vertex.view));
    row("           clip", Numbers(vertex.clip));
    row("           NDC", Numbers(vertex.ndc));
    row("           screen", Numbers(vertex.screen, 3, 7));
  }
  if (corners == 3) row("facing", fragment.front_facing ? "front" : "back");
  std::string clipping = fragment.clipped ? "yes" : "no";
  if (fragment.clipped && fragment.outcome != Outcome::kClipped) {
    clipping += ", to the piece";
    for (const glm::dvec2& corner : fragment.raster_corners) {
      clipping += " (" + Numbers(corner, 2, 7) + ")";
    }
  }
  row("clipped", clipping);
  if (fragment.edges) row("edge values", Numbers(*fragment.edges));
  const char* centre = fragment.covers_center ? "the centre" : "not the centre";
  row("covers", has_samples ? fmt::format("{}; {}", centre, Samples(fragment.covered_samples))
                            : std::string(centre));
  row("screen barycentric", Numbers(fragment.screen_barycentric, corners));
  row("perspective-correct", Numbers(fragment.barycentric, corners));
  row("depth", fmt::format("{:.7g}, at a distance of {:.6g}", fragment.depth, fragment.distance));
  if (fragment.uv) row("texture coordinates", Numbers(*fragment.uv));
  if (fragment.mip_level) row("mip level", fmt::format("{:.2f}", *fragment.mip_level));
  row("shaded colour", Bytes(fragment.color));
  row("in linear light", Numbers(fragment.shaded, 4, 4));
  if (has_samples) row("shows at", Samples(fragment.shown_samples));
}

}  // namespace

std::string ToText(const PixelExplanation& explanation) {
  std::string text =
      fmt::format("Pixel {},{} is {}\n{}\n", explanation.pixel.x, explanation.pixel.y,
                  Bytes(explanation.color), explanation.summary);
  int number = 0;
  for (const ExplainedFragment& fragment : explanation.fragments) {
    constexpr std::array kKinds{"Point", "Line", "Triangle"};
    text += fmt::format("\n{}. {} {}: {}\n", ++number, kKinds.at(fragment.vertices.size() - 1),
                        fragment.primitive, Fate(fragment.outcome));
    AddFragment(fragment, explanation.samples.size() > 1, text);
  }
  return text;
}

}  // namespace rastrum
