#include "rastrum/shading_mode.h"

#include <algorithm>
#include <array>
#include <string>

#include "rastrum/error.h"

namespace rastrum {
namespace {

constexpr auto kModes = std::to_array<ShadingMode>({
    {.name = "pbr"},
    {.name = "blinn-phong", .shading = Shading::kBlinnPhong},
    {.name = "gouraud", .shading = Shading::kGouraud},
    {.name = "flat", .shading = Shading::kFlat},
    {.name = "unlit", .shading = Shading::kUnlit},
    {.name = "wireframe", .fill = Fill::kWireframe},
    {.name = "points", .fill = Fill::kPoints},
    {.name = "vertices", .fill = Fill::kPoints},
    {.name = "culling", .diagram = Diagram::kCulling},
    {.name = "tile-load", .diagram = Diagram::kTileLoad},
    {.name = "overdraw", .diagram = Diagram::kOverdraw},
    {.name = "triangle-ids", .diagram = Diagram::kTriangleIds},
    {.name = "barycentrics", .diagram = Diagram::kBarycentrics},
    {.name = "depth", .diagram = Diagram::kDepth},
    {.name = "normals", .diagram = Diagram::kNormals},
    {.name = "mip-levels", .diagram = Diagram::kMipLevels},
});

}  // namespace

std::span<const ShadingMode> ShadingMode::All() { return kModes; }

const ShadingMode& ShadingMode::Named(std::string_view name) {
  // People say "barycentric" and "normal" as often as the plurals.
  const std::string plural = std::string(name) + "s";
  std::string names;
  for (const ShadingMode& mode : kModes) {
    if (name == mode.name || plural == mode.name) return mode;
    names.append(names.empty() ? "" : "|").append(mode.name);
  }
  throw Error("expected one of " + names);
}

const ShadingMode& ShadingMode::Of(const RenderOptions& options) {
  return *std::ranges::min_element(kModes, {}, [&options](const ShadingMode& mode) {
    return std::array{mode.diagram != options.diagram, mode.fill != options.fill,
                      mode.shading != options.shading};
  });
}

void ShadingMode::ApplyTo(RenderOptions& options) const {
  options.shading = shading;
  options.fill = fill;
  options.diagram = diagram;
}

}  // namespace rastrum
