// rastrum info: what a model holds.
#include <fmt/core.h>

#include "commands.h"
#include "console.h"
#include "input.h"
#include "rastrum/scene_stats.h"

namespace rastrum::cli {
namespace {

std::string JsonVector(const glm::dvec3& v) {
  return fmt::format("[{}, {}, {}]", JsonNumber(v.x), JsonNumber(v.y), JsonNumber(v.z));
}

void PrintJson(const Scene& scene, const SceneStats& stats) {
  const std::string bounds =
      stats.bounds ? fmt::format(R"({{"min": {}, "max": {}}})", JsonVector(stats.bounds->min),
                                 JsonVector(stats.bounds->max))
                   : "null";
  fmt::print(R"({{"triangles": {}, "lines": {}, "points": {}, "surface_area": {}, "bounds": {}, )"
             R"("objects": {}, "materials": {}, "cameras": {}, "lights": {}}})"
             "\n",
             stats.triangles, stats.lines, stats.points, JsonNumber(stats.surface_area), bounds,
             scene.objects.size(), scene.materials.size(), scene.cameras.size(),
             scene.lights.size());
}

void PrintTable(const Scene& scene, const SceneStats& stats) {
  const auto print_row = [](const char* label, auto value) {
    fmt::print("{:14}{}\n", label, value);
  };
  const auto text = [](const glm::dvec3& v) {
    return fmt::format("{:.9g}, {:.9g}, {:.9g}", v.x, v.y, v.z);
  };
  print_row("triangles", stats.triangles);
  print_row("lines", stats.lines);
  print_row("points", stats.points);
  print_row("surface area", fmt::format("{:.9g}", stats.surface_area));
  if (stats.bounds) {
    print_row("min", text(stats.bounds->min));
    print_row("max", text(stats.bounds->max));
    print_row("size", text(stats.bounds->size()));
  }
  print_row("objects", scene.objects.size());
  print_row("materials", scene.materials.size());
  print_row("cameras", scene.cameras.size());
  print_row("lights", scene.lights.size());
}

}  // namespace

void RunInfo(const Arguments& arguments) {
  const Scene scene = LoadInput(arguments);
  (arguments.json ? PrintJson : PrintTable)(scene, Measure(scene));
}

}  // namespace rastrum::cli
