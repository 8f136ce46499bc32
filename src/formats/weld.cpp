#include "formats/weld.h"

#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <memory>

#include "formats/large_arrays.h"

namespace rastrum {
namespace {

const auto kSeed =
    static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());

// A block's table and positions stay in the cache, and its corners can be numbered in 16 bits.
constexpr size_t kBlockTriangles = 4096;
constexpr int kBlockTableBits = 15;

struct BlockScratch {
  std::array<glm::vec3, 3 * kBlockTriangles> positions;
  std::array<uint16_t, size_t{1} << kBlockTableBits> table;  // a number plus one, or 0
};

// Numbers the distinct positions in `corners`, moves them to the front, and returns their count.
size_t WeldBlock(BlockScratch& scratch, std::span<uint32_t> corners) {
  scratch.table.fill(0);
  uint16_t distinct = 0;
  for (size_t corner = 0; corner < corners.size(); ++corner) {
    const glm::vec3 position = scratch.positions[corner];
    size_t slot = HashPosition(position) >> (64 - kBlockTableBits);
    while (scratch.table[slot] != 0 && scratch.positions[scratch.table[slot] - 1] != position) {
      slot = (slot + 1) % scratch.table.size();
    }
    if (scratch.table[slot] == 0) {
      scratch.positions[distinct] = position;
      scratch.table[slot] = ++distinct;
    }
    corners[corner] = scratch.table[slot] - 1;
  }
  return distinct;
}

}  // namespace

uint64_t HashPosition(const glm::vec3& position) {
  // Adding zero turns -0 into 0.
  const auto bits = [](float value) -> uint64_t { return std::bit_cast<uint32_t>(value + 0.F); };
  const auto fold = [](uint64_t a, uint64_t b) {
    const auto product = static_cast<__uint128_t>(a) * b;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  };
  constexpr uint64_t kGolden = 0x9E3779B97F4A7C15;
  return fold((bits(position.x) << 32 | bits(position.y)) ^ (kSeed * kGolden),
              bits(position.z) ^ kGolden) *
         kGolden;
}

BulkVector<uint32_t> FindFirstEqual(std::span<const glm::vec3> positions) {
  // Each slot ends up with the lowest index of one position, in whatever order threads arrive.
  const size_t slots = std::min<size_t>(2 * positions.size() + 1, kNoIndex);
  BulkVector<uint32_t> table(slots);
  ParallelForEach(slots, [&](size_t slot) { table[slot] = kNoIndex; });
  const auto insert = [&](uint32_t index, size_t slot) {
    while (true) {
      std::atomic_ref<uint32_t> entry(table[slot]);
      uint32_t held = entry.load(std::memory_order_relaxed);
      if (held != kNoIndex && positions[held] != positions[index]) {
        slot = slot + 1 == slots ? 0 : slot + 1;
      } else if (held < index || entry.compare_exchange_weak(held, index)) {
        return static_cast<uint32_t>(slot);
      }
    }
  };

  BulkVector<uint32_t> first(positions.size());
  ParallelForRanges(positions.size(), kLoopGrain / 2, [&](size_t begin, size_t end) {
    constexpr size_t kLookAhead = 16;
    for (size_t index = begin; index < end; ++index) {
      first[index] = static_cast<uint32_t>((HashPosition(positions[index]) >> 32) * slots >> 32);
    }
    for (size_t index = begin; index < end; ++index) {
      __builtin_prefetch(&table[first[std::min(index + kLookAhead, end - 1)]], 1);
      first[index] = insert(static_cast<uint32_t>(index), first[index]);
    }
  });
  ParallelForEach(first.size(), [&](size_t index) { first[index] = table[first[index]]; });
  return first;
}

void WeldTriangles(size_t triangles, const ReadTriangles& read, RawMesh& mesh) {
  ResizeLarge(mesh.corners, 3 * triangles);
  const size_t blocks = (triangles + kBlockTriangles - 1) / kBlockTriangles;
  const auto corners_of = [&](size_t block) {
    const size_t first = block * kBlockTriangles;
    return std::span(mesh.corners)
        .subspan(3 * first, 3 * std::min(kBlockTriangles, triangles - first));
  };

  // Most equal corners are close together in a file, so weld within blocks first.
  std::vector<std::vector<glm::vec3>> block_positions(blocks);
  std::vector<std::unique_ptr<BlockScratch>> scratches(ThreadCount());
  ParallelFor(blocks, [&](size_t block, int worker) {
    std::unique_ptr<BlockScratch>& scratch = scratches[worker];
    if (!scratch) scratch = std::make_unique_for_overwrite<BlockScratch>();
    const std::span<uint32_t> corners = corners_of(block);
    glm::vec3* positions = scratch->positions.data();
    read(block * kBlockTriangles, {positions, corners.size()});
    block_positions[block].assign(positions, positions + WeldBlock(*scratch, corners));
  });
  std::vector<size_t> starts = {0};
  for (const auto& positions : block_positions) starts.push_back(starts.back() + positions.size());
  mesh.positions = Concatenate(
      block_positions, [](auto& positions) -> auto& { return positions; });

  // Then weld what is left of all blocks.
  BulkVector<uint32_t> number = FindFirstEqual(mesh.positions);
  uint32_t distinct = 0;
  for (size_t index = 0; index < number.size(); ++index) {
    mesh.positions[distinct] = mesh.positions[index];
    number[index] = number[index] == index ? distinct++ : number[number[index]];
  }
  mesh.positions.resize(distinct);
  if (distinct < mesh.positions.capacity() / 2) mesh.positions.shrink_to_fit();
  ParallelFor(blocks, [&](size_t block, int /*worker*/) {
    for (uint32_t& corner : corners_of(block)) corner = number[starts[block] + corner];
  });
  mesh.welded = true;
}

}  // namespace rastrum
