// Interpolation, textures, lighting and encoding, against formulas in double precision.
#include <array>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numbers>

#include "helpers.h"
#include "probes.h"
#include "rastrum/error.h"
#include "rastrum/surface_shader.h"
#include "rastrum/transform.h"

namespace rastrum {
namespace {

using glm::dvec2;
using glm::dvec3;
using glm::dvec4;
using std::numbers::pi;

double DecodeSrgb(double v) {
  return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}
double EncodeSrgb(double v) {
  return v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
}
dvec4 EncodeSrgb(const dvec3& c) { return {EncodeSrgb(c.r), EncodeSrgb(c.g), EncodeSrgb(c.b), 1}; }

dvec4 TexelOf(const Texture& texture, int x, int y) {
  const Rgba8 pixel = texture.image()(x, y);
  const dvec4 c = dvec4(pixel.r, pixel.g, pixel.b, pixel.a) / 255.0;
  if (texture.encoding() == Encoding::kLinear) return c;
  return {DecodeSrgb(c.r), DecodeSrgb(c.g), DecodeSrgb(c.b), c.a};
}

// A triangle that fills a square image, and the ray through each pixel.
class Stage {
 public:
  static constexpr int kSide = 70;

  Stage(const dvec3& eye, bool orthographic)
      : view_{LookAt(eye, {0, 0, 0}),
              orthographic ? Orthographic(2, 1, 0.5, 20) : Perspective(35, 1, 0.5, 20)},
        clip_to_world_(glm::inverse(view_.view_to_clip * view_.world_to_view)),
        eye_(eye),
        orthographic_(orthographic) {}

  const View& view() const { return view_; }
  static std::vector<glm::vec3> Corners() { return {{-6, -4, 0}, {6, -4, 0}, {0, 8, 0}}; }

  dvec3 ToEye(const dvec3& point) const {
    return glm::normalize(orthographic_ ? eye_ : eye_ - point);
  }

  // The barycentric weights of what is seen at a place in the image.
  dvec3 Hit(const glm::dmat3& corners, dvec2 pixel) const {
    const dvec4 p = clip_to_world_ * dvec4(2 * pixel.x / kSide - 1, 1 - 2 * pixel.y / kSide, 0, 1);
    const dvec3 origin = dvec3(p) / p.w;
    const glm::dmat3 axes(corners[1] - corners[0], corners[2] - corners[0], ToEye(origin));
    const dvec3 t = glm::inverse(axes) * (origin - corners[0]);
    return {1 - t.x - t.y, t.x, t.y};
  }

 private:
  View view_;
  glm::dmat4 clip_to_world_;
  dvec3 eye_;
  bool orthographic_;
};

template <class Vector>
glm::dmat3 Columns(const std::vector<Vector>& values) {
  return {dvec3(values[0]), dvec3(values[1]), dvec3(values[2])};
}

TEST(Shaders, LambdasSeePerspectiveCorrectVaryingsAndDerivatives) {
  for (const double side : {1, -1}) {
    const Stage stage({1, -2, 3 * side}, false);
    Grid<FragmentInput> seen(Stage::kSide, Stage::kSide);
    const Shader shader(
        {kMaxVaryings, kMaxDerivatives},
        [](const VertexInput& in) {
          VertexOutput out;
          for (int i = 0; i < kMaxVaryings; ++i) out.varyings[i] = in.position[i % 2] + i;
          return out;
        },
        [&seen](const FragmentInput& in) {
          if (std::max(in.pixel.x, in.pixel.y) > Stage::kSide) throw Error("outside the image");
          seen(static_cast<int>(in.pixel.x), static_cast<int>(in.pixel.y)) = in;
          return kWhite;
        });
    Drawn({{Mesh({.positions = Stage::Corners()}), shader, stage.view()}}, Stage::kSide,
          Stage::kSide);

    const glm::dmat3 corners = Columns(Stage::Corners());
    const auto at = [&](dvec2 pixel) { return corners * stage.Hit(corners, pixel); };
    for (int index = 0; index < Stage::kSide * Stage::kSide; index += 13) {
      const FragmentInput& in = seen.values()[index];
      const dvec2 pixel = dvec2(glm::ivec2(index % Stage::kSide, index / Stage::kSide)) + 0.5;
      ASSERT_EQ(dvec2(in.pixel), pixel);
      ASSERT_EQ(in.front_facing, side > 0);
      const dvec3 value = at(pixel);
      const dvec3 ddx = (at(pixel + dvec2(1e-4, 0)) - value) / 1e-4;
      const dvec3 ddy = (at(pixel + dvec2(0, 1e-4)) - value) / 1e-4;
      // Snapping moves a corner by up to 1/512 pixel, and a pixel here is up to 0.08 across.
      for (int i = 0; i < kMaxVaryings; ++i) ASSERT_NEAR(in.varyings[i], value[i % 2] + i, 2e-4);
      for (int i = 0; i < kMaxDerivatives; ++i) {
        ASSERT_NEAR(in.ddx[i], ddx[i % 2], 5e-6);
        ASSERT_NEAR(in.ddy[i], ddy[i % 2], 5e-6);
      }
    }
  }
}

TEST(Shaders, VectorizedEqualsTheSameLambdas) {
  Random random(1);
  const TintProbe probe{Texture(RandomImage(random, 45, 30)), {0.9, 0.8, 1, 0.7}};
  const Shader lambdas(
      {.varyings = 6, .derivatives = 2},
      [](const VertexInput& in) {
        const Color& c = in.color;
        return VertexOutput{.varyings = {in.uv0.x, in.uv0.y, c.r, c.g, c.b, c.a}};
      },
      [&probe](const FragmentInput& in) {
        const auto& v = in.varyings;
        const Color texel =
            probe.texture.Sample({v[0], v[1]}, {}, {in.ddx[0], in.ddx[1]}, {in.ddy[0], in.ddy[1]});
        return texel * Color(v[2], v[3], v[4], v[5]) * probe.tint * (in.front_facing ? 1.F : 0.5F);
      });
  MeshData data;
  for (int i = 0; i < 90; ++i) {
    data.positions.emplace_back(random.InCube(-2, 2));
    data.colors.push_back({random.InCube(0, 1), random.Between(0, 1)});
    data.uv0.emplace_back(random.InCube(-1, 1));
  }
  Draw draw{Mesh(data), lambdas, Stage({0, 0, 3}, false).view()};
  const Framebuffer expected = Drawn({draw}, 90, 70);
  draw.shader = Shader::Vectorized(TintProbe::kLayout, probe);
  EXPECT_TRUE(Same(Drawn({draw}, 90, 70), expected));
  EXPECT_LT(std::ranges::count(expected.instance.values(), 0), 1000);
}

TEST(Shaders, WideMathIsAsAccurateAsItSays) {
  for (const Isa isa : SupportedIsas()) {
    const auto probe = RASTRUM_FOR_ISA(isa, ProbeMath);
    Random random(2);
    Lanes<float> x;
    Lanes<float> y;
    for (int round = 0; round < 3000; ++round) {
      const double reach = std::array{0.01, 1.0, 125.0}[round % 3];
      for (float& value : x) value = static_cast<float>(std::exp2(random.Between(-reach, reach)));
      for (float& value : y) value = static_cast<float>(random.Between(-reach, reach));
      const MathResults results = probe(x, y);
      for (int i = 0; i < kLanes; ++i) {
        const double log2 = std::log2(double{x[i]});
        ASSERT_NEAR(results.log2[i], log2, 1e-5 * std::abs(log2)) << x[i];
        ASSERT_NEAR(results.exp2[i] / std::exp2(double{y[i]}), 1, 4e-6) << y[i];
        if (reach > 1) continue;
        ASSERT_NEAR(results.pow[i] / std::pow(double{x[i]}, double{y[i]}), 1, 1.1e-5);
      }
    }
    const MathResults ends = probe({{0, -2, kNan}}, {{-1000, 1000, 1}});
    EXPECT_EQ(ends.exp2[0], 0x1p-125F);
    EXPECT_EQ(ends.exp2[1], 0x1p127F);
    for (int i = 0; i < 3; ++i) {
      EXPECT_EQ(ends.pow[i], 0);
      EXPECT_EQ(ends.saturate[i], 0);
    }
  }
}

TEST(Encoding, SrgbIsWithinAFewHundredthsOfALevelOfRounding) {
  constexpr int kWidth = 16384;
  const auto color_at = [](float x) {
    const float t = x / kWidth;
    return Color(t, t * t * t, 3 * t - 1, t);
  };
  const Shader ramp(
      {}, [](const VertexInput&) { return VertexOutput(); },
      [&](const FragmentInput& in) { return color_at(in.pixel.x); });
  const Image image = Drawn({{Mesh({.positions = Stage::Corners()}), ramp}}, kWidth, 1, {}).color;
  for (int x = 0; x < kWidth; ++x) {
    const Color color = color_at(x + 0.5F);
    ASSERT_LE(LevelsApart(image(x, 0), {dvec3(EncodeSrgb(color)), color.a}), 0.54) << x;
  }
}

TEST(Encoding, BlendingAndAveragingComeFirst) {
  const Mesh glass({.positions = Stage::Corners(), .colors = std::vector(3, Color(1, 1, 1, 0.5))});
  const Mesh left_half({.positions = {{0, -9, 0}, {0, 9, 0}, {-9, 0, 0}}});
  const Rgba8 half_light{188, 188, 188, 255};
  EXPECT_EQ(Drawn({{.mesh = glass, .state = {.blend = Blend::kOver}}}, 1, 1, {kBlack}).color(0, 0),
            half_light);
  EXPECT_EQ(Drawn({{left_half}}, 1, 1, {.clear = kBlack, .samples = 4}).color(0, 0), half_light);
  EXPECT_EQ(Drawn({{left_half}}, 1, 1, {.samples = 8}).color(0, 0), (Rgba8{255, 255, 255, 128}));
}

// OpenGL's sampling rules, over mip levels in which each texel is the mean of the area under it.
class PlainSampler {
 public:
  explicit PlainSampler(const Texture& texture) {
    Level top(texture.image().width(), texture.image().height());
    for (int y = 0; y < top.height(); ++y) {
      for (int x = 0; x < top.width(); ++x) top(x, y) = TexelOf(texture, x, y);
    }
    levels_ = {top};
    while (levels_.back().values().size() > 1) levels_.push_back(Halved(levels_.back()));
  }

  dvec4 Sample(const Sampler& sampler, dvec2 uv, double detail) const {
    const Filter filter = detail > 0 ? sampler.minify : sampler.magnify;
    double level = std::clamp(detail, 0.0, static_cast<double>(levels_.size() - 1));
    if (sampler.mip == MipFilter::kNone) level = 0;
    if (sampler.mip == MipFilter::kNearest) level = std::round(level);
    const auto at = [&](double whole) {
      return Filtered(levels_[static_cast<size_t>(whole)], sampler, filter, uv);
    };
    return glm::mix(at(std::floor(level)), at(std::ceil(level)), glm::fract(level));
  }

 private:
  using Level = Grid<dvec4>;

  static Level Halved(const Level& from) {
    Level to(std::max(from.width() / 2, 1), std::max(from.height() / 2, 1), dvec4(0));
    // How much of coarse texel `i` lies over fine texel `j`.
    const auto share = [](int i, int j, int coarse, int fine) {
      const double scale = static_cast<double>(coarse) / fine;
      return std::max(std::min(i + 1.0, (j + 1) * scale) - std::max(i + 0.0, j * scale), 0.0);
    };
    for (int y = 0; y < to.height(); ++y) {
      for (int x = 0; x < to.width(); ++x) {
        for (int v = 0; v < from.height(); ++v) {
          for (int u = 0; u < from.width(); ++u) {
            to(x, y) += from(u, v) * (share(x, u, to.width(), from.width()) *
                                      share(y, v, to.height(), from.height()));
          }
        }
      }
    }
    return to;
  }

  static int Wrapped(double place, int size, Wrap wrap) {
    const auto i = static_cast<int>(std::floor(place));
    if (wrap == Wrap::kClamp) return std::clamp(i, 0, size - 1);
    const int within_two = (i % (2 * size) + 2 * size) % (2 * size);
    return wrap == Wrap::kRepeat ? within_two % size
                                 : std::min(within_two, 2 * size - 1 - within_two);
  }

  static dvec4 Filtered(const Level& level, const Sampler& sampler, Filter filter, dvec2 uv) {
    const dvec2 p = uv * dvec2(level.width(), level.height());
    const auto texel = [&](double dx, double dy) {
      return level(Wrapped(p.x + dx, level.width(), sampler.wrap_u),
                   Wrapped(p.y + dy, level.height(), sampler.wrap_v));
    };
    if (filter == Filter::kNearest) return texel(0, 0);
    const dvec2 t = glm::fract(p - 0.5);
    return glm::mix(glm::mix(texel(-0.5, -0.5), texel(0.5, -0.5), t.x),
                    glm::mix(texel(-0.5, 0.5), texel(0.5, 0.5), t.x), t.y);
  }

  std::vector<Level> levels_;
};

TEST(Textures, EveryFilterMipModeAndWrapOnAnySize) {
  Random random(3);
  for (const glm::ivec2 size : {glm::ivec2(1), {1, 7}, {9, 1}, {16, 8}, {13, 6}, {23, 19}}) {
    const Texture texture(RandomImage(random, size.x, size.y),
                          size.x == 13 ? Encoding::kLinear : Encoding::kSrgb);
    const PlainSampler plain(texture);
    for (int i = 0; i < 108 * 20; ++i) {
      const Sampler sampler{static_cast<Filter>(i % 2), static_cast<Filter>(i / 2 % 2),
                            static_cast<MipFilter>(i / 4 % 3), static_cast<Wrap>(i / 12 % 3),
                            static_cast<Wrap>(i / 36 % 3)};
      // Clear of the borders between texels and between levels, where either answer is right.
      const auto coordinate = [&] {
        return Between(random, -2, 2) + Between(random, 1, 1008) / 1009.0;
      };
      const dvec2 uv{coordinate(), coordinate()};
      const double detail = Between(random, -10, 25) / 5.0 + 0.05;
      const dvec2 longer = dvec2(0.6, -0.8) * std::exp2(detail) / dvec2(size);
      const dvec2 shorter = longer * random.Between(-1, 1);
      const dvec4 actual = random.Below(2) == 0 ? texture.Sample(uv, sampler, longer, shorter)
                                                : texture.Sample(uv, sampler, shorter, longer);
      // Odd sizes are halved with weights in 256ths.
      ASSERT_LE(glm::distance(actual, plain.Sample(sampler, uv, detail)), detail < 0 ? 2e-4 : 4e-3)
          << size.x << "x" << size.y << ", sample " << i;
    }
  }
}

TEST(Textures, AnyCoordinatesAreSafeAndNoTextureIsWhite) {
  EXPECT_EQ(Texture().Sample({0.5, 0.5}), kWhite);
  for (const int width : {5, kMaxImageSide}) {
    const Texture green(Image(width, 3, {0, 255, 0, 255}));
    for (const float odd : {kNan, kInfinity, -kInfinity, 3e38F, -1e-30F, 1.F}) {
      for (const Wrap wrap : {Wrap::kRepeat, Wrap::kClamp, Wrap::kMirror}) {
        const Sampler sampler{.wrap_u = wrap, .wrap_v = wrap};
        EXPECT_EQ(green.Sample({odd, odd}, sampler), kGreen);
        EXPECT_EQ(green.Sample({odd, odd}, sampler, {odd, 0}, {0, odd}), kGreen);
      }
    }
  }
}

TEST(Textures, MapsFollowTheirUvSetAndTransform) {
  Random random(4);
  const Image image = RandomImage(random, 4, 4);
  const Mesh mesh({.positions = {{0, 0, 0.5}, {8, 0, 0.5}, {0, 8, 0.5}},
                   .uv0 = {{0, 0}, {2, 0}, {0, 2}},
                   .uv1 = {{0, 0}, {0, 1}, {1, 0}}});
  const auto drawn = [&](const TextureMap& map) {
    return Drawn({{mesh, SurfaceShader(Shading::kPbr, {.base_color_map = map, .unlit = true}),
                   PixelView(4, 4)}},
                 4, 4, {})
        .color;
  };
  const Image straight = drawn({Texture(image)});
  const Image turned = drawn({Texture(image), {}, 1, {{2, 0}, {0, 2}, {0.25, 0}}});
  const auto opaque = [](Rgba8 c) { return Rgba8{c.r, c.g, c.b, 255}; };
  for (int y = 0; y < 4; ++y) {
    for (int x = 0; x < 4; ++x) {
      EXPECT_EQ(straight(x, y), opaque(image(x, y)));
      EXPECT_EQ(turned(x, y), opaque(image((y + 1) % 4, x)));
    }
  }
}

// In the dark only the emissive map shows, whatever it has in common with the other maps.
TEST(Textures, MapsOfOneMaterialAreIndependent) {
  Random random(6);
  const Mesh mesh({.positions = Stage::Corners(),
                   .uv0 = {{-9, -7}, {9, -7}, {0, 12}},
                   .uv1 = {{5, 0}, {0, 6}, {-4, -4}}});
  const auto drawn = [&](Shading shading, const Material& material) {
    const Draw draw{mesh, SurfaceShader(shading, material), Stage({1, -2, 3}, false).view()};
    return Drawn({draw}, 30, 30).color;
  };
  const TextureMap base{Texture(RandomImage(random, 16, 12))};
  const Texture alike(RandomImage(random, 16, 12));
  for (const TextureMap& map :
       {TextureMap{alike}, TextureMap{Texture(RandomImage(random, 16, 9))},
        TextureMap{alike, {.wrap_v = Wrap::kMirror}}, TextureMap{alike, {}, 1},
        TextureMap{alike, {}, 0, glm::mat3x2(2)}}) {
    const Material material{.base_color_map = base, .emissive = glm::vec3(1), .emissive_map = map};
    EXPECT_TRUE(
        Same(drawn(Shading::kPbr, material), drawn(Shading::kUnlit, {.base_color_map = map})));
  }
}

TEST(Textures, AlphaTestCutsHolesInDepthToo) {
  Image holes(2, 1, {255, 255, 255, 200});
  holes(1, 0).a = 100;
  const Mesh mesh(
      {.positions = {{0, 0, 0.5}, {4, 0, 0.5}, {0, 4, 0.5}}, .uv0 = {{0, 0}, {2, 0}, {0, 2}}});
  const Shader shader = SurfaceShader(Shading::kUnlit, {.base_color_map = {Texture(holes)}});
  const Framebuffer frame = Drawn({{mesh, shader, PixelView(2, 1), {.alpha_cutoff = 0.5F}}}, 2, 1);
  EXPECT_EQ(frame.color(0, 0), (Rgba8{255, 255, 255, 255}));
  EXPECT_EQ(frame.depth(0, 0), 0.5F);
  EXPECT_EQ(frame.color(1, 0), Rgba8{});
  EXPECT_EQ(frame.depth(1, 0), 0);
}

// The maps of these materials have one texel.
dvec3 ValueOf(const TextureMap& map) { return map ? TexelOf(map.texture, 0, 0) : dvec4(1); }

// Appendix B of glTF 2.0.
dvec3 GltfBrdf(const Material& material, const dvec3& base, dvec3 n, dvec3 l, dvec3 v) {
  const dvec3 factors = ValueOf(material.metallic_roughness_map);
  const double a2 = std::pow(std::max(material.roughness * factors.g, 0.045), 4);
  const dvec3 h = glm::normalize(l + v);
  const double nh = glm::dot(n, h);
  const double nl = std::abs(glm::dot(n, l));
  const double nv = std::abs(glm::dot(n, v));
  const double distribution = nh > 0 ? a2 / (pi * std::pow(nh * nh * (a2 - 1) + 1, 2)) : 0;
  const double visibility =
      0.5 / (nv * std::sqrt(a2 + (1 - a2) * nl * nl) + nl * std::sqrt(a2 + (1 - a2) * nv * nv));
  const dvec3 specular(distribution * visibility);
  const double schlick = std::pow(1 - std::abs(glm::dot(v, h)), 5);
  return glm::mix(glm::mix(base / pi, specular, 0.04 + 0.96 * schlick),
                  specular * (base + (1.0 - base) * schlick), material.metallic * factors.b);
}

dvec3 BlinnPhongBrdf(const Material& material, const dvec3& base, dvec3 n, dvec3 l, dvec3 v) {
  const double s = std::clamp(2 / std::pow(material.roughness, 4) - 2, 1.0, 2048.0);
  const double nh = std::max(glm::dot(n, glm::normalize(l + v)), 0.0);
  return base / pi + 0.04 * (s + 8) / (8 * pi) * std::pow(nh, s);
}

// KHR_lights_punctual.
double Attenuation(const Light& light, const dvec3& position, const dvec3& l) {
  if (light.type == Light::Type::kDirectional) return 1;
  const double distance = glm::distance(light.position, position);
  const double falloff =
      std::max(1 - std::pow(distance / light.range, 4), 0.0) / (distance * distance);
  if (light.type == Light::Type::kPoint) return falloff;
  const double outer = std::cos(light.outer_cone_radians);
  const double cone = (-glm::dot(l, glm::normalize(dvec3(light.direction))) - outer) /
                      (std::cos(light.inner_cone_radians) - outer);
  return falloff * std::pow(std::clamp(cone, 0.0, 1.0), 2);
}

// Khronos PBR Neutral.
dvec3 Neutral(dvec3 color) {
  const double least = std::min({color.r, color.g, color.b});
  color -= least <= 0.08 ? least - least * least / (4 * 0.04) : 0.04;
  const double peak = std::max({color.r, color.g, color.b});
  if (peak <= 0.76) return color;
  const double new_peak = 1 - 0.24 * 0.24 / (peak + 1 - 2 * 0.76);
  return glm::mix(dvec3(new_peak), color * new_peak / peak, 1 / (0.15 * (peak - new_peak) + 1));
}

// One triangle with a random material, lights, instance and view, and its colour by ray casting.
class LitTriangle {
 public:
  LitTriangle(Random& random, Shading shading)
      : shading_(shading),
        side_(random.Below(2) == 0 ? 1 : -1),
        stage_{random.InCube(-1, 1) + dvec3(0, 0, 3.5 * side_), random.Below(2) == 0} {
    ChooseGeometry(random);
    ChooseMaterial(random);
    for (const auto type : {Light::Type::kDirectional, Light::Type::kPoint, Light::Type::kSpot}) {
      if (random.Below(3) == 0) continue;
      const dvec3 position = random.InCube(-1.5, 1.5) + dvec3(0, 0, 2 * side_);
      lighting_.lights.push_back({type, random.InCube(0, 1), 5, position, -position,
                                  random.Below(2) == 0 ? kInfinity : 3, 0.1F, 0.5F});
    }
    if (shading != Shading::kPbr && random.Below(2) == 0) {
      surround_ = random.InCube(0, 0.4);
      lighting_.environment.map = Environment::Uniform(surround_);
    }
    lighting_.tone_map = random.Below(2) == 0 ? ToneMap::kNone : ToneMap::kNeutral;
  }

  Draw ToDraw() const {
    return {Mesh(data_),
            SurfaceShader(shading_, material_, lighting_),
            stage_.view(),
            {},
            {glm::dmat4(to_world_)}};
  }

  dvec3 ColorAt(dvec2 pixel) const {
    const glm::dmat3 corners = to_world_ * Columns(data_.positions);
    const dvec3 weights = stage_.Hit(corners, pixel);
    const auto base = [&](const dvec3& at) {
      return dvec3(material_.base_color) *
             (data_.colors.empty() ? dvec3(1) : Columns(data_.colors) * at);
    };
    const dvec3 texel = ValueOf(material_.base_color_map);
    if (shading_ == Shading::kUnlit) return base(weights) * texel;

    dvec3 color = dvec3(material_.emissive) * ValueOf(material_.emissive_map);
    if (shading_ == Shading::kGouraud && !data_.normals.empty()) {
      for (int i = 0; i < 3; ++i) {
        const dvec3 corner = glm::dmat3(1)[i];
        color += Lit(corners[i], Normal(corners, corner), base(corner)) * texel * weights[i];
      }
    } else {
      color += Lit(corners * weights, Normal(corners, weights), base(weights) * texel);
    }
    return lighting_.tone_map == ToneMap::kNeutral ? Neutral(color) : color;
  }

 private:
  void ChooseGeometry(Random& random) {
    data_.positions = Stage::Corners();
    const bool normals = random.Below(4) > 0;
    const bool colors = random.Below(2) == 0;
    const bool tangents = normals && random.Below(2) == 0;
    const double handedness = random.Below(2) == 0 ? 1 : -1;
    for (int i = 0; i < 3; ++i) {
      data_.uv0.emplace_back(random.InCube(-1, 1));
      if (normals)
        data_.normals.emplace_back(glm::normalize(random.InCube(-1, 1) + dvec3(0, 0, 2)));
      if (colors) data_.colors.emplace_back(random.InCube(0, 1), 1);
      if (tangents) data_.tangents.emplace_back(0.6, 0.8, 0, handedness);
    }
    for (int i = 0; i < 3; ++i) to_world_[i] += random.InCube(-0.15, 0.15);
    if (random.Below(2) == 0) to_world_[0] *= -1.5;
  }

  void ChooseMaterial(Random& random) {
    material_.base_color = {random.InCube(0, 1), 1};
    material_.metallic = static_cast<float>(random.Between(0, 1));
    material_.roughness = static_cast<float>(random.Between(0.15, 1));
    material_.emissive = random.InCube(0, 0.05);
    material_.normal_scale = static_cast<float>(random.Between(0.5, 1.5));
    const auto sometimes = [&random](Rgba8 texel, Encoding encoding) {
      return TextureMap{random.Below(2) == 0 ? Texture(Image(1, 1, texel), encoding) : Texture()};
    };
    material_.base_color_map = sometimes({250, 180, 220, 255}, Encoding::kSrgb);
    material_.metallic_roughness_map = sometimes({9, 210, 150, 255}, Encoding::kLinear);
    if (shading_ != Shading::kBlinnPhong && shading_ != Shading::kPbr) return;
    material_.normal_map = sometimes({170, 70, 230, 255}, Encoding::kLinear);
    material_.emissive_map = sometimes({255, 100, 180, 255}, Encoding::kSrgb);
  }

  // Of the side that is seen.
  dvec3 Normal(const glm::dmat3& corners, const dvec3& weights) const {
    glm::dmat3 normals(dvec3(0, 0, 1), dvec3(0, 0, 1), dvec3(0, 0, 1));
    if (!data_.normals.empty() && shading_ != Shading::kFlat) normals = Columns(data_.normals);
    normals = glm::transpose(glm::inverse(to_world_)) * normals;
    for (int i = 0; i < 3; ++i) normals[i] = glm::normalize(normals[i]);
    const dvec3 n = glm::normalize(normals * weights);
    if (!material_.normal_map) return n * side_;

    dvec3 right;
    dvec3 up;
    if (data_.tangents.empty()) {
      const auto& uv = data_.uv0;
      const glm::dmat2x3 along_uv = glm::dmat2x3(corners[1] - corners[0], corners[2] - corners[0]) *
                                    glm::inverse(glm::dmat2(uv[1] - uv[0], uv[2] - uv[0]));
      right = glm::normalize(along_uv[0] - n * glm::dot(n, along_uv[0]));
      up = glm::cross(n, right) * glm::sign(glm::dot(glm::cross(n, right), -along_uv[1]));
    } else {
      right = glm::normalize(to_world_ * dvec3(data_.tangents[0]));
      up = glm::cross(n, right) * (data_.tangents[0].w * glm::sign(glm::determinant(to_world_)));
    }
    const dvec3 bump = (ValueOf(material_.normal_map) * 2.0 - 1.0) *
                       dvec3(material_.normal_scale, material_.normal_scale, 1);
    return glm::normalize(glm::dmat3(right, up, n) * bump) * side_;
  }

  dvec3 Lit(const dvec3& position, const dvec3& n, const dvec3& base) const {
    dvec3 color = base * surround_;
    const auto brdf = shading_ == Shading::kPbr ? GltfBrdf : BlinnPhongBrdf;
    for (const Light& light : lighting_.lights) {
      const dvec3 l =
          glm::normalize(light.type == Light::Type::kDirectional ? -dvec3(light.direction)
                                                                 : light.position - position);
      color += dvec3(light.color) * brdf(material_, base, n, l, stage_.ToEye(position)) *
               (light.intensity * Attenuation(light, position, l) * std::max(glm::dot(n, l), 0.0));
    }
    return color;
  }

  Shading shading_;
  double side_;  // 1 if the front is seen, or -1
  Stage stage_;
  MeshData data_;
  glm::dmat3 to_world_{1};
  Material material_;
  Lighting lighting_;
  dvec3 surround_{0};
};

TEST(Lighting, EveryShadingEqualsItsFormula) {
  Random random(5);
  for (const Shading shading :
       {Shading::kUnlit, Shading::kFlat, Shading::kGouraud, Shading::kBlinnPhong, Shading::kPbr}) {
    for (int i = 0; i < (shading < Shading::kBlinnPhong ? 30 : 100); ++i) {
      const LitTriangle triangle(random, shading);
      const Image image = Drawn({triangle.ToDraw()}, Stage::kSide, Stage::kSide, {}).color;
      for (int y = 2; y < Stage::kSide; y += 13) {
        for (int x = 2; x < Stage::kSide; x += 13) {
          ASSERT_LE(LevelsApart(image(x, y), EncodeSrgb(triangle.ColorAt({x + 0.5, y + 0.5}))), 0.6)
              << "shading " << static_cast<int>(shading) << ", triangle " << i;
        }
      }
    }
  }
}

Rgba8 PbrPixel(const MeshData& data, const Material& material, const Lighting& lighting) {
  const Shader shader = SurfaceShader(Shading::kPbr, material, lighting);
  return Drawn({{Mesh(data), shader, Stage({0, 0, 3}, false).view()}}, 1, 1).color(0, 0);
}

TEST(Lighting, WhiteSurfacesGiveBackEvenAmbientLightUnlessOccluded) {
  const Lighting even{.environment = {Environment::Uniform(glm::vec3(0.8F))}};
  for (const float metallic : {0.F, 1.F}) {
    Material material{.metallic = metallic};
    const MeshData data{.positions = Stage::Corners()};
    EXPECT_LE(LevelsApart(PbrPixel(data, material, even), {dvec3(0.8), 1}), 0.5);
    material.occlusion_map = {Texture(Image(1, 1, {51, 255, 255, 255}), Encoding::kLinear)};
    material.occlusion_strength = 0.5F;
    EXPECT_LE(LevelsApart(PbrPixel(data, material, even), {dvec3(0.8 * 0.6), 1}), 0.5);
  }
}

TEST(Lighting, PointsAreLitOnlyIfTheyHaveNormals) {
  const Material material{.base_color = {0.2, 0.4, 0.6, 1}};
  const Lighting lighting{.lights = {Light{}}};
  MeshData point{Topology::kPoints, {{0, 0, 0}}};
  EXPECT_EQ(PbrPixel(point, material, lighting), (Rgba8{51, 102, 153, 255}));
  for (const float z : {1.F, -1.F}) {
    point.normals = {{0, 0, z}};
    const dvec3 n(0, 0, 1);
    const dvec3 expected = GltfBrdf(material, material.base_color, n, n, n);
    EXPECT_LE(LevelsApart(PbrPixel(point, material, lighting), {expected, 1}), 0.51);
  }
}

}  // namespace
}  // namespace rastrum
