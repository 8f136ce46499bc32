#pragma once

#include <chrono>
#include <cstddef>

namespace rastrum::cli {

// Shows how far the work is on standard error, if that is a terminal and the work takes a while.
class ProgressBar {
 public:
  explicit ProgressBar(const char* unit = "frames") : unit_(unit) {}
  ~ProgressBar() { Erase(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void Show(size_t done, size_t total);
  // Makes room for a message.
  void Erase();

 private:
  using Clock = std::chrono::steady_clock;
  const char* unit_;
  Clock::time_point start_ = Clock::now();
  double next_seconds_ = 0.3;
  bool is_shown_ = false;
};

}  // namespace rastrum::cli
