// One pass over the triangles adds up the normals, weighted as in normals.cpp, and a second checks
// them. Whatever floats cannot settle, such as a triangle without area, fails the check.
#include "formats/smooth_normals.h"

#include <array>
#include <atomic>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/portable_math.h"
#include "formats/large_arrays.h"
#include "formats/normals.h"

namespace rastrum {
namespace {

constexpr size_t kBatch = 64;
constexpr float kLeastLength = 1e-15F;  // whose square is far from underflow

// In a shuffled mesh, every vertex is a wait for memory unless it is asked for early.
template <class... Arrays>
[[gnu::always_inline]] inline void PrefetchAhead(const uint32_t* triangle, const uint32_t* end,
                                                 const Arrays*... arrays) {
  constexpr ptrdiff_t kAhead = 48;
  if (end - triangle < kAhead + 3) return;
  for (const int corner : {0, 1, 2}) (__builtin_prefetch(arrays + triangle[kAhead + corner]), ...);
}

// Triangles side by side, so that the compiler can work on several at once.
class Batch {
 public:
  using Lanes = std::array<float, kBatch>;

  explicit Batch(const MeshData& mesh) : positions_(mesh.positions.data()) {}

  size_t size() const { return size_; }
  void Clear() { size_ = 0; }
  void Add(const uint32_t* corners) {
    const glm::vec3 a = positions_[corners[0]];
    const glm::vec3 b = positions_[corners[1]];
    const glm::vec3 c = positions_[corners[2]];
    for (int axis = 0; axis < 3; ++axis) {
      to_second_[axis][size_] = b[axis] - a[axis];
      to_third_[axis][size_] = c[axis] - a[axis];
    }
    corners_[size_++] = corners;
  }

  void Measure() {
    for (size_t i = 0; i < size_; ++i) {
      const glm::vec3 u(to_second_[0][i], to_second_[1][i], to_second_[2][i]);
      const glm::vec3 v(to_third_[0][i], to_third_[1][i], to_third_[2][i]);
      const glm::vec3 normal = glm::cross(u, v);
      const float area = std::sqrt(glm::dot(normal, normal));
      const auto angle = [area](float along) { return 1 - along / (area + std::abs(along)); };
      for (int axis = 0; axis < 3; ++axis) normals_[axis][i] = normal[axis];
      angles_[0][i] = angle(glm::dot(u, v));
      angles_[1][i] = angle(glm::dot(u, u - v));
      angles_[2][i] = angle(glm::dot(v, v - u));
    }
  }

  const uint32_t* Corners(size_t i) const { return corners_[i]; }
  glm::vec3 Normal(size_t i) const { return {normals_[0][i], normals_[1][i], normals_[2][i]}; }
  float Angle(size_t i, int corner) const { return angles_[corner][i]; }

 private:
  const glm::vec3* positions_;
  size_t size_ = 0;
  std::array<const uint32_t*, kBatch> corners_{};
  std::array<Lanes, 3> to_second_{};
  std::array<Lanes, 3> to_third_{};
  std::array<Lanes, 3> normals_{};
  std::array<Lanes, 3> angles_{};
};

// Calls task(first, count) for shares of the vertices. Each looks through all the triangles, so its
// sums are in their order however many shares there are.
template <class Task>
void ForEachShare(size_t vertices, const Task& task) {
  constexpr int kMostShares = 16;
  const size_t share = std::max<size_t>(vertices / std::min(ThreadCount(), kMostShares) + 1, 2048);
  ParallelForRanges(vertices, share, [&](size_t begin, size_t end) {
    task(static_cast<uint32_t>(begin), static_cast<uint32_t>(end - begin));
  });
}

void SumNormals(MeshData& mesh, std::span<const uint32_t> indices, uint32_t first, uint32_t count,
                uint32_t* left) {
  glm::vec3* sums = mesh.normals.data();
  const auto owns = [=](uint32_t vertex) { return vertex - first < count; };
  Batch batch(mesh);
  const uint32_t* next = indices.data();
  for (const uint32_t* end = next + indices.size() / 3 * 3; next != end; batch.Clear()) {
    for (; next != end && batch.size() < kBatch; next += 3) {
      PrefetchAhead(next, end, mesh.positions.data(), sums);
      if (owns(next[0]) || owns(next[1]) || owns(next[2])) batch.Add(next);
    }
    batch.Measure();
    for (size_t i = 0; i < batch.size(); ++i) {
      const glm::vec3 normal = batch.Normal(i);
      for (int corner = 0; corner < 3; ++corner) {
        const uint32_t vertex = batch.Corners(i)[corner];
        if (owns(vertex)) sums[vertex] += normal * batch.Angle(i, corner);
      }
    }
  }

  for (uint32_t vertex = first; vertex < first + count; ++vertex) {
    const float length = std::sqrt(glm::dot(sums[vertex], sums[vertex]));
    sums[vertex] /= length;
    left[vertex] = length > kLeastLength ? 0 : 1;
  }
}

void FindCreases(const MeshData& mesh, std::span<const uint32_t> indices,
                 BulkVector<uint32_t>& left) {
  const auto least_cosine = static_cast<float>(portable::CosDegrees(kCreaseDegrees / 2));
  ParallelForRanges(indices.size() / 3, kLoopGrain, [&](size_t begin, size_t end) {
    const glm::vec3* positions = mesh.positions.data();
    const glm::vec3* normals = mesh.normals.data();
    for (const uint32_t* v = &indices[3 * begin]; v != indices.data() + 3 * end; v += 3) {
      PrefetchAhead(v, indices.data() + 3 * end, positions, normals);
      const glm::vec3 normal =
          glm::cross(positions[v[1]] - positions[v[0]], positions[v[2]] - positions[v[0]]);
      const float least = least_cosine * std::sqrt(glm::dot(normal, normal));
      for (int corner = 0; corner < 3; ++corner) {
        if (least > kLeastLength && glm::dot(normal, normals[v[corner]]) > least) continue;
        std::atomic_ref(left[v[corner]]).store(1, std::memory_order_relaxed);
      }
    }
  });
}

}  // namespace

BulkVector<uint32_t> FindOpenVertices(const MeshData& mesh) {
  // Around a closed vertex, each edge that leaves cancels one that arrives.
  BulkVector<uint32_t> gaps(mesh.positions.size());
  ForEachShare(gaps.size(), [&](uint32_t first, uint32_t count) {
    uint32_t* own = &gaps[first];
    std::fill_n(own, count, 0);
    uint32_t ignored = 0;
    const auto add = [=, others = &ignored](uint32_t vertex, uint32_t after, uint32_t before) {
      const auto mark = [](uint32_t other) { return other * (other * 0x9E3779B8 + 1); };
      (vertex - first < count ? own[vertex - first] : *others) += mark(after) - mark(before);
    };
    const std::span<const uint32_t> indices = mesh.indices;
    for (size_t corner = 0; corner + 2 < indices.size(); corner += 3) {
      PrefetchAhead(&indices[corner], indices.data() + indices.size(), gaps.data());
      const uint32_t a = indices[corner];
      const uint32_t b = indices[corner + 1];
      const uint32_t c = indices[corner + 2];
      add(a, b, c);
      add(b, c, a);
      add(c, a, b);
    }
  });
  return gaps;
}

BulkVector<uint32_t> MakeSmoothNormals(MeshData& mesh, std::span<const uint32_t> first_equal) {
  const std::vector<uint32_t> joined =
      Tabulate(first_equal.empty() ? 0 : mesh.indices.size(),
               [&](size_t corner) { return first_equal[mesh.indices[corner]]; });
  const std::span<const uint32_t> indices = joined.empty() ? mesh.indices : joined;

  BulkVector<uint32_t> left(mesh.positions.size());
  ForEachShare(left.size(), [&](uint32_t first, uint32_t count) {
    SumNormals(mesh, indices, first, count, left.data());
  });
  FindCreases(mesh, indices, left);
  ParallelForEach(left.size(), [&](size_t vertex) {
    if (left[vertex] != 0) mesh.normals[vertex] = glm::vec3(0);
  });
  ParallelForEach(first_equal.size(), [&](size_t vertex) {
    if (first_equal[vertex] == vertex) return;
    left[vertex] = left[first_equal[vertex]];
    mesh.normals[vertex] = mesh.normals[first_equal[vertex]];
  });
  return left;
}

}  // namespace rastrum
