// Texture filtering against formulas in double precision, and how materials use their maps.
#include <glm/geometric.hpp>
#include <numeric>

#include "core/mip_chain.h"
#include "formulas.h"
#include "helpers.h"
#include "lit_triangle.h"
#include "plain_sampler.h"
#include "rastrum/surface_shader.h"
#include "rastrum/threads.h"

namespace rastrum {
namespace {

using formulas::PlainSampler;
using formulas::Stage;
using glm::dvec2;
using glm::dvec4;

TEST(Textures, EveryFilterMipModeAndWrapOnAnySize) {
  Random random(3);
  for (const glm::ivec2 size : {glm::ivec2(1),
                                {1, 7},
                                {9, 1},
                                {16, 8},
                                {13, 6},
                                {23, 19},
                                {32, 32},
                                {97, 2},
                                {3, 65},
                                {128, 66},
                                {70, 131}}) {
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

// The top level is filled where it is read, by whichever thread gets there first.
TEST(Textures, FirstUseEqualsAFullyFilledTexture) {
  Random random(7);
  const ThreadLimit limit(7);
  for (int i = 0; i < 24; ++i) {
    const int width = Between(random, 90, 200);
    const int height = Between(random, 90, 200);
    const Sampler sampler{.magnify = static_cast<Filter>(i % 2),
                          .wrap_u = static_cast<Wrap>(i % 3),
                          .wrap_v = static_cast<Wrap>(random.Below(3)),
                          .anisotropy = i % 4 == 3 ? 8 : 1};
    const Material material{
        .base_color_map = {Texture(RandomImage(random, width, height)), sampler},
        .emissive = glm::vec3(0.5),
        .emissive_map = {Texture(RandomImage(random, width, height)), sampler}};
    const auto reach = static_cast<float>(random.Between(0.5, 12));
    const Mesh mesh(
        {.positions = Stage::Corners(), .uv0 = {{-reach, -reach}, {reach, -reach}, {0, reach}}});
    const Draw draw{mesh, SurfaceShader(Shading::kPbr, material, {{{.direction = {0, 0, -1}}}}),
                    Stage({1, -2, 3}, false).view()};
    const Framebuffer first = Drawn({draw}, 150, 140);
    for (const TextureMap& map : {material.base_color_map, material.emissive_map}) {
      std::vector<int32_t> tiles(map.texture.mip_chain().first_tile[1]);
      std::iota(tiles.begin(), tiles.end(), 0);
      map.texture.mip_chain().NeedTopTiles(tiles);
    }
    ASSERT_TRUE(Same(first, Drawn({draw}, 150, 140))) << "round " << i;
  }
}

}  // namespace
}  // namespace rastrum
