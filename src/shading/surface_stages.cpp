// The vertex and fragment stages of the built-in shaders. They use only the public shader
// interface. Their branches are on uniforms, so each goes the same way for a whole draw.
#include "rastrum/simd/shader.h"
#include "shading/lighting.h"
#include "shading/surface.h"
#include "shading/tone_map.h"

RASTRUM_SIMD_BEGIN
namespace {

constexpr int kAbsent = SurfaceProgram::kAbsent;

// Points and lines have no back, so their normals are turned to the eye.
RASTRUM_INLINE Vec3 TowardsEye(const Vec3& normal, const Vec3& to_eye) {
  return Select(Dot(normal, to_eye) < 0.F, -normal, normal);
}

void LightVertices(const SurfaceProgram& program, Vertices& vertices) {
  const Surface& surface = *program.surface;
  const glm::vec4& eye = vertices.draw().eye;
  SurfacePoint point;
  point.position = vertices.WorldPosition();
  point.to_eye = Normalize(Vec3(glm::vec3(eye)) - point.position * eye.w);
  point.base_color = (vertices.color() * surface.material.base_color).xyz();
  point.normal = vertices.WorldNormal();
  if (!program.faces) point.normal = TowardsEye(point.normal, point.to_eye);
  for (const int side : {program.color, program.back_color}) {
    if (side != kAbsent) vertices.SetVarying(side, BlinnPhong(surface, point));
    point.normal = -point.normal;
  }
}

// Where a map is sampled.
struct MapCoordinates {
  Vec2 uv, ddx, ddy;
};

RASTRUM_INLINE MapCoordinates CoordinatesOf(const TextureMap& map, const SurfaceProgram& program,
                                            const Fragments& in) {
  const int first = program.uv[map.uv_set == 0 ? 0 : 1];
  const Vec2 u_axis = map.uv_transform[0];
  const Vec2 v_axis = map.uv_transform[1];
  return {TransformPoint(map.uv_transform, in.Varying2(first)),
          u_axis * in.Ddx2(first).x + v_axis * in.Ddx2(first).y,
          u_axis * in.Ddy2(first).x + v_axis * in.Ddy2(first).y};
}

HWY_NOINLINE Vec4 SampleMap(const TextureMap& map, const SurfaceProgram& program,
                            const Fragments& in) {
  const MapCoordinates at = CoordinatesOf(map, program, in);
  return Sample(map.texture, map.sampler, at.uv, at.ddx, at.ddy);
}

// `normal` is that of the front face.
Vec3 ApplyNormalMap(const SurfaceProgram& program, const Fragments& in, const Vec3& normal) {
  const Material& material = program.surface->material;
  Vec3 tangent;
  Vec3 bitangent;
  if (program.tangent != kAbsent) {
    tangent = Normalize(in.Varying3(program.tangent));
    bitangent = Cross(normal, tangent) * in.Varying(program.tangent + 3);
  } else {
    // The directions in which u grows and v shrinks, from how they change across the screen.
    const MapCoordinates at = CoordinatesOf(material.normal_map, program, in);
    const Vec3 along_x = in.Ddx3(program.position);
    const Vec3 along_y = in.Ddy3(program.position);
    const Float sign = Select(at.ddx.x * at.ddy.y < at.ddy.x * at.ddx.y, -1.F, 1.F);
    const Vec3 along_u = (along_x * at.ddy.y - along_y * at.ddx.y) * sign;
    const Vec3 against_v = (along_x * at.ddy.x - along_y * at.ddx.x) * sign;
    tangent = Normalize(along_u - normal * Dot(normal, along_u));
    bitangent = Cross(normal, tangent);
    bitangent = Select(Dot(bitangent, against_v) < 0.F, -bitangent, bitangent);
  }
  const Vec3 bump = SampleMap(material.normal_map, program, in).xyz() * 2.F - 1.F;
  return Normalize((tangent * bump.x + bitangent * bump.y) * material.normal_scale +
                   normal * bump.z);
}

RASTRUM_INLINE Vec3 NormalAt(const SurfaceProgram& program, const Fragments& in,
                             const Vec3& to_eye) {
  if (!program.faces) return TowardsEye(Normalize(in.Varying3(program.normal)), to_eye);
  const Float side = Select(in.front_facing(), 1.F, -1.F);
  Vec3 normal;
  if (program.normal != kAbsent) {
    normal = Normalize(in.Varying3(program.normal));
  } else {
    const Vec3 face = Normalize(Cross(in.Ddy3(program.position), in.Ddx3(program.position)));
    normal = TowardsEye(face, to_eye) * side;
  }
  if (program.normal_mapped) normal = ApplyNormalMap(program, in, normal);
  return normal * side;
}

RASTRUM_INLINE Vec3 LightFragments(const SurfaceProgram& program, const Fragments& in,
                                   const Vec3& base_color) {
  const Surface& surface = *program.surface;
  const Material& material = surface.material;
  SurfacePoint point;
  point.position = program.position == kAbsent ? Vec3(0.F) : in.Varying3(program.position);
  point.to_eye = in.ToEye();
  point.normal = NormalAt(program, in, point.to_eye);
  point.base_color = base_color;
  if (program.shading != Shading::kPbr) return BlinnPhong(surface, point);

  point.metallic = material.metallic;
  point.roughness = material.roughness;
  point.occlusion = 1.F;
  if (material.metallic_roughness_map) {
    const Vec4 texel = SampleMap(material.metallic_roughness_map, program, in);
    point.roughness *= texel.y;
    point.metallic *= texel.z;
  }
  if (material.occlusion_map) {
    point.occlusion =
        Mix(1.F, SampleMap(material.occlusion_map, program, in).x, material.occlusion_strength);
  }
  return MetallicRoughness(surface, point);
}

RASTRUM_INLINE Vec4 BaseColor(const SurfaceProgram& program, const Fragments& in) {
  const Material& material = program.surface->material;
  Vec4 color = material.base_color;
  if (program.shading == Shading::kGouraud) {
    const int back = program.back_color == kAbsent ? program.color : program.back_color;
    color = {Select(in.front_facing(), in.Varying3(program.color), in.Varying3(back)), color.w};
  } else if (program.color != kAbsent) {
    color = {color.xyz() * in.Varying3(program.color), color.w};
  }
  if (program.alpha != kAbsent) color.w *= in.Varying(program.alpha);
  if (material.base_color_map) color = color * SampleMap(material.base_color_map, program, in);
  return {color.xyz(), in.draw().uses_alpha ? color.w : 1.F};
}

}  // namespace

RASTRUM_INLINE void ShadeVertices(const SurfaceProgram& program, Vertices& vertices) {
  for (int set = 0; set < 2; ++set) {
    if (program.uv[set] != kAbsent) vertices.SetVarying(program.uv[set], vertices.uv(set));
  }
  if (program.position != kAbsent) vertices.SetVarying(program.position, vertices.WorldPosition());
  if (program.normal != kAbsent) vertices.SetVarying(program.normal, vertices.WorldNormal());
  if (program.tangent != kAbsent) {
    const InstanceUniforms& instance = vertices.instance();
    const Vec4 tangent = vertices.tangent();
    vertices.SetVarying(program.tangent,
                        Vec4(Normalize(glm::mat3(instance.object_to_world) * tangent.xyz()),
                             instance.mirrored ? -tangent.w : tangent.w));
  }
  if (program.alpha != kAbsent) vertices.SetVarying(program.alpha, vertices.color().w);
  if (program.shading == Shading::kGouraud) {
    LightVertices(program, vertices);
  } else if (program.color != kAbsent) {
    vertices.SetVarying(program.color, vertices.color().xyz());
  }
}

RASTRUM_INLINE Vec4 ShadeFragments(const SurfaceProgram& program, const Fragments& in) {
  const Vec4 base = BaseColor(program, in);
  if (program.shading == Shading::kUnlit || in.alpha_only()) return base;

  const Material& material = program.surface->material;
  Vec3 emissive = material.emissive;
  if (material.emissive_map)
    emissive = emissive * SampleMap(material.emissive_map, program, in).xyz();
  const Vec3 lit =
      program.shading == Shading::kGouraud ? base.xyz() : LightFragments(program, in, base.xyz());
  return {ApplyToneMap(program.surface->tone_map, lit + emissive), base.w};
}

RASTRUM_SHADER(SurfaceProgram)

RASTRUM_INLINE void ShadeVertices(const ColorProgram& program, Vertices& vertices) {
  vertices.SetVarying(0, vertices.color() * program.tint);
}

RASTRUM_INLINE Vec4 ShadeFragments(const ColorProgram& /*program*/, const Fragments& in) {
  return in.Varying4(0);
}

RASTRUM_SHADER(ColorProgram)

RASTRUM_SIMD_END
