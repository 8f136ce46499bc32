// Programmable vertex and fragment stages. A shader is either a pair of plain lambdas, which see
// one vertex or fragment at a time, or vectorised code (simd/shader.h), which sees sixteen.
#pragma once

#include <array>
#include <functional>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <utility>

#include "rastrum/color.h"
#include "rastrum/isa.h"
#include "rastrum/mesh.h"
#include "rastrum/shader_batch.h"

namespace rastrum {

// What passes from the vertex stage to the fragment stage.
struct ShaderLayout {
  // How many floats are interpolated, up to kMaxVaryings.
  int varyings = 0;
  // How many of them, from the first, come with screen derivatives; up to kMaxDerivatives.
  int derivatives = 0;
  // Whether the vertex stage writes clip_position. If not, the pipeline applies the draw's
  // matrices itself, and can skip parts of the mesh that are off screen or hidden.
  bool moves_vertices = false;
  // Whether varyings 0 to 2 are the colour as they stand, with varying 3, if any, as alpha. The
  // fragment stage is then not run.
  bool varyings_are_color = false;
  // For glass, with Blend::kOver or kSorted: the fragment's red, green and blue are added to what
  // lies behind, of which the share given to FragmentGroups::SetTransmittance passes.
  bool transmits = false;
};

// A scalar vertex stage reads this. Arrays that the mesh lacks give zeros, and white for colour.
struct VertexInput {
  glm::vec3 position;
  glm::vec3 normal;
  Color color;
  glm::vec2 uv0;
  glm::vec2 uv1;
  glm::vec4 tangent;
  const InstanceUniforms& instance;
};

struct VertexOutput {
  glm::vec4 clip_position{0};
  std::array<float, kMaxVaryings> varyings{};
};

struct FragmentInput {
  glm::vec2 pixel;  // the centre, so (0.5, 0.5) at the top left
  bool front_facing;
  std::array<float, kMaxVaryings> varyings;
  std::array<float, kMaxDerivatives> ddx;
  std::array<float, kMaxDerivatives> ddy;
};

// Defined by RASTRUM_SHADER in simd/shader.h.
RASTRUM_DECLARE_PER_ISA(template <class Uniforms> ShaderKernels KernelsOf())

// A shader as the pipeline runs it for one draw.
struct BoundShader {
  std::shared_ptr<const void> uniforms;
  ShaderLayout layout;
  ShaderKernels kernels;

  // The vectorised shader that RASTRUM_SHADER(Uniforms) defines.
  template <class Uniforms>
  static BoundShader Of(const ShaderLayout& layout, std::shared_ptr<const Uniforms> uniforms,
                        Isa isa) {
    return {std::move(uniforms), layout, RASTRUM_FOR_ISA(isa, KernelsOf<Uniforms>)()};
  }
};

// Both stages and the values that they read. Copies are cheap. The stages run on many threads at
// once, in any order, and a vertex may be shaded more than once: they must be pure functions.
class Shader {
 public:
  using VertexFunction = std::function<VertexOutput(const VertexInput&)>;
  using FragmentFunction = std::function<Color(const FragmentInput&)>;
  using BindFunction = std::function<BoundShader(const DrawUniforms&, Isa)>;

  Shader(const ShaderLayout& layout, VertexFunction vertex, FragmentFunction fragment);

  // The vectorised shader that RASTRUM_SHADER(Uniforms) defines.
  template <class Uniforms>
  static Shader Vectorized(const ShaderLayout& layout, Uniforms uniforms) {
    return Shader([layout, shared = std::make_shared<const Uniforms>(std::move(uniforms))](
                      const DrawUniforms& /*draw*/, Isa isa) {
      return BoundShader::Of(layout, shared, isa);
    });
  }

  // A shader that fits itself to each draw, for example to the arrays that the mesh has. `bind`
  // too may run on many threads at once.
  explicit Shader(BindFunction bind)
      : bind_(std::make_shared<const BindFunction>(std::move(bind))) {}

  BoundShader Bind(const DrawUniforms& draw, Isa isa) const { return (*bind_)(draw, isa); }

 private:
  std::shared_ptr<const BindFunction> bind_;
};

// Interpolates the mesh's vertex colours; white if it has none. surface_shader.h has the rest.
const Shader& VertexColorShader();

}  // namespace rastrum
