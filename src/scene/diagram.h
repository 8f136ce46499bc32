// Pictures of what goes on inside the pipeline.
#pragma once

#include <array>

#include "rastrum/render.h"

namespace rastrum {

// From few to many. A step is one layer of overdraw, one mip level, or four times the tile load.
inline constexpr std::array<Rgba8, 8> kDiagramScale{{{59, 76, 192, 255},
                                                     {52, 152, 219, 255},
                                                     {38, 186, 164, 255},
                                                     {132, 204, 72, 255},
                                                     {246, 218, 60, 255},
                                                     {245, 146, 40, 255},
                                                     {220, 56, 48, 255},
                                                     {150, 24, 110, 255}}};

inline constexpr Rgba8 kKeptColor{200, 204, 210, 255};  // and what has no texture
inline constexpr Rgba8 kCulledColor{220, 56, 48, 255};
inline constexpr Rgba8 kClippedColor{246, 190, 40, 255};
inline constexpr Rgba8 kWithoutSamplesColor{40, 110, 230, 255};

Image DrawDiagram(const PreparedScene& scene, const Camera& camera, const RenderOptions& options);

}  // namespace rastrum
