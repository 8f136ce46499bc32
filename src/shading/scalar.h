#pragma once

#include "rastrum/isa.h"
#include "rastrum/texture.h"

namespace rastrum {

// The vectorised sampler, for one point.
RASTRUM_DECLARE_PER_ISA(Color SampleOne(const Texture& texture, const Sampler& sampler,
                                        glm::vec2 uv, glm::vec2 duv_dx, glm::vec2 duv_dy))
RASTRUM_DECLARE_PER_ISA(float MipLevelOfOne(const Texture& texture, const Sampler& sampler,
                                            glm::vec2 duv_dx, glm::vec2 duv_dy))

}  // namespace rastrum
