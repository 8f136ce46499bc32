// Environments, material extensions, shadows, and the files that hold bright light.
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <numbers>

#include "rastrum/error.h"
#include "rastrum/image_io.h"
#include "rastrum/shadows.h"
#include "rastrum/surface_shader.h"
#include "rastrum/transform.h"

namespace rastrum {
namespace {

constexpr int kSide = 32;
constexpr float kPi = std::numbers::pi_v<float>;

Mesh Square(float half, float z) {
  return Mesh(
      {.topology = Topology::kTriangleFan,
       .positions = {{-half, -half, z}, {half, -half, z}, {half, half, z}, {-half, half, z}}});
}

View ViewFrom(const glm::dvec3& eye, double scale = 1) {
  return {LookAt(eye * scale, {0, 0, 0}), Orthographic(2 * scale, 1, -9 * scale, 9 * scale)};
}

Image Drawn(const std::vector<Draw>& draws, const Color& clear = kBlack) {
  Framebuffer target{.color = Image(kSide, kSide)};
  DrawFrame(draws, target, {.clear = clear, .encoding = Encoding::kLinear});
  return target.color;
}

Rgba8 Seen(const Material& material, const Lighting& lighting, const glm::dvec3& eye = {0, 0, 1},
           const Color& behind = kBlack) {
  const Blend blend = material.transmission > 0 ? Blend::kOver : Blend::kOff;
  const Shader shader = SurfaceShader(Shading::kPbr, material, lighting);
  return Drawn({{Square(2, 0), shader, ViewFrom(eye), {.blend = blend}}}, behind)(16, 16);
}

TEST(Environment, WhiteSurfacesVanishInAFurnace) {
  const Lighting furnace{.environment = {Environment::Uniform(glm::vec3(0.8F))}};
  for (Material material :
       {Material{}, Material{.metallic = 0.5F}, Material{.metallic = 1}, Material{.ior = 2.4F},
        Material{.specular = 0.3F}, Material{.clearcoat = 1, .clearcoat_roughness = 0.4F},
        Material{.sheen_color = glm::vec3(1), .sheen_roughness = 0.5F},
        Material{.transmission = 0.7F}}) {
    for (const float roughness : {0.F, 0.1F, 0.3F, 0.5F, 0.75F, 1.F}) {
      material.roughness = roughness;
      for (const double height : {9.0, 1.0, 0.2}) {
        EXPECT_NEAR(Seen(material, furnace, {1, 0, height}, {0.8, 0.8, 0.8, 1}).g, 204, 1);
      }
    }
  }
}

TEST(Environment, ASunLightsByTheCosineLaw) {
  FloatImage sky(256, 128, kBlack);
  const float pixel_area = (2 * kPi / 256) * (kPi / 128);
  sky(192, 64) = {0.8F * kPi / pixel_area, 0, 0, 1};
  const Environment sun(sky);
  EXPECT_GT(sun.main_direction().z, 0.999);
  EXPECT_NEAR(Seen({.specular = 0}, {.environment = {sun}}).r, 204, 2);
  const glm::mat3 turned({0.5, 0, -0.866}, {0, 1, 0}, {0.866, 0, 0.5});
  EXPECT_NEAR(Seen({.specular = 0}, {.environment = {sun, turned}}).r, 102, 6);
}

// Head on, the GGX lobe is 1 / (4 pi roughness^4), which is 4 / pi here.
TEST(Material, LobesEqualTheirFormulasHeadOn) {
  const Lighting lamp{.lights = {{.intensity = kPi}}};
  EXPECT_NEAR(Seen({.base_color = kBlack, .ior = 2}, lamp).r, 255.0 * 4 / 9, 0.6);
  EXPECT_NEAR(Seen({.base_color = kBlack, .specular = 0.5F, .specular_color = {3, 1, 1}}, lamp).r,
              255 * 4 * 0.06, 0.6);
  EXPECT_NEAR(
      Seen({.base_color = kBlack, .specular = 0, .clearcoat = 1, .clearcoat_roughness = 0.5F}, lamp)
          .r,
      255 * 4 * 0.04, 0.6);
  const Material glass{.base_color = {0.5, 1, 1, 1}, .roughness = 0, .transmission = 1};
  EXPECT_NEAR(Seen(glass, {}, {0, 0, 1}, kWhite).r, 255 * 0.5 * 0.96, 0.6);
}

TEST(Lighting, ExposureScalesLitSurfacesAlone) {
  const Lighting doubled{.lights = {{.intensity = 0.2F * kPi}}, .exposure = 2};
  EXPECT_NEAR(Seen({.emissive = glm::vec3(0.1F), .specular = 0}, doubled).r, 255 * 0.6, 0.6);
  EXPECT_EQ(Seen({.base_color = {0.2, 0, 0, 1}, .unlit = true}, doubled).r, 51);
}

TEST(Environment, TheBackgroundShowsWhatTheCameraFaces) {
  FloatImage sky(64, 32, kBlue);
  for (int y = 0; y < 32; ++y) std::fill_n(sky.Row(y) + 32, 32, kRed);
  const Lighting lighting{.environment = {Environment(sky)}};
  for (const double z : {1.0, -1.0}) {
    const View view{LookAt({0, 0, 0}, {0, 0, z}), Perspective(40, 1, 1, 2)};
    const Rgba8 pixel = Drawn({EnvironmentBackground(lighting, view)})(16, 16);
    EXPECT_NEAR(pixel.r, z > 0 ? 255 : 0, 1);
    EXPECT_NEAR(pixel.b, z > 0 ? 0 : 255, 1);
  }
}

// A pixel spans eight texels along the stripes, and one across them.
TEST(Sampler, AnisotropyKeepsStripesThatTrilinearFilteringLoses) {
  Image stripes(64, 64, {0, 0, 0, 255});
  for (int y = 0; y < 64; y += 2) std::fill_n(stripes.Row(y), 64, Rgba8{255, 255, 255, 255});
  const Texture texture(stripes);
  const auto sample = [&texture](int anisotropy) {
    return texture
        .Sample({0.5, 10.5 / 64}, {.anisotropy = anisotropy}, {8.0 / 64, 0}, {0, 1.0 / 64})
        .r;
  };
  EXPECT_NEAR(sample(1), 0.5, 0.01);
  EXPECT_NEAR(sample(8), 1, 0.01);
}

TEST(AmbientOcclusion, DarkensBesideAStepAndNotInTheOpen) {
  const View view = ViewFrom({0, 0, 1});
  const ShadowBounds bounds{{-1, -1, 0}, {1, 1, 0.1}};
  const Draw floor{.mesh = Square(2, 0), .view = view};
  const Draw step{.mesh = Square(0.25F, 0.08F), .view = view};
  EXPECT_GT((*AmbientOcclusion(std::vector{floor}, bounds, 128, 128))(81, 64), 0.99);
  const auto occlusion = AmbientOcclusion(std::vector{floor, step}, bounds, 128, 128);
  EXPECT_LT((*occlusion)(81, 64), 0.95);
  EXPECT_GT((*occlusion)(64, 64), 0.99);
  EXPECT_GT((*occlusion)(124, 4), 0.99);
}

TEST(Shadows, FallBehindCastersAndNowhereElseAtAnyScale) {
  for (const float scale : {1e-4F, 1.F, 1e4F}) {
    const double s = scale;
    for (Light light : {Light{.direction = {1, 0, -1}},
                        Light{.type = Light::Type::kPoint,
                        .intensity = 50 * scale * scale,
                        .position = {-4 * s, 0, 4 * s}},
                        Light{.type = Light::Type::kSpot,
                        .intensity = 50 * scale * scale,
                        .position = {-4 * s, 0, 4 * s},
                        .direction = {1, 0, -1}},
                        Light{.type = Light::Type::kPoint,
                        .intensity = scale * scale,
                        .position = {-0.5 * s, 0, s}}}) {
      const auto floor = [&] {
        return Draw{Square(scale, 0), SurfaceShader(Shading::kPbr, {}, {.lights = {light}}),
                    ViewFrom({0, 0, 1}, s)};
      };
      const ShadowBounds bounds{{-s, -s, 0}, {s, s, s / 2}};
      const Image plain = Drawn({floor()});
      light.shadow = CastShadows(std::vector{floor()}, bounds, light, 256);
      EXPECT_TRUE(Drawn({floor()}) == plain);
      light.shadow =
          CastShadows(std::vector{floor(), Draw{Square(scale / 5, scale / 2)}}, bounds, light, 256);
      const Image shadowed = Drawn({floor()});
      EXPECT_GT(plain(24, 16).r, 10);
      EXPECT_EQ(shadowed(24, 16).r, 0);
      EXPECT_EQ(shadowed(8, 16), plain(8, 16));
    }
  }
}

class FloatFile : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path); }
  void ExpectEveryCutToFail() const {
    for (auto size = std::filesystem::file_size(path); size-- > 0;) {
      std::filesystem::resize_file(path, size);
      EXPECT_THROW(LoadFloatImage(path), Error) << size;
    }
  }

  const std::string path = testing::TempDir() + "rastrum_" +
                           testing::UnitTest::GetInstance()->current_test_info()->name() + ".exr";
};

TEST_F(FloatFile, Radiance) {
  std::ofstream(path, std::ios::binary)
      << "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n"
      << std::string("\2\2\0\x08\x87\x80\1\x40\x88\x20\x88\0\x88\x83", 14);
  const FloatImage image = LoadFloatImage(path);
  EXPECT_EQ(image(0, 0), Color(4, 1, 0, 1));
  EXPECT_EQ(image(7, 0), Color(2, 1, 0, 1));
  ExpectEveryCutToFail();
}

TEST_F(FloatFile, Exr) {
  FloatImage image(5, 19, {0.25, 2, 1000, 1});
  image(3, 17) = {8, 0, 0.5, 0.5};
  SaveImage(image, path);
  try {
    EXPECT_TRUE(LoadFloatImage(path) == image);
  } catch (const Error& error) {
    if (!std::string_view(error.what()).ends_with("without OpenEXR")) throw;
    GTEST_SKIP() << error.what();
  }
  ExpectEveryCutToFail();
}

}  // namespace
}  // namespace rastrum
