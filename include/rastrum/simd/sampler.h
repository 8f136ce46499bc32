#pragma once

#include "rastrum/simd/math.h"
#include "rastrum/texture.h"

RASTRUM_SIMD_BEGIN

// Linear colour and alpha. The derivatives of uv across the screen choose the mip level.
// Any coordinates are safe, NaN included.
Vec4 Sample(const Texture& texture, const Sampler& sampler, const Vec2& uv, const Vec2& duv_dx,
            const Vec2& duv_dy);

RASTRUM_SIMD_END
