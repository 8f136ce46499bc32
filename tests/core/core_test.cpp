#include <gtest/gtest.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <glm/ext/matrix_clip_space.hpp>
#include <string>
#include <thread>
#include <vector>

#include "core/cpu_count.h"
#include "core/mip_chain.h"
#include "core/parallel.h"
#include "core/portable_math.h"
#include "rastrum/error.h"
#include "rastrum/mesh.h"
#include "rastrum/texture.h"
#include "rastrum/transform.h"

namespace rastrum {
namespace {

size_t ParallelSum(size_t count) {
  std::atomic<size_t> sum = 0;
  ParallelFor(count, [&](size_t index, int /*worker*/) { sum += index + 1; });
  return sum;
}

TEST(ParallelFor, RunsEveryIndexOnceAndNeverSharesAWorker) {
  const ThreadLimit limit(7);
  for (const auto loop : {ParallelFor, ParallelForNeighbors}) {
    for (const size_t count : {0, 1, 6, 8, 5000}) {
      std::vector<int> runs(count);
      std::vector<std::atomic<int>> active(7);
      loop(count, [&](size_t index, int worker) {
        EXPECT_EQ(++active.at(worker), 1);
        ++runs.at(index);
        --active.at(worker);
      });
      EXPECT_EQ(runs, std::vector<int>(count, 1));
    }
  }
}

// Inside a task there is no other thread to take the other ranges.
TEST(ParallelForNeighbors, OneThreadFinishesEveryRange) {
  const ThreadLimit limit(3);
  ParallelFor(4, [](size_t /*index*/, int /*worker*/) {
    const ThreadLimit inner(5);
    std::atomic<size_t> sum = 0;
    ParallelForNeighbors(100, [&](size_t index, int /*worker*/) { sum += index + 1; });
    EXPECT_EQ(sum, 5050U);
  });
}

TEST(ParallelFor, RethrowsTheFailureOfTheLowestIndex) {
  const ThreadLimit limit(4);
  try {
    ParallelFor(1000, [](size_t index, int /*worker*/) {
      if (index >= 300) throw Error(std::to_string(index));
    });
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "300");
  }
}

TEST(ParallelFor, NestsAndServesSeveralThreads) {
  const auto nested = [] {
    const ThreadLimit limit(3);
    ParallelFor(50, [](size_t /*index*/, int /*worker*/) { EXPECT_EQ(ParallelSum(100), 5050U); });
  };
  const std::jthread other(nested);
  nested();
}

TEST(ParallelFor, WorksInAForkedChild) {
  const ThreadLimit limit(3);
  ASSERT_EQ(ParallelSum(100), 5050U);
  const pid_t child = fork();
  if (child == 0) _exit(ParallelSum(100) == 5050 ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(CpuQuota, IsTheTightestOfTheGroupsAbove) {
  const std::filesystem::path root = testing::TempDir() + "cgroups" + std::to_string(getpid());
  const auto write = [&root](const char* path, const char* text) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  };
  write("proc/self/cgroup", "0::/pod/job\n");
  write("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(CpuQuota(root), std::nullopt);
  write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(CpuQuota(root), 3);

  write("proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/docker/unseen\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(CpuQuota(root), std::nullopt);
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(CpuQuota(root), 1);
  std::filesystem::remove_all(root);
}

TEST(AvailableCpus, RespectsAffinity) {
  std::jthread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_EQ(AvailableCpus(), 1);
  }).join();
}

TEST(PortableMath, AgreesWithTheStandardLibrary) {
  for (int step = -1000; step <= 1000; ++step) {
    const double degrees = step * 0.73;
    const double radians = portable::Radians(degrees);
    EXPECT_NEAR(portable::SinDegrees(degrees), std::sin(radians), 1e-14);
    EXPECT_NEAR(portable::CosDegrees(degrees), std::cos(radians), 1e-14);
    EXPECT_NEAR(portable::Atan2Degrees(std::sin(radians), std::cos(radians)),
                std::remainder(degrees, 360), 1e-12);
    EXPECT_NEAR(
        portable::Pow(std::abs(degrees) + 0.01, 2.4) / std::pow(std::abs(degrees) + 0.01, 2.4), 1,
        1e-13);
  }
  EXPECT_EQ(portable::CosDegrees(270), 0);
  EXPECT_EQ(portable::Pow(0, 2), 0);
}

TEST(Transform, PerspectiveIsOpenGls) {
  const glm::dmat4 ours = Perspective(50, 1.5, 0.1, 80);
  const glm::dmat4 expected = glm::perspectiveRH_NO(portable::Radians(50), 1.5, 0.1, 80.0);
  for (int i = 0; i < 16; ++i) EXPECT_NEAR(ours[i / 4][i % 4], expected[i / 4][i % 4], 1e-14);
  EXPECT_THROW(Perspective(50, 1, 0, 1), Error);
  EXPECT_THROW(LookAt({0, 5, 0}, {0, 0, 0}), Error);
}

TEST(Mesh, UndoesStripsFansAndLoops) {
  const auto primitives = [](Topology topology) {
    const Mesh mesh({.topology = topology, .positions = std::vector<glm::vec3>(4, {0, 0, 0})});
    std::vector<std::array<uint32_t, 3>> all;
    for (size_t i = 0; i < mesh.primitive_count(); ++i) all.push_back(mesh.Primitive(i));
    return all;
  };
  using List = std::vector<std::array<uint32_t, 3>>;
  EXPECT_EQ(primitives(Topology::kTriangles), (List{{0, 1, 2}}));
  EXPECT_EQ(primitives(Topology::kTriangleStrip), (List{{0, 1, 2}, {1, 3, 2}}));
  EXPECT_EQ(primitives(Topology::kTriangleFan), (List{{1, 2, 0}, {2, 3, 0}}));
  EXPECT_EQ(primitives(Topology::kLines), (List{{0, 1, 1}, {2, 3, 3}}));
  EXPECT_EQ(primitives(Topology::kLineLoop), (List{{0, 1, 1}, {1, 2, 2}, {2, 3, 3}, {3, 0, 0}}));
}

TEST(Mesh, RefusesInconsistentArrays) {
  EXPECT_THROW(Mesh({.positions = {{0, 0, 0}}, .indices = {0, 0, 1}}), Error);
  EXPECT_THROW(Mesh({.positions = {{0, 0, 0}}, .colors = {kRed, kRed}}), Error);
}

TEST(Texture, TheLastMipLevelIsTheMeanInLinearLight) {
  for (const auto& [width, height] : {std::pair{8, 8}, {7, 3}, {1, 5}, {13, 1}}) {
    Image image(width, height, {0, 0, 0, 255});
    image(width - 1, height - 1) = {255, 255, 255, 255};
    const Texture texture(image);
    const MipChain& chain = texture.mip_chain();
    const MipChain::Texel last =
        chain.texels()[size_t{1} * chain.first_tile[chain.levels - 1] * chain.tile_texels];
    EXPECT_NEAR(last[0] / double{MipChain::kOne}, 1.0 / (width * height), 2e-3);
    EXPECT_EQ(last[3], MipChain::kOne);
  }
}

}  // namespace
}  // namespace rastrum
