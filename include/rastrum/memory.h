#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace rastrum {

// Aligned to a cache line. Large blocks ask for huge pages, which makes first use cheaper.
void* AllocateBulk(size_t bytes);
void FreeBulk(void* memory) noexcept;

template <class T>
struct BulkAllocator {
  // NOLINTBEGIN(readability-identifier-naming): the standard library names these.
  using value_type = T;
  T* allocate(size_t count) { return static_cast<T*>(AllocateBulk(count * sizeof(T))); }
  void deallocate(T* memory, size_t /*count*/) noexcept { FreeBulk(memory); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  // NOLINTEND(readability-identifier-naming)

  BulkAllocator() = default;
  template <class U>
  explicit BulkAllocator(const BulkAllocator<U>& /*other*/) {}
  bool operator==(const BulkAllocator&) const = default;
};

// A vector for large arrays of plain values. resize(n) leaves the new elements uninitialised.
template <class T>
using BulkVector = std::vector<T, BulkAllocator<T>>;

}  // namespace rastrum
