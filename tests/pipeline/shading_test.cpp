// Interpolation, lighting and encoding, against formulas in double precision.
#include <array>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "formulas.h"
#include "helpers.h"
#include "lit_triangle.h"
#include "probes.h"
#include "rastrum/error.h"
#include "rastrum/surface_shader.h"
#include "rastrum/transform.h"

namespace rastrum {
namespace {

using formulas::Columns;
using formulas::EncodeSrgb;
using formulas::GltfBrdf;
using formulas::LitTriangle;
using formulas::Stage;
using glm::dvec2;
using glm::dvec3;
using glm::dvec4;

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
