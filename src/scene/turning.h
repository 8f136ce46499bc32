// The parts of framing.cpp that a moving camera needs.
#pragma once

#include "rastrum/framing.h"

namespace rastrum {

// With the angles that FrameScene would choose, unless there is an eye.
Framing WithAngles(const PreparedScene& scene, Framing framing);

// Moved around the up axis, the way the azimuth grows. `framing` has a target, and an eye or
// angles.
Framing Turned(const Scene& scene, Framing framing, double degrees);

}  // namespace rastrum
