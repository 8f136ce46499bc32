// The benchmark's workloads, made smaller, checked against llvmpipe and against themselves.
#include <gtest/gtest.h>

#include <cmath>
#include <optional>
#include <ostream>

#include "harness/compare.h"
#include "harness/gl_context.h"
#include "harness/gl_renderer.h"
#include "harness/rastrum_renderer.h"
#include "rastrum/threads.h"

namespace rastrum::bench {

// Names the tests.
void PrintTo(const Recipe& recipe, std::ostream* out) { *out << recipe.name; }

namespace {

// Neither side is a whole number of tiles or vectors.
constexpr WorkloadOptions kOptions{.width = 803, .height = 451, .seed = 7, .scale = 0.08};
constexpr double kMinCoverage = 0.05;
constexpr double kMinPsnr = 35;

Image DrawWithRastrum(const Workload& workload, std::optional<Isa> isa = {}) {
  RastrumRenderer renderer(workload, kOptions.width, kOptions.height, isa);
  renderer.DrawFrame();
  return renderer.pixels();
}

class EveryWorkload : public testing::TestWithParam<Recipe> {};

TEST_P(EveryWorkload, AgreesWithLlvmpipe) {
  const Workload workload = GetParam().make(kOptions);
  const Image ours = DrawWithRastrum(workload);
  EXPECT_GT(Coverage(ours), kMinCoverage);

  const GlContext context(2);
  for (const GlTuning tuning : Tunings(workload)) {
    GlRenderer peer(workload, kOptions.width, kOptions.height, tuning);
    peer.DrawFrame();
    peer.ReadPixels();
    EXPECT_NEAR(Coverage(ours), Coverage(peer.pixels()), 0.1 * Coverage(peer.pixels()));
    // OpenGL leaves the exact pixels of lines and points partly to the implementation.
    if (workload.parts[0].mesh.corners_per_primitive() == 3) {
      EXPECT_GE(Psnr(ours, peer.pixels()), kMinPsnr);
    }
  }
}

TEST_P(EveryWorkload, GivesTheSameBytesOnEveryIsaAndThreadCount) {
  std::optional<Image> first;
  for (const int threads : {1, 2, 7}) {
    const ThreadLimit limit(threads);
    // Made anew, so that its clusters and mip levels are built with these threads too.
    const Workload workload = GetParam().make(kOptions);
    for (const Isa isa : SupportedIsas()) {
      const Image image = DrawWithRastrum(workload, isa);
      if (!first) first = image;
      EXPECT_TRUE(image == *first) << IsaName(isa) << " on " << threads << " threads";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Generated, EveryWorkload, testing::ValuesIn(GeneratedWorkloads()));

TEST(Multisampling, AgreesWithLlvmpipe) {
  Workload workload = GeneratedWorkloads()[2].make(kOptions);
  const Image aliased = DrawWithRastrum(workload);
  workload.samples = 4;
  const GlContext context(2);
  const GlRenderer peer(workload, kOptions.width, kOptions.height, {});
  EXPECT_GE(Psnr(DrawWithRastrum(workload), peer.pixels()), kMinPsnr);
  EXPECT_LT(Psnr(aliased, peer.pixels()), kMinPsnr);
}

TEST(Compare, MeasuresKnownDifferences) {
  const Image blank(10, 10, kBackground);
  Image marked = blank;
  marked(3, 4).g += 51;
  EXPECT_TRUE(std::isinf(Psnr(blank, blank)));
  // One of 300 samples is off by a fifth of the range.
  EXPECT_NEAR(Psnr(blank, marked), 10 * std::log10(300 * 25), 1e-9);
  EXPECT_EQ(Coverage(blank), 0);
  EXPECT_EQ(Coverage(marked), 0.01);
}

}  // namespace
}  // namespace rastrum::bench
