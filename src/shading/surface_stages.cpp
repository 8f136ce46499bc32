// The vertex and fragment stages of the built-in shaders. They use only the public shader
// interface. A feature that a material lacks costs one branch a batch.
#include "rastrum/simd/shader.h"
#include "shading/layers.h"
#include "shading/map_reader.h"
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
    point.unmapped_normal = point.normal;
    point.occlusion = 1.F;
    point.radiance = Vec3(0.F);
    AddBlinnPhong(surface, {&point, 1});
    AddMatteEnvironment(surface, {&point, 1});
    vertices.SetVarying(side, point.radiance);
    point.normal = -point.normal;
  }
}

// The grid's value under each pixel. Any pixel is safe.
RASTRUM_INLINE Float ValuesAt(const Grid<float>& grid, const Vec2& pixel) {
  const auto whole = [](Float centre, int size) {
    return RoundToInt(Clamp(centre - 0.5F, 0.F, static_cast<float>(size - 1)));
  };
  Lanes<int32_t> indices;
  Store(whole(pixel.y, grid.height()) * grid.width() + whole(pixel.x, grid.width()), indices);
  KeepInMemory(indices);
  Lanes<float> values;
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = grid.values()[indices[lane]];
  return values;
}

// Shades one batch, a step at a time.
class FragmentStage {
 public:
  RASTRUM_INLINE FragmentStage(const SurfaceProgram& program, FragmentGroups& in)
      : program_(program),
        surface_(*program.surface),
        material_(surface_.material),
        in_(in),
        count_(in.size()),
        maps_(program, in) {}

  RASTRUM_INLINE void Run() {
    ReadBaseColor();
    if (program_.shading == Shading::kUnlit || in_[0].alpha_only()) {
      for (int i = 0; i < count_; ++i) in_.SetColor(i, {points_[i].base_color, alpha_[i]});
      return;
    }
    ReadEmission();
    if (program_.shading == Shading::kGouraud) {
      for (SurfacePoint& point : points()) point.radiance += point.base_color;
    } else {
      FindNormals(material_.normal_map, material_.normal_scale, points());
      if (program_.shading == Shading::kPbr) {
        ShadePhysically();
      } else {
        ReadOcclusion();
        AddBlinnPhong(surface_, points());
        AddMatteEnvironment(surface_, points());
      }
    }
    if (program_.lobes.transmission) return WriteGlass();
    const ToneMap tone_map = surface_.tone_map;
    for (int i = 0; i < count_; ++i) {
      in_.SetColor(i, {ApplyToneMap(tone_map, points_[i].radiance), alpha_[i]});
    }
  }

 private:
  RASTRUM_INLINE SurfacePoints points() { return {points_.data(), static_cast<size_t>(count_)}; }

  // Calls set(group, value) with `factor` times the map's texels.
  template <class Set>
  RASTRUM_INLINE void Read(const TextureMap& map, const Color& factor, const Set& set) {
    const Vec4 wide = factor;
    const Vec4* texels = map ? maps_.Sample(map) : nullptr;
    for (int i = 0; i < count_; ++i) set(i, texels != nullptr ? wide * texels[i] : wide);
  }

  RASTRUM_INLINE void ShadePhysically() {
    const Lobes lobes = program_.lobes;
    Read(material_.metallic_roughness_map, {0, material_.roughness, material_.metallic, 0},
         [&](int i, const Vec4& value) {
           points_[i].roughness = value.y;
           points_[i].metallic = value.z;
         });
    ReadOcclusion();
    if (!lobes.plain_dielectric) ReadSpecular();
    if (material_.glossiness_map) {
      Read(material_.glossiness_map, kWhite, [&](int i, const Vec4& value) {
        points_[i].roughness = Mix(1.F, points_[i].roughness, value.w);
      });
    }
    if (lobes.transmission) {
      Read(material_.transmission_map, Color(material_.transmission),
           [&](int i, const Vec4& value) { points_[i].transmission = Saturate(value.x); });
    }
    AddLights(surface_, lobes, points());
    AddEnvironment(surface_, lobes, points());
    if (material_.sheen_color != glm::vec3(0)) ShadeSheen();
    if (material_.clearcoat != 0) ShadeClearcoat();
  }

  void ReadBaseColor() {
    const bool gouraud = program_.shading == Shading::kGouraud;
    const Color factor = gouraud ? Color(1, 1, 1, material_.base_color.a) : material_.base_color;
    const bool uses_alpha = in_[0].draw().uses_alpha;
    Read(material_.base_color_map, factor, [&](int i, Vec4 color) {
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
    });
  }

  void ReadEmission() {
    Read(material_.emissive_map, {material_.emissive, 0},
         [&](int i, const Vec4& value) { points_[i].radiance = value.xyz(); });
  }

  void ReadOcclusion() {
    if (!surface_.environment.map) return;
    const float strength = material_.occlusion_strength;
    Read(material_.occlusion_map, Color(strength),
         [&](int i, const Vec4& value) { points_[i].occlusion = value.x + (1 - strength); });
    if (!surface_.ambient_occlusion || surface_.ambient_occlusion->empty()) return;
    for (int i = 0; i < count_; ++i) {
      points_[i].occlusion =
          Min(points_[i].occlusion, ValuesAt(*surface_.ambient_occlusion, in_[i].pixel()));
    }
  }

  void ReadSpecular() {
    Read(material_.specular_map, Color(material_.specular),
         [&](int i, const Vec4& value) { points_[i].dielectric_f90 = value.w; });
    Read(material_.specular_color_map, {material_.specular_color * surface_.dielectric_f0, 0},
         [&](int i, const Vec4& value) {
           points_[i].dielectric_f0 = Saturate(value.xyz()) * points_[i].dielectric_f90;
         });
  }

  // Alpha is the share of the pixel that the glass covers.
  void WriteGlass() {
    const bool covers = material_.alpha_mode != AlphaMode::kBlend;
    for (int i = 0; i < count_; ++i) {
      const SurfacePoint& point = points_[i];
      const Float reflected = Largest(DielectricAlbedo(program_.lobes, point, IntegralsOf(point)));
      const Vec3 passed =
          point.base_color * (point.transmission * (1.F - point.metallic) * (1.F - reflected));
      const Float alpha = covers ? 1.F : alpha_[i];
      const Vec3 color = ApplyToneMap(surface_.tone_map, point.radiance, 1.F - Largest(passed));
      in_.SetColor(i, {color * alpha, alpha});
      in_.SetTransmittance(i, Mix(Vec3(1.F), passed, alpha));
    }
  }

  void ShadeSheen() {
    std::array<Sheen, kBatchGroups> sheens;
    Read(material_.sheen_color_map, {material_.sheen_color, 0},
         [&](int i, const Vec4& value) { sheens[i].color = value.xyz(); });
    Read(material_.sheen_roughness_map, Color(material_.sheen_roughness),
         [&](int i, const Vec4& value) { sheens[i].roughness = value.w; });
    AddSheen(surface_, sheens.data(), points());
  }

  void ShadeClearcoat() {
    std::array<SurfacePoint, kBatchGroups> storage;
    const SurfacePoints coats = std::span(storage).first(count_);
    FindNormals(material_.clearcoat_normal_map, material_.clearcoat_normal_scale, coats);
    std::array<Float, kBatchGroups> strengths;
    Read(material_.clearcoat_map, Color(material_.clearcoat),
         [&](int i, const Vec4& value) { strengths[i] = value.x; });
    Read(material_.clearcoat_roughness_map, Color(material_.clearcoat_roughness),
         [&](int i, const Vec4& value) {
           coats[i].roughness = value.y;
           if (surface_.environment.map) coats[i].occlusion = points_[i].occlusion;
         });
    AddClearcoat(surface_, strengths.data(), coats, points());
  }

  void FindNormals(const TextureMap& map, float scale, SurfacePoints points) {
    for (int i = 0; i < count_; ++i) {
      points[i].to_eye = in_[i].ToEye();
      if (program_.position != kAbsent) points[i].position = in_[i].Varying3(program_.position);
    }

    // First the normal of the front face.
    for (int i = 0; i < count_; ++i) {
      if (program_.normal != kAbsent) {
        points[i].normal = Normalize(in_[i].Varying3(program_.normal));
        continue;
      }
      const Vec3 face = Cross(in_[i].Ddy3(program_.position), in_[i].Ddx3(program_.position));
      const Mask backwards = (Dot(face, points[i].to_eye) > 0.F) ^ in_[i].front_facing();
      points[i].normal = Normalize(Select(backwards, -face, face));
    }
    for (int i = 0; surface_.shadowed && i < count_; ++i) {
      points[i].unmapped_normal =
          points[i].normal * SideOf(i, Dot(points[i].normal, points[i].to_eye));
    }
    if (program_.normal_mapped && map) ApplyNormalMap(map, scale, points);

    for (int i = 0; i < count_; ++i) {
      SurfacePoint& point = points[i];
      const Float n_dot_v = Dot(point.normal, point.to_eye);
      const Float side = SideOf(i, n_dot_v);
      point.normal = point.normal * side;
      point.n_dot_v = n_dot_v * side;
    }
  }

  // 1 where the front is seen, and -1 where the back is.
  RASTRUM_INLINE Float SideOf(int i, Float n_dot_v) const {
    return Select(program_.faces ? in_[i].front_facing() : n_dot_v >= 0.F, 1.F, -1.F);
  }

  void ApplyNormalMap(const TextureMap& map, float scale, SurfacePoints points) {
    const Vec4* texels = maps_.Sample(map);
    for (int i = 0; i < count_; ++i) {
      const Vec3 normal = points[i].normal;
      const Vec4 tangent = program_.tangent != kAbsent ? in_[i].Varying4(program_.tangent)
                                                       : TangentFromMap(i, normal);
      const Vec3 along_u = Normalize(tangent.xyz());
      const Vec3 bump = texels[i].xyz() * 2.F - 1.F;
      const Vec3 sideways = along_u * bump.x + Cross(normal, along_u) * (tangent.w * bump.y);
      points[i].normal = Normalize(sideways * scale + normal * bump.z);
    }
  }

  // The direction in which u grows, from how u, v and the position change across the screen.
  RASTRUM_INLINE Vec4 TangentFromMap(int i, const Vec3& normal) const {
    const TextureCoordinates& at = maps_.coordinates(i);
    const Vec3 along_x = in_[i].Ddx3(program_.position);
    const Vec3 along_y = in_[i].Ddy3(program_.position);
    const Float sign = Select(at.ddx.x * at.ddy.y < at.ddy.x * at.ddx.y, -1.F, 1.F);
    const Vec3 along_u = (along_x * at.ddy.y - along_y * at.ddx.y) * sign;
    const Vec3 against_v = (along_x * at.ddy.x - along_y * at.ddx.x) * sign;
    return {along_u - normal * Dot(normal, along_u),
            Select(Dot(Cross(normal, along_u), against_v) < 0.F, -1.F, 1.F)};
  }

  const SurfaceProgram& program_;
  const Surface& surface_;
  const Material& material_;
  FragmentGroups& in_;
  const int count_;

  std::array<SurfacePoint, kBatchGroups> points_;
  std::array<Float, kBatchGroups> alpha_;

  MapReader maps_;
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
