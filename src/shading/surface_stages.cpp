// The vertex and fragment stages of the built-in shaders. They use only the public shader
// interface. A feature that a material lacks costs one branch a batch.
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
    if (side == kAbsent) continue;
    point.n_dot_v = Dot(point.normal, point.to_eye);
    point.radiance = Vec3(0.F);
    AddBlinnPhong(surface, {&point, 1});
    vertices.SetVarying(side, point.radiance);
    point.normal = -point.normal;
  }
}

// Shades one batch, a step at a time.
class FragmentStage {
 public:
  RASTRUM_INLINE FragmentStage(const SurfaceProgram& program, FragmentGroups& in)
      : program_(program), material_(program.surface->material), in_(in), count_(in.size()) {}

  RASTRUM_INLINE void Run() {
    ReadBaseColor();
    if (program_.shading == Shading::kUnlit || in_[0].alpha_only()) {
      for (int i = 0; i < count_; ++i) in_.SetColor(i, {points_[i].base_color, alpha_[i]});
      return;
    }
    ReadEmission();
    if (program_.shading == Shading::kGouraud) {
      for (SurfacePoint& point : points()) point.radiance += point.base_color;
    } else if (program_.shading == Shading::kPbr) {
      FindNormals();
      ReadMetallicRoughness();
      AddMetallicRoughness(*program_.surface, points());
    } else {
      FindNormals();
      AddBlinnPhong(*program_.surface, points());
    }
    const ToneMap tone_map = program_.surface->tone_map;
    for (int i = 0; i < count_; ++i) {
      in_.SetColor(i, {ApplyToneMap(tone_map, points_[i].radiance), alpha_[i]});
    }
  }

 private:
  RASTRUM_INLINE SurfacePoints points() { return {points_.data(), static_cast<size_t>(count_)}; }

  // Fills texels_. A material's maps mostly line up, and then share the search for their texels.
  void SampleMap(const TextureMap& map) {
    if (located_ == nullptr || !LineUp(*located_, map)) {
      const int first = program_.uv[map.uv_set == 0 ? 0 : 1];
      const glm::mat3x2 transform = map.uv_transform;
      const bool transformed = transform != glm::mat3x2(1);
      for (int i = 0; i < count_; ++i) {
        TextureCoordinates at{in_[i].Varying2(first), in_[i].Ddx2(first), in_[i].Ddy2(first)};
        if (transformed) {
          at = {TransformPoint(transform, at.uv),
                Vec2(transform[0]) * at.ddx.x + Vec2(transform[1]) * at.ddx.y,
                Vec2(transform[0]) * at.ddy.x + Vec2(transform[1]) * at.ddy.y};
        }
        coordinates_[i] = at;
      }
      lookup_.Locate(map.texture, map.sampler, std::span(coordinates_).first(count_));
    } else if (located_->texture == map.texture) {
      return;
    }
    located_ = &map;
    lookup_.Fetch(map.texture, texels_.data());
  }

  static bool LineUp(const TextureMap& a, const TextureMap& b) {
    const Image& image = a.texture.image();
    const Image& other = b.texture.image();
    return a.uv_set == b.uv_set && a.sampler == b.sampler && a.uv_transform == b.uv_transform &&
           image.width() == other.width() && image.height() == other.height();
  }

  void ReadBaseColor() {
    const bool mapped = static_cast<bool>(material_.base_color_map);
    if (mapped) SampleMap(material_.base_color_map);
    const bool gouraud = program_.shading == Shading::kGouraud;
    const Vec4 factor = gouraud ? Color(1, 1, 1, material_.base_color.a) : material_.base_color;
    const bool uses_alpha = in_[0].draw().uses_alpha;
    for (int i = 0; i < count_; ++i) {
      Vec4 color = mapped ? factor * texels_[i] : factor;
      if (program_.color != kAbsent) {
        Vec3 tint = in_[i].Varying3(program_.color);
        if (program_.back_color != kAbsent) {
          tint = Select(in_[i].front_facing(), tint, in_[i].Varying3(program_.back_color));
        }
        color = {color.xyz() * tint, color.w};
      }
      if (program_.alpha != kAbsent) color.w *= in_[i].Varying(program_.alpha);
      points_[i].base_color = color.xyz();
      alpha_[i] = uses_alpha ? color.w : 1.F;
    }
  }

  void ReadEmission() {
    const bool mapped = static_cast<bool>(material_.emissive_map);
    if (mapped) SampleMap(material_.emissive_map);
    const Vec3 factor = material_.emissive;
    for (int i = 0; i < count_; ++i)
      points_[i].radiance = mapped ? factor * texels_[i].xyz() : factor;
  }

  void ReadMetallicRoughness() {
    for (SurfacePoint& point : points()) {
      point.metallic = material_.metallic;
      point.roughness = material_.roughness;
      point.occlusion = 1.F;
    }
    if (material_.metallic_roughness_map) {
      SampleMap(material_.metallic_roughness_map);
      for (int i = 0; i < count_; ++i) {
        points_[i].roughness *= texels_[i].y;
        points_[i].metallic *= texels_[i].z;
      }
    }
    if (material_.occlusion_map) {
      SampleMap(material_.occlusion_map);
      for (int i = 0; i < count_; ++i) {
        points_[i].occlusion = Mix(1.F, texels_[i].x, material_.occlusion_strength);
      }
    }
  }

  void FindNormals() {
    for (int i = 0; i < count_; ++i) {
      points_[i].to_eye = in_[i].ToEye();
      if (program_.position != kAbsent) points_[i].position = in_[i].Varying3(program_.position);
    }

    // First the normal of the front face.
    for (int i = 0; i < count_; ++i) {
      if (program_.normal != kAbsent) {
        points_[i].normal = Normalize(in_[i].Varying3(program_.normal));
        continue;
      }
      const Vec3 face = Cross(in_[i].Ddy3(program_.position), in_[i].Ddx3(program_.position));
      const Mask backwards = (Dot(face, points_[i].to_eye) > 0.F) ^ in_[i].front_facing();
      points_[i].normal = Normalize(Select(backwards, -face, face));
    }
    if (program_.normal_mapped) ApplyNormalMap();

    for (int i = 0; i < count_; ++i) {
      SurfacePoint& point = points_[i];
      const Float n_dot_v = Dot(point.normal, point.to_eye);
      const Float side = Select(program_.faces ? in_[i].front_facing() : n_dot_v >= 0.F, 1.F, -1.F);
      point.normal = point.normal * side;
      point.n_dot_v = n_dot_v * side;
    }
  }

  void ApplyNormalMap() {
    SampleMap(material_.normal_map);
    for (int i = 0; i < count_; ++i) {
      const Vec3 normal = points_[i].normal;
      const Vec4 tangent =
          program_.tangent != kAbsent ? in_[i].Varying4(program_.tangent) : TangentFromMap(i);
      const Vec3 along_u = Normalize(tangent.xyz());
      const Vec3 bump = texels_[i].xyz() * 2.F - 1.F;
      const Vec3 sideways = along_u * bump.x + Cross(normal, along_u) * (tangent.w * bump.y);
      points_[i].normal = Normalize(sideways * material_.normal_scale + normal * bump.z);
    }
  }

  // The direction in which u grows, from how u, v and the position change across the screen.
  RASTRUM_INLINE Vec4 TangentFromMap(int i) const {
    const Vec3 normal = points_[i].normal;
    const TextureCoordinates& at = coordinates_[i];
    const Vec3 along_x = in_[i].Ddx3(program_.position);
    const Vec3 along_y = in_[i].Ddy3(program_.position);
    const Float sign = Select(at.ddx.x * at.ddy.y < at.ddy.x * at.ddx.y, -1.F, 1.F);
    const Vec3 along_u = (along_x * at.ddy.y - along_y * at.ddx.y) * sign;
    const Vec3 against_v = (along_x * at.ddy.x - along_y * at.ddx.x) * sign;
    return {along_u - normal * Dot(normal, along_u),
            Select(Dot(Cross(normal, along_u), against_v) < 0.F, -1.F, 1.F)};
  }

  const SurfaceProgram& program_;
  const Material& material_;
  FragmentGroups& in_;
  const int count_;

  std::array<SurfacePoint, kBatchGroups> points_;
  std::array<Float, kBatchGroups> alpha_;

  const TextureMap* located_ = nullptr;
  std::array<TextureCoordinates, kBatchGroups> coordinates_;
  TexelLookup lookup_;
  std::array<Vec4, kBatchGroups> texels_;
};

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

RASTRUM_INLINE void ShadeFragments(const SurfaceProgram& program, FragmentGroups& groups) {
  FragmentStage(program, groups).Run();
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
