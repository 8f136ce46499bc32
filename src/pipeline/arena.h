#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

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
    if (open_chunks_ == chunks_.size()) chunks_.emplace_back();
    BulkVector<std::byte>& chunk = chunks_[open_chunks_++];
    if (chunk.size() < bytes) {
      chunk =
          BulkVector<std::byte>(std::max(bytes, size_t{open_chunks_ == 1 ? 256U : 2048U} << 10));
    }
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
