// Prints a fingerprint of each test scene's buffers, for comparing builds and machines. Fails if
// the instruction set or the number of threads changes one, or if a scene shows nothing new.
#include <cinttypes>
#include <cstdio>
#include <future>
#include <set>
#include <span>

#include "rastrum/threads.h"
#include "scenes.h"

namespace rastrum {
namespace {

// FNV-1a, over the buffers at 1, 4 and 8 samples.
uint64_t Fingerprint(std::span<const Draw> draws, FrameSettings settings) {
  uint64_t hash = 0xCBF29CE484222325;
  const auto add = [&hash](const auto& grid) {
    for (const std::byte byte : std::as_bytes(grid.values())) {
      hash = (hash ^ static_cast<uint64_t>(byte)) * 0x100000001B3;
    }
  };
  Framebuffer target{{kSceneWidth, kSceneHeight},
                     {kSceneWidth, kSceneHeight},
                     {kSceneWidth, kSceneHeight},
                     {kSceneWidth, kSceneHeight}};
  for (const int samples : {1, 4, 8}) {
    settings.samples = samples;
    DrawFrame(draws, target, settings);
    add(target.color);
    add(target.depth);
    add(target.instance);
    add(target.primitive);
  }
  return hash;
}

// Draws the scene from two threads at once, which race to build its clusters.
bool IsRepeatable(const TestScene& scene, uint64_t expected, Isa isa, int threads) {
  FrameSettings settings = scene.settings;
  settings.isa = isa;
  const ThreadLimit limit(threads);
  const std::vector<Draw> draws = scene.draws();
  if (threads != 2) return Fingerprint(draws, settings) == expected;
  auto other = std::async(std::launch::async, Fingerprint, draws, settings);
  return Fingerprint(draws, settings) == expected && other.get() == expected;
}

int CountFailures() {
  int failures = 0;
  std::set<uint64_t> seen;
  for (const TestScene& scene : TestScenes()) {
    const uint64_t expected = Fingerprint(scene.draws(), scene.settings);
    std::printf("%016" PRIx64 " %s\n", expected, scene.name.c_str());
    if (!seen.insert(expected).second) {
      std::fprintf(stderr, "%s looks like an earlier scene\n", scene.name.c_str());
      ++failures;
    }
    for (const Isa isa : SupportedIsas()) {
      for (const int threads : {1, 2, 7}) {
        if (IsRepeatable(scene, expected, isa, threads)) continue;
        std::fprintf(stderr, "%s differs with %s on %d threads\n", scene.name.c_str(),
                     IsaName(isa).data(), threads);
        ++failures;
      }
    }
  }
  return failures;
}

}  // namespace
}  // namespace rastrum

int main() { return rastrum::CountFailures() == 0 ? 0 : 1; }
