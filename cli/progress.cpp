#include "progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <utility>

namespace rastrum::cli {

void ProgressBar::Show(size_t done, size_t total) {
  constexpr size_t kWidth = 30;
  const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
  if (seconds < next_seconds_ || done == total || isatty(STDERR_FILENO) == 0) return;
  next_seconds_ = seconds + 0.1;
  const double seconds_left =
      seconds * static_cast<double>(total - done) / static_cast<double>(done);
  fmt::print(stderr, "\r[{:<{}}] {}/{} {}, {:.0f} s left\x1b[K",
             std::string(kWidth * done / total, '#'), kWidth, done, total, unit_, seconds_left);
  std::fflush(stderr);
  is_shown_ = true;
}

void ProgressBar::Erase() {
  if (!std::exchange(is_shown_, false)) return;
  std::fputs("\r\x1b[K", stderr);
  std::fflush(stderr);
}

}  // namespace rastrum::cli
