#include "core/parallel.h"

#include <hwy/cache_control.h>
#include <pthread.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "core/cpu_count.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

thread_local int thread_limit = 0;
thread_local PoolStopwatch* stopwatch = nullptr;

class Job {
 public:
  Job(size_t count, const std::function<void(size_t, int)>& task) : count_(count), task_(task) {}

  void Work(int worker) {
    const DefaultFloatEnvironment environment;
    for (size_t index = next_++; index < count_; index = next_++) {
      try {
        task_(index, worker);
      } catch (...) {
        Fail(index);
      }
    }
  }

  void RethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void Fail(size_t index) {
    next_ = count_;
    const std::lock_guard lock(mutex_);
    if (failure_ && failed_index_ < index) return;
    failure_ = std::current_exception();
    failed_index_ = index;
  }

  const size_t count_;
  const std::function<void(size_t, int)>& task_;
  std::mutex mutex_;
  std::exception_ptr failure_;
  size_t failed_index_ = 0;
  alignas(64) std::atomic<size_t> next_ = 0;
};

// The indices that are left of one thread's range.
class alignas(64) Share {
 public:
  void Set(size_t begin, size_t end) {
    left_ = {static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
  }

  std::optional<size_t> Take(bool from_front) {
    for (Range left = left_; left.begin < left.end;) {
      const Range rest =
          from_front ? Range{left.begin + 1, left.end} : Range{left.begin, left.end - 1};
      if (left_.compare_exchange_weak(left, rest)) return from_front ? left.begin : rest.end;
    }
    return std::nullopt;
  }

 private:
  struct alignas(8) Range {
    uint32_t begin, end;
  };
  std::atomic<Range> left_{};
};

// Waking a sleeping thread takes longer than a small frame, so waiting starts with a short spin.
template <class Condition>
bool SpinUntil(const Condition& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    hwy::Pause();
  }
  return true;
}

// The caller is always worker 0. Helpers take seats while the job is open, so a job never waits
// for a thread that has not started on it.
class Pool {
 public:
  // Returns false if the pool is busy.
  bool TryRun(Job& job, int helpers) {
    if (busy_.exchange(true)) return false;
    Grow(helpers);
    job_ = &job;
    free_seats_ = helpers;
    Wake(sleeping_helpers_, seats_opened_);

    const auto start = std::chrono::steady_clock::now();
    job.Work(0);

    const int seated = helpers - free_seats_.exchange(0);
    Wait(sleeping_callers_, helper_finished_, [&] { return finished_ == seated; });
    if (stopwatch != nullptr) stopwatch->elapsed += std::chrono::steady_clock::now() - start;
    finished_ = 0;
    busy_ = false;
    return true;
  }

 private:
  void Grow(int helpers) {
    try {
      for (; helpers_ < helpers; ++helpers_) std::thread([this] { Help(); }).detach();
    } catch (const std::system_error&) {
      // The system allows no more threads; those we have do the work.
      return;
    }
  }

  [[noreturn]] void Help() {
    while (true) {
      Wait(sleeping_helpers_, seats_opened_, [&] { return free_seats_ > 0; });
      int seat = free_seats_;
      if (seat == 0 || !free_seats_.compare_exchange_strong(seat, seat - 1)) continue;
      job_->Work(seat);
      ++finished_;
      Wake(sleeping_callers_, helper_finished_);
    }
  }

  template <class Condition>
  void Wait(std::atomic<int>& sleepers, std::condition_variable& signal, const Condition& done) {
    if (SpinUntil(done)) return;
    std::unique_lock lock(mutex_);
    ++sleepers;
    signal.wait(lock, done);
    --sleepers;
  }

  void Wake(const std::atomic<int>& sleepers, std::condition_variable& signal) {
    if (sleepers == 0) return;
    { const std::lock_guard lock(mutex_); }
    signal.notify_all();
  }

  std::atomic<bool> busy_ = false;
  int helpers_ = 0;
  Job* job_ = nullptr;
  std::atomic<int> free_seats_ = 0;
  std::atomic<int> finished_ = 0;

  std::mutex mutex_;
  std::condition_variable seats_opened_;
  std::condition_variable helper_finished_;
  std::atomic<int> sleeping_helpers_ = 0;
  std::atomic<int> sleeping_callers_ = 0;
};

// Never destroyed: its threads sleep until the process ends. A forked child has none of them, and
// starts again with a new pool.
Pool& ThePool() {
  static Pool* pool = [] {
    pthread_atfork(nullptr, nullptr, [] { new (&ThePool()) Pool; });
    return new Pool;
  }();
  return *pool;
}

}  // namespace

int ThreadCount() {
  static const int kDefault = AvailableCpus();
  return thread_limit > 0 ? thread_limit : kDefault;
}

ThreadLimit::ThreadLimit(int threads) : previous_(thread_limit) {
  if (threads < 0 || threads > kMaxThreads) {
    throw Error("the number of threads must be from 1 to " + std::to_string(kMaxThreads) +
                ", or 0 for the default");
  }
  if (threads > 0) thread_limit = threads;
}

ThreadLimit::~ThreadLimit() { thread_limit = previous_; }

PoolStopwatch::PoolStopwatch() { stopwatch = this; }
PoolStopwatch::~PoolStopwatch() { stopwatch = nullptr; }

void ParallelFor(size_t count, const std::function<void(size_t, int)>& task) {
  Job job(count, task);
  const int helpers = static_cast<int>(std::min<size_t>(count, ThreadCount())) - 1;
  if (helpers <= 0 || !ThePool().TryRun(job, helpers)) job.Work(0);
  job.RethrowFailure();
}

void ParallelForNeighbors(size_t count, const std::function<void(size_t, int)>& task) {
  std::vector<Share> shares(std::min<size_t>(count, ThreadCount()));
  for (size_t i = 0; i < shares.size(); ++i) {
    shares[i].Set(count * i / shares.size(), count * (i + 1) / shares.size());
  }
  ParallelFor(shares.size(), [&](size_t /*turn*/, int worker) {
    for (size_t step = 0; step < shares.size(); ++step) {
      Share& share = shares[(worker + step) % shares.size()];
      while (const std::optional<size_t> index = share.Take(step == 0)) task(*index, worker);
    }
  });
}

}  // namespace rastrum
