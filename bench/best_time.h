#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

// The shortest of the runs that it has timed.
struct BestTime {
  template <class Work>
  void Run(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    milliseconds = std::min(milliseconds, taken.count());
  }

  double milliseconds = std::numeric_limits<double>::infinity();
};
