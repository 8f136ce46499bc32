// The one way in which Rastrum uses threads.
#pragma once

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <cstddef>
#include <functional>

#include "rastrum/threads.h"

namespace rastrum {

// A host program may have switched on flush-to-zero or another rounding mode.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

 private:
  std::fenv_t saved_{};
};

// Calls task(index, worker) for every index below `count`, on up to ThreadCount() threads, and
// returns when all have. `worker` is below ThreadCount(), and no two running tasks share it.
//
// Tasks run in the default floating-point environment. If some throw, later indices are skipped
// and the exception of the lowest index is rethrown. A call from inside a task, or while another
// thread's call has the pool, runs on the calling thread. The pool is remade after fork().
void ParallelFor(size_t count, const std::function<void(size_t index, int worker)>& task);

// As ParallelFor, for tasks whose neighbours use the same memory. Each thread works through a range
// of its own, the same from call to call, and then helps with the far ends of the others. Tasks
// run in no order, so if several throw, any one exception is rethrown. `count` is below 2^32.
void ParallelForNeighbors(size_t count, const std::function<void(size_t index, int worker)>& task);

// While it lives, adds up the time for which this thread's loops have the pool. The rest is serial.
class PoolStopwatch {
 public:
  PoolStopwatch();
  ~PoolStopwatch();
  PoolStopwatch(const PoolStopwatch&) = delete;
  PoolStopwatch& operator=(const PoolStopwatch&) = delete;

  std::chrono::steady_clock::duration elapsed{};
};

// Calls task(begin, end) for consecutive ranges of `grain` indices. The ranges do not depend on
// the number of threads.
template <class Task>
void ParallelForRanges(size_t count, size_t grain, const Task& task) {
  ParallelFor((count + grain - 1) / grain, [&](size_t range, int /*worker*/) {
    task(range * grain, std::min(count, (range + 1) * grain));
  });
}

}  // namespace rastrum
