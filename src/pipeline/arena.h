#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/pages.h"
#include "rastrum/memory.h"

namespace rastrum {

// Hands out uninitialised memory that is all given back at once. It keeps its chunks, because
// touching fresh pages would cost more than a small frame.
class Arena {
 public:
  template <class T>
  T* Allocate(size_t count = 1) {
    const size_t bytes = (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    if (bytes > free_) OpenChunk(bytes);
    std::byte* memory = next_;
    next_ += bytes;
    free_ -= bytes;
    used_ += bytes;
    return reinterpret_cast<T*>(memory);
  }

  void Reset() {
    open_chunks_ = 0;
    free_ = 0;
    used_ = 0;
  }

  size_t used_bytes() const { return used_; }

 private:
  static constexpr size_t kAlignment = 64;

  void OpenChunk(size_t bytes) {
    // A huge page is cleared whole when it is first touched, so only a large arena takes them.
    constexpr size_t kSmallChunks = 8;
    const size_t usual_bytes = open_chunks_ < kSmallChunks ? kHugePageBytes / 4 : kHugePageBytes;
    if (open_chunks_ == chunks_.size()) chunks_.emplace_back();
    BulkVector<std::byte>& chunk = chunks_[open_chunks_++];
    if (chunk.size() < bytes) chunk = BulkVector<std::byte>(std::max(bytes, usual_bytes));
    next_ = chunk.data();
    free_ = chunk.size();
  }

  std::vector<BulkVector<std::byte>> chunks_;
  size_t open_chunks_ = 0;
  std::byte* next_ = nullptr;
  size_t free_ = 0;
  size_t used_ = 0;
};

}  // namespace rastrum
