#include "rastrum/compare.h"

#include <png.h>

#include <cmath>

#include "cli/command.h"

namespace rastrum {
namespace {

using testing::HasSubstr;

constexpr Rgba8 kGrey{100, 100, 100, 255};

// Off by 2 in one pixel and by 10 in another, far enough down to be another thread's.
Image Spotted() {
  Image image(10, 100, kGrey);
  image(1, 0).r = 98;
  image(9, 99).b = 110;
  return image;
}

TEST(Compare, CountsPixelsPastTheTolerance) {
  const Image plain(10, 100, kGrey);
  const Comparison exact = CompareImages(plain, Spotted());
  EXPECT_FALSE(exact.same);
  EXPECT_EQ(exact.differing_pixels, 2);
  EXPECT_EQ(exact.max_difference, 10);
  EXPECT_NEAR(exact.psnr_db, 10 * std::log10(255.0 * 255 * 3000 / 104), 1e-9);
  EXPECT_EQ(CompareImages(plain, Spotted(), {.tolerance = 9}).differing_pixels, 1);
  EXPECT_TRUE(CompareImages(plain, Spotted(), {.tolerance = 10}).same);
  EXPECT_FALSE(CompareImages(plain, Spotted(), {.max_differing_pixels = 1}).same);
  EXPECT_TRUE(CompareImages(plain, Spotted(), {.max_differing_pixels = 2}).same);
  EXPECT_TRUE(std::isinf(CompareImages(plain, plain).psnr_db));

  const Image marked =
      CompareImages(plain, Spotted(), {.tolerance = 2, .draw_difference = true}).difference;
  EXPECT_EQ(marked(9, 99), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(marked(1, 0), (Rgba8{255, 200, 0, 255}));
  EXPECT_EQ(marked(0, 0).r, marked(0, 0).b);
}

TEST(Compare, SeesAlphaButNotHiddenColour) {
  EXPECT_TRUE(CompareImages(Image(1, 1, {0, 0, 0, 0}), Image(1, 1, {9, 9, 9, 0})).same);
  const Comparison alpha = CompareImages(Image(1, 1, {0, 0, 0, 0}), Image(1, 1, {0, 0, 0, 255}));
  EXPECT_EQ(alpha.max_difference, 255);
  EXPECT_NEAR(alpha.psnr_db, 10 * std::log10(4), 1e-9);
}

TEST(Compare, OtherSizesAreNeverTheSame) {
  const Comparison result = CompareImages(Image(2, 3, kGrey), Image(3, 2, kGrey),
                                          {.max_differing_pixels = 99, .draw_difference = true});
  EXPECT_FALSE(result.same);
  EXPECT_EQ(result.differing_pixels, 4);
  EXPECT_EQ(result.difference.values().size(), 9);
  EXPECT_EQ(result.Summary(), "different: the sizes are 2x3 and 3x2");
}

TEST_F(Command, CompareExitsAsDiffDoes) {
  SaveImage(Image(10, 100, kGrey), Path("a.png"));
  SaveImage(Spotted(), Path("b.png"));
  EXPECT_EQ(Run("compare a.png a.png").status, 0);
  EXPECT_EQ(Run("compare a.png b.png --tolerance 10").status, 0);
  const Result different = Run("compare a.png b.png --diff d.png");
  EXPECT_EQ(different.status, 1);
  EXPECT_EQ(different.out + different.err,
            "different: 2 of 1000 pixels differ, largest difference 10, PSNR 62.73 dB\n");
  EXPECT_EQ(LoadImage(Path("d.png"))(1, 0), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(Run("compare --json a.png a.png").out,
            R"({"same": true, "differing_pixels": 0, "max_difference": 0, "psnr": null, )"
            R"("sizes": [[10, 100], [10, 100]]})"
            "\n");
  for (const char* rest : {"", "none.png", "t.obj", "b.png b.png", "b.png --diff ./b.png",
                           "b.png --diff none/d.png", "b.png --tolerance -1", "b.png >/dev/full"}) {
    EXPECT_EQ(Run(std::string("compare a.png ") + rest).status, 2) << rest;
  }
  EXPECT_EQ(LoadImage(Path("b.png")), Spotted());
}

TEST_F(Command, CompareKeepsSixteenBits) {
  const auto write = [&](const char* name, uint16_t value) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = image.height = 1;
    image.format = PNG_FORMAT_LINEAR_Y;
    ASSERT_NE(png_image_write_to_file(&image, Path(name).c_str(), 0, &value, 0, nullptr), 0);
  };
  write("a.png", 100 * 257);
  write("b.png", 100 * 257 + 3);
  SaveImage(Image(1, 1, kGrey), Path("c.png"));
  EXPECT_THAT(Run("compare a.png b.png").out, HasSubstr("differ, largest difference 3,"));
  EXPECT_EQ(Run("compare a.png c.png").status, 0);
}

TEST_F(Command, RenderComparesWithAReference) {
  const std::string render = "render globe.glb --size 48 ";
  for (const std::string golden : {"golden.jpg", "golden.png"}) {
    ASSERT_EQ(Run(std::string(render).append("-o ").append(golden)).status, 0);
    EXPECT_EQ(Run(std::string(render).append("--reference ").append(golden)).status, 0);
  }
  const std::string golden = Read("golden.png");
  const std::string turned = render + "--azimuth 90 --reference golden.png ";
  EXPECT_EQ(Run(turned + "-o new.png --diff d.png").status, 1);
  EXPECT_EQ(Run(turned).out, Run("compare new.png golden.png --diff e.png").out);
  EXPECT_EQ(Read("d.png"), Read("e.png"));

  for (const char* rest : {"-o golden.png", "--diff golden.png", "--reference none.png",
                           "-o x.png --diff x.png", "--camera all", "--format stl"}) {
    EXPECT_EQ(Run(turned + rest).status, 2) << rest;
  }
  EXPECT_EQ(Read("golden.png"), golden);
  ExpectRefusal(render + "-o x.png --tolerance 1", "--reference");
}

}  // namespace
}  // namespace rastrum
