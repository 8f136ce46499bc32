#include "harness/gl_shaders.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <glm/matrix.hpp>
#include <utility>

#include "shading/environment_state.h"

namespace rastrum::bench {
namespace {

constexpr const char* kVertexInputs = R"(
in vec3 position, normal;
in vec4 color, tangent, joints, weights;
in vec2 uv0, uv1;
PER_INSTANCE mat4 object_to_clip;
PER_INSTANCE mat3x4 object_to_eye;
PER_INSTANCE mat3 normal_to_world;
)";

// These names hide the inputs.
constexpr const char* kSkinning = R"(
  mat4 skin = joint_matrices[int(joints.x)] * weights.x + joint_matrices[int(joints.y)] * weights.y +
              joint_matrices[int(joints.z)] * weights.z + joint_matrices[int(joints.w)] * weights.w;
  vec3 position = (skin * vec4(position, 1)).xyz, normal = mat3(skin) * normal;
)";

struct Varying {
  const char* type;
  const char* name;
  const char* value;
};

constexpr std::array<Varying, 8> kVaryings{{
    {"vec3", "v_position", "IN_WORLD_SPACE ? position - EYE : vec4(position, 1) * object_to_eye"},
    {"vec3", "v_normal", "IN_WORLD_SPACE ? normal : normal_to_world * normal"},
    {"vec3", "v_tangent", "IN_WORLD_SPACE ? tangent.xyz : tangent.xyz * mat3(object_to_eye)"},
    {"float", "v_handedness", "MIRRORED ? -tangent.w : tangent.w"},
    {"vec3", "v_rgb", "color.rgb"},
    {"vec4", "v_color", "color"},
    {"vec2", "v_uv0", "uv0"},
    {"vec2", "v_uv1", "uv1"},
}};

constexpr const char* kFragmentLibrary = R"(
out vec4 pixel;

const float kPi = 3.14159265;
vec4 base;
vec3 n, v;
float metallic, roughness;

vec3 BlinnPhong(vec3 l) {
  float s = clamp(2 / (roughness * roughness * roughness * roughness) - 2, 1, 2048);
  float n_h = max(dot(n, normalize(l + v)), 0);
  return max(dot(n, l), 0) * (base.rgb * (1 / kPi) + 0.04 * (s + 8) / (8 * kPi) * pow(n_h, s));
}

// glTF 2.0, appendix B, with the mix of metal and dielectric multiplied out.
vec3 Pbr(vec3 l) {
  vec3 h = normalize(l + v);
  float n_l = max(dot(n, l), 0), n_v = abs(dot(n, v)), n_h = dot(n, h);
  float alpha = max(roughness, 0.045) * max(roughness, 0.045), alpha2 = alpha * alpha;
  float d = n_h * n_h * (alpha2 - 1) + 1;
  float masking = n_l * sqrt(alpha2 + (1 - alpha2) * n_v * n_v) +
                  n_v * sqrt(alpha2 + (1 - alpha2) * n_l * n_l);
  float specular = n_h > 0 ? alpha2 * (0.5 / kPi) / max(d * d * masking, 1e-30) : 0;
  float x = 1 - dot(v, h), grazing = (x * x) * (x * x) * x;
  vec3 f0 = mix(vec3(0.04), base.rgb, metallic);
  vec3 diffuse = base.rgb * ((1 - metallic) * (0.96 / kPi));
  return n_l * (diffuse * (1 - grazing) + (f0 + (1 - f0) * grazing) * specular);
}

// The split sum, with the fits of src/shading/image_lighting.h.
layout(binding = ENVIRONMENT_UNIT) uniform samplerCube environment;
vec3 ImageLight(vec3 matte_light, float brightest) {
  float r = roughness, n_v = dot(n, v), x = 1 - abs(n_v), lean = r * r * r * r;
  vec3 ray = n * (2 * n_v * (1 - lean) + lean) - v * (1 - lean);
  float lost = max(r * r * (-1.1429 + r * (4.2191 - 2.3523 * r) +
                            x * (2.6996 + r * (-6.5439 + 3.4382 * r))), 0);
  float grazing = max(x * x * x * x * x * (1 + r * (-1.0805 + r * (-2.1984 + 2.399 * r))) +
                      x * x * (r - r * r) * 0.3574, 0);
  vec4 f0 = vec4(base.rgb, 0.04), albedo = mix(f0, vec4(1), grazing) * mix(vec4(1), f0, lost);
  return textureLod(environment, ray, r * 5).rgb * brightest * mix(albedo.aaa, albedo.rgb, metallic) +
         matte_light * base.rgb * ((1 - albedo.a) * (1 - metallic));
}

float SoftCosine(float cosine, float softness) {
  float rising = clamp(cosine + softness, 0, 2 * softness);
  return max(rising * rising * (0.25 / softness), cosine);
}

// Four bilinear comparisons cover 4 x 4 texels.
layout(binding = SHADOW_UNIT) uniform sampler2DShadow shadow_map;
float LitShare(vec3 p) {
  return 0.25 * (textureOffset(shadow_map, p, ivec2(-1, -1)) + textureOffset(shadow_map, p, ivec2(1, -1)) +
                 textureOffset(shadow_map, p, ivec2(-1, 1)) + textureOffset(shadow_map, p, ivec2(1, 1)));
}

vec3 EncodeSrgb(vec3 light) {
  vec3 curve = 1.055 * pow(light, vec3(1 / 2.4)) - 0.055;
  return mix(curve, 12.92 * light, lessThan(light, vec3(0.0031308)));
}
)";

std::string Glsl(float value) { return fmt::format("{:.9e}", value); }
std::string Glsl(const glm::vec3& value) {
  return fmt::format("vec3({}, {}, {})", Glsl(value.x), Glsl(value.y), Glsl(value.z));
}

std::string Glsl(const glm::mat3& value) {
  return fmt::format("mat3({}, {}, {})", Glsl(value[0]), Glsl(value[1]), Glsl(value[2]));
}

std::string MatteLightOf(const Environment& environment) {
  const Environment::State& state = environment.state();
  const auto channel = [&state](int i) {
    return fmt::format("dot(n, {} * n + {})", Glsl(state.matte[i].squares),
                       Glsl(state.matte[i].linear));
  };
  const std::string channels =
      state.channels == 1 ? channel(0) : channel(0) + ", " + channel(1) + ", " + channel(2);
  return fmt::format("max(vec3({}), 0) + {} * SoftCosine(dot(n, {}), {})", channels,
                     Glsl(state.main.strength), Glsl(state.main.direction),
                     Glsl(state.main.softness));
}

// The point is lifted off its surface by three texels.
std::string LitShareOf(const Workload& workload) {
  const View view = ShadowView(workload);
  const glm::dmat4 clip_to_map({0.5, 0, 0, 0}, {0, -0.5, 0, 0}, {0, 0, 0.5, 0}, {0.5, 0.5, 0.5, 1});
  const glm::dmat4 world_to_map = clip_to_map * view.view_to_clip * view.world_to_view;
  const auto texel = static_cast<float>(2 / view.view_to_clip[0][0] / kShadowMapSide);
  return fmt::format("LitShare({} * (v_position + n * {}) + {})", Glsl(glm::mat3(world_to_map)),
                     Glsl(3 * texel),
                     Glsl(glm::vec3(world_to_map * glm::dvec4(EyePosition(workload.view), 1))));
}

// Writes the fragment shader's main(), a step at a time.
class FragmentWriter {
 public:
  FragmentWriter(const Part& part, const Workload& workload)
      : material_(part.material), has_(part.mesh.attributes()) {
    WriteBaseColor();
    if (part.shading.value_or(Shading::kUnlit) == Shading::kUnlit) {
      Line("vec3 light = base.rgb");
    } else {
      WriteNormal();
      WriteLighting(part.shading == Shading::kPbr, workload);
    }
  }

  bool Reads(const Varying& varying) const { return body_.find(varying.name) != std::string::npos; }

  std::string Source(bool encode) const {
    return fmt::format(
        "#define ENVIRONMENT_UNIT {}\n#define SHADOW_UNIT {}\n"
        "{}layout(binding = 0) uniform sampler2D maps[{}];\n"
        "void main() {{\n{}  pixel = vec4({}, {});\n}}\n",
        kEnvironmentUnit, kShadowUnit, kFragmentLibrary, std::max<size_t>(maps_.size(), 1), body_,
        encode ? "EncodeSrgb(light)" : "light",
        material_.alpha_mode == AlphaMode::kBlend ? "base.a" : "1");
  }
  const std::vector<TextureMap>& maps() const { return maps_; }

 private:
  void Line(const std::string& statement) { body_ += "  " + statement + ";\n"; }

  std::string Sample(const TextureMap& map) {
    if (!map) return "vec4(1)";
    std::string uv = fmt::format("v_uv{}", map.uv_set);
    if (const glm::mat3x2& m = map.uv_transform; m != TextureMap().uv_transform) {
      uv = fmt::format("vec3({}, 1) * mat2x3({}, {})", uv, Glsl({m[0].x, m[1].x, m[2].x}),
                       Glsl({m[0].y, m[1].y, m[2].y}));
    }
    maps_.push_back(map);
    return fmt::format("texture(maps[{}], {})", maps_.size() - 1, uv);
  }

  void WriteBaseColor() {
    Line(fmt::format("base = vec4({}, {}) * {}", Glsl(glm::vec3(material_.base_color)),
                     Glsl(material_.base_color.a), Sample(material_.base_color_map)));
    if (has_.colors) {
      const bool opaque = material_.alpha_mode == AlphaMode::kOpaque;
      Line(opaque ? "base.rgb *= v_rgb" : "base *= v_color");
    }
    if (material_.alpha_mode == AlphaMode::kMask) {
      Line(fmt::format("if (base.a < {}) discard", Glsl(material_.alpha_cutoff)));
    }
  }

  void WriteNormal() {
    if (!has_.normals) {
      Line("n = normalize(cross(dFdy(v_position), dFdx(v_position)))");
      return;
    }
    Line("n = normalize(v_normal)");
    if (material_.normal_map) {
      Line("vec3 t = normalize(v_tangent)");
      Line(fmt::format("vec3 bump = {}.xyz * 2 - 1", Sample(material_.normal_map)));
      Line("bump.xy *= " + Glsl(material_.normal_scale));
      Line("n = normalize(mat3(t, cross(n, t) * v_handedness, n) * bump)");
    }
    if (material_.double_sided) Line("n = gl_FrontFacing ? n : -n");
  }

  void WriteLighting(bool pbr, const Workload& workload) {
    Line("v = -normalize(v_position)");
    Line("vec4 finish = " + Sample(pbr ? material_.metallic_roughness_map : TextureMap()));
    Line("roughness = finish.g * " + Glsl(material_.roughness));
    Line("metallic = finish.b * " + Glsl(material_.metallic));
    Line(fmt::format("vec3 light = {} * {}.rgb, l", Glsl(material_.emissive),
                     Sample(material_.emissive_map)));
    if (workload.environment) {
      Line(fmt::format("light += ImageLight({}, {})", MatteLightOf(workload.environment),
                       Glsl(kBrightestRadiance)));
    }
    const char* brdf = pbr ? "Pbr" : "BlinnPhong";
    for (const Light& light : workload.lights) {
      std::string power = Glsl(light.color * light.intensity);
      if (workload.shadowed && &light == workload.lights.data())
        power += " * " + LitShareOf(workload);
      if (light.type == Light::Type::kDirectional) {
        Line(fmt::format("light += {} * {}({})", power, brdf, Glsl(-light.direction)));
      } else {
        Line(fmt::format("l = {} - v_position", Glsl(light.position - EyePosition(workload.view))));
        Line(fmt::format("light += {} / dot(l, l) * {}(normalize(l))", power, brdf));
      }
    }
  }

  Material material_;
  Attributes has_;
  std::string body_;
  std::vector<TextureMap> maps_;
};

}  // namespace

GlShaders WriteShaders(const Part& part, const Workload& workload, bool encode_srgb) {
  const View& view = workload.view;
  const glm::dmat4 identity(1);
  const bool instanced = part.instances.size() > 1;
  const bool in_world_space = !instanced && part.instances[0] == identity;
  const bool in_clip_space = in_world_space && view.view_to_clip * view.world_to_view == identity;

  const FragmentWriter fragment(part, workload);
  std::string varyings;
  std::string assignments;
  for (const Varying& varying : kVaryings) {
    if (!fragment.Reads(varying)) continue;
    varyings += fmt::format("{}VARYING {} {};\n", in_clip_space ? "noperspective " : "",
                            varying.type, varying.name);
    assignments += fmt::format("  {} = {};\n", varying.name, varying.value);
  }

  // The picture is drawn upside down, so that the first row that is read back is the top one.
  std::string vertex = fmt::format(
      "#version 450 core\n#define VARYING out\n#define PER_INSTANCE {}\n"
      "#define IN_WORLD_SPACE {}\n#define MIRRORED {}\n#define EYE {}\n{}{}"
      "uniform mat4 joint_matrices[{}];\n"
      "void main() {{\n{}  gl_Position = vec4(1, -1, 1, 1) * ({}vec4(position, 1));\n{}}}\n",
      instanced ? "in" : "uniform", in_world_space, glm::determinant(part.instances[0]) < 0,
      Glsl(EyePosition(view)), kVertexInputs, varyings,
      std::max<size_t>(part.skin.joint_matrices.size(), 1),
      part.skin.joint_matrices.empty() ? "" : kSkinning, in_clip_space ? "" : "object_to_clip * ",
      assignments);
  return {std::move(vertex),
          "#version 450 core\n#define VARYING in\n" + varyings + fragment.Source(encode_srgb),
          fragment.maps()};
}

View ShadowView(const Workload& workload) {
  return CastShadows({}, workload.shadowed.value_or(ShadowBounds{}), workload.lights.front(),
                     kShadowMapSide)
      ->view;
}

glm::dvec3 EyePosition(const View& view) { return glm::inverse(view.world_to_view)[3]; }

}  // namespace rastrum::bench
