#pragma once

namespace rastrum::cli {

// While one exists, Ctrl-C and its like wait for Check(), so that unfinished files are removed.
// The program then ends by that signal. A second signal ends it at once.
class DeferredInterruption {
 public:
  DeferredInterruption();
  ~DeferredInterruption();
  DeferredInterruption(const DeferredInterruption&) = delete;
  DeferredInterruption& operator=(const DeferredInterruption&) = delete;

  // Throws if a signal has come.
  static void Check();
};

}  // namespace rastrum::cli
