// Shadows and ambient occlusion, each made from depth-only frames of the draws that it is given.
// Blended draws are left out, and alpha-tested ones keep their holes. The draws' lighting is never
// run, so they can be made before the lighting is complete.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <span>

#include "rastrum/light.h"
#include "rastrum/pipeline.h"

namespace rastrum {

// A world-space box around the draws.
struct ShadowBounds {
  glm::dvec3 min{0};
  glm::dvec3 max{0};
};

// What a light sees.
struct ShadowMap {
  // As Framebuffer::depth. A cube has six squares from top to bottom: +X, -X, +Y, -Y, +Z and -Z.
  Grid<float> depth{};
  View view{};  // its projection is centred and square
  bool cube = false;
  bool soft = false;  // filtered over 8 x 8 texels, not 4 x 4
};

// For Light::shadow. `size` is the side of the map, from 32 to 4096; a cube's faces have half that.
// Gives null if the bounds have no size.
std::shared_ptr<const ShadowMap> CastShadows(std::span<const Draw> draws,
                                             const ShadowBounds& bounds, const Light& light,
                                             int size = 2048);
// For EnvironmentLight::shadow: a soft shadow from the main direction. Null without an environment.
std::shared_ptr<const ShadowMap> CastShadows(std::span<const Draw> draws,
                                             const ShadowBounds& bounds,
                                             const EnvironmentLight& light, int size = 1024);
// Gives every light of `lighting`, and its environment, a shadow.
void AddShadows(std::span<const Draw> draws, const ShadowBounds& bounds, Lighting& lighting);

struct Ground {
  glm::dvec3 up{0, 1, 0};
  glm::dvec3 to_light{0, 1, 0};  // the shadow falls away from it, but never far
  float opacity = 0.6F;          // where it is darkest
};

// A blended draw of the soft shadow on a floor under the bounds. It is black, with the shadow in
// its alpha, and fades to nothing inside its edges and the picture's. Draw it after the opaque
// draws. It lies within 1.5 diagonals of the bounds' centre, which the near and far planes of
// `view` should allow for.
Draw GroundShadow(std::span<const Draw> draws, const ShadowBounds& bounds, const View& view,
                  const Ground& ground = {});

// For Lighting::ambient_occlusion, in a frame of this size. The draws must share one view, and the
// whole image as their viewport.
std::shared_ptr<const Grid<float>> AmbientOcclusion(std::span<const Draw> draws,
                                                    const ShadowBounds& bounds, int width,
                                                    int height);

}  // namespace rastrum
