#pragma once

namespace rastrum {

inline constexpr int kMaxThreads = 256;

// How many threads work started by the calling thread uses: loading, drawing and encoding alike.
// Unless a ThreadLimit says otherwise, it is the number of CPUs that the process may run on,
// or its container's quota if that is less.
int ThreadCount();

// Sets ThreadCount() for the calling thread while it lives. The count never changes a result.
class ThreadLimit {
 public:
  // 0 keeps the current count. Throws unless `threads` is from 0 to kMaxThreads.
  explicit ThreadLimit(int threads);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;

 private:
  int previous_;
};

}  // namespace rastrum
