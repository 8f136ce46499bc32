// Vectorised shaders. A shader is a struct of uniforms (see Shader::Vectorized) and a source file,
// added to its CMake target with rastrum_simd_sources(), that looks like this:
//
//   RASTRUM_SIMD_BEGIN
//   void ShadeVertices(const Toon& toon, Vertices& vertices) { ... }
//   Vec4 ShadeFragments(const Toon& toon, const Fragments& fragments) { ... }
//   RASTRUM_SHADER(Toon)
//   RASTRUM_SIMD_END
#pragma once

#include "rastrum/shader.h"
#include "rastrum/simd/math.h"
#include "rastrum/simd/sampler.h"

RASTRUM_SIMD_BEGIN

// Sixteen vertices of one instance. Arrays that the mesh lacks give zeros, and white for colour.
class Vertices {
 public:
  RASTRUM_INLINE Vertices(const VertexBatch& batch, int group)
      : batch_(batch),
        input_(batch.input + static_cast<ptrdiff_t>(group) * batch.rows.count),
        output_(batch.output[group]) {}

  RASTRUM_INLINE const DrawUniforms& draw() const { return *batch_.draw; }
  RASTRUM_INLINE const InstanceUniforms& instance() const { return *batch_.instance; }

  RASTRUM_INLINE Vec3 position() const { return LoadVec3(input_); }
  RASTRUM_INLINE Vec3 normal() const {
    return batch_.rows.normal < 0 ? Vec3(0.F) : LoadVec3(input_ + batch_.rows.normal);
  }
  RASTRUM_INLINE Vec4 color() const {
    return batch_.rows.color < 0 ? Vec4(kWhite) : LoadVec4(input_ + batch_.rows.color);
  }
  RASTRUM_INLINE Vec2 uv(int set = 0) const {
    const int row = set == 0 ? batch_.rows.uv0 : batch_.rows.uv1;
    return row < 0 ? Vec2(0.F, 0.F) : LoadVec2(input_ + row);
  }
  RASTRUM_INLINE Vec4 tangent() const {
    return batch_.rows.tangent < 0 ? Vec4(kTransparent) : LoadVec4(input_ + batch_.rows.tangent);
  }

  RASTRUM_INLINE Vec3 WorldPosition() const {
    return TransformPoint(instance().object_to_world, position()).xyz();
  }
  RASTRUM_INLINE Vec3 WorldNormal() const {
    return Normalize(instance().normal_to_world * normal());
  }

  // Writes a Float or a vector to the varyings from `first` on.
  template <class Value>
  RASTRUM_INLINE void SetVarying(int first, const Value& value) {
    Store(value, &output_.varyings[first]);
  }
  // Only for a layout with moves_vertices.
  RASTRUM_INLINE void SetClipPosition(const Vec4& position) {
    Store(position, output_.clip_position.data());
  }

 private:
  const VertexBatch& batch_;
  const Lanes<float>* input_;
  VertexLanes& output_;
};

// Sixteen fragments of one draw. They need not be neighbours, or of one triangle.
class Fragments {
 public:
  RASTRUM_INLINE Fragments(const FragmentBatch& batch, int group)
      : batch_(batch), lanes_(batch.fragments[group]) {}

  RASTRUM_INLINE const DrawUniforms& draw() const { return *batch_.draw; }
  // For the alpha test: red, green and blue will not be looked at.
  RASTRUM_INLINE bool alpha_only() const { return batch_.alpha_only; }

  RASTRUM_INLINE Vec2 pixel() const { return {lanes_.x, lanes_.y}; }
  RASTRUM_INLINE Mask front_facing() const { return Float(lanes_.signed_w) > 0.F; }
  // In world space, of unit length.
  RASTRUM_INLINE Vec3 ToEye() const {
    return Normalize(TransformPoint(draw().pixel_to_eye, pixel()));
  }

  // Perspective-correct values from varying `first` on, and their change from pixel to pixel.
  RASTRUM_INLINE Float Varying(int first) const { return lanes_.varyings[first]; }
  RASTRUM_INLINE Vec2 Varying2(int first) const { return LoadVec2(&lanes_.varyings[first]); }
  RASTRUM_INLINE Vec3 Varying3(int first) const { return LoadVec3(&lanes_.varyings[first]); }
  RASTRUM_INLINE Vec4 Varying4(int first) const { return LoadVec4(&lanes_.varyings[first]); }
  RASTRUM_INLINE Vec2 Ddx2(int first) const { return LoadVec2(&lanes_.ddx[first]); }
  RASTRUM_INLINE Vec2 Ddy2(int first) const { return LoadVec2(&lanes_.ddy[first]); }
  RASTRUM_INLINE Vec3 Ddx3(int first) const { return LoadVec3(&lanes_.ddx[first]); }
  RASTRUM_INLINE Vec3 Ddy3(int first) const { return LoadVec3(&lanes_.ddy[first]); }

  // Samples at the two varyings from `uv` on, which must have derivatives.
  RASTRUM_INLINE Vec4 Sample(const Texture& texture, int uv, const Sampler& sampler = {}) const {
    return RASTRUM_ISA::Sample(texture, sampler, Varying2(uv), Ddx2(uv), Ddy2(uv));
  }

 private:
  const FragmentBatch& batch_;
  const FragmentLanes& lanes_;
};

// A whole batch. A long shader is one chain of results that wait for each other, and runs faster
// as short steps that each go over every group. Such a shader defines this for its fragment stage:
//   void ShadeFragments(const Uniforms&, FragmentGroups&);
class FragmentGroups {
 public:
  RASTRUM_INLINE explicit FragmentGroups(const FragmentBatch& batch) : batch_(batch) {}

  RASTRUM_INLINE int size() const { return batch_.groups; }
  RASTRUM_INLINE Fragments operator[](int group) const { return {batch_, group}; }
  RASTRUM_INLINE void SetColor(int group, const Vec4& color) {
    Store(color, batch_.fragments[group].color.data());
  }
  // Only for a layout that transmits.
  RASTRUM_INLINE void SetTransmittance(int group, const Vec3& transmittance) {
    Store(transmittance, batch_.fragments[group].transmittance.data());
  }

 private:
  const FragmentBatch batch_;
};

template <class Uniforms>
void RunVertexStage(const void* uniforms, const VertexBatch& batch) {
  for (int group = 0; group < batch.groups; ++group) {
    Vertices vertices(batch, group);
    ShadeVertices(*static_cast<const Uniforms*>(uniforms), vertices);
  }
}

template <class Uniforms>
void RunFragmentStage(const void* untyped_uniforms, const FragmentBatch& batch) {
  const auto& uniforms = *static_cast<const Uniforms*>(untyped_uniforms);
  FragmentGroups groups(batch);
  if constexpr (requires { ShadeFragments(uniforms, groups); }) {
    ShadeFragments(uniforms, groups);
  } else {
    for (int i = 0; i < groups.size(); ++i) groups.SetColor(i, ShadeFragments(uniforms, groups[i]));
  }
}

template <class Uniforms>
ShaderKernels KernelsOf() {
  return {RunVertexStage<Uniforms>, RunFragmentStage<Uniforms>};
}

RASTRUM_SIMD_END

#define RASTRUM_SHADER(Uniforms) template ShaderKernels KernelsOf<Uniforms>();
