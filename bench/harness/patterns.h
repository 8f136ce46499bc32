// The textures of the generated workloads: seamless, weathered brickwork.
#pragma once

#include "harness/random.h"
#include "rastrum/material.h"

namespace rastrum::bench {

// With a base colour map.
Material BrickMaterial(Random& random);

// With base colour, metallic-roughness and normal maps. Some of the bricks are metal.
Material PbrBrickMaterial(Random& random);

}  // namespace rastrum::bench
