// Which primitive each pixel's centre shows, and where that lies on the screen.
#pragma once

#include <span>
#include <vector>

#include "scene/inspected_frame.h"

namespace rastrum {

// The model's own primitives alone, solid and unlit, at the size of `options`.
RenderOptions GeometryOptions(const RenderOptions& options);

// A transparent surface becomes solid, except where its alpha is 0.
void MakeSolid(std::span<Draw> draws);

// Depth and ids, which count instances as the pipeline does.
Framebuffer DrawIds(std::span<const Draw> draws, const RenderOptions& options);

struct ShownPrimitives {
  std::vector<RasterPrimitive> pieces;  // with `instance` an index into Scene::objects
  Grid<int32_t> piece_at;               // -1 for the background
};

// Transparent surfaces count as solid.
ShownPrimitives FindShownPrimitives(const PreparedScene& scene, const Camera& camera,
                                    const RenderOptions& options);

// The weights of a piece's corners at the centre of a pixel, before perspective is allowed for.
glm::dvec3 ScreenWeights(const RasterPrimitive& piece, int x, int y);

}  // namespace rastrum
