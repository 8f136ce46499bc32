// Vectorised code of the kind that users write, for the tests to call.
#pragma once

#include "rastrum/shader.h"
#include "rastrum/texture.h"

namespace rastrum {

// Shades with texture(uv0) * vertex colour * tint, and turns back faces half as bright.
struct TintProbe {
  static constexpr ShaderLayout kLayout{.varyings = kMaxVaryings, .derivatives = 2};

  Texture texture{};
  Color tint = kWhite;
};

struct MathResults {
  Lanes<float> log2, exp2, pow, saturate;
};

// Log2(x), Exp2(y), Pow(x, y) and Saturate(x).
RASTRUM_DECLARE_PER_ISA(MathResults ProbeMath(const Lanes<float>& x, const Lanes<float>& y))

}  // namespace rastrum
