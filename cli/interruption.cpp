#include "interruption.h"

#include <atomic>
#include <csignal>

#include "rastrum/error.h"

namespace rastrum::cli {
namespace {

std::atomic<int> pending_signal = 0;

// A signal that is ignored, as under nohup, stays so.
void HandleWith(void (*handler)(int)) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, handler) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

}  // namespace

DeferredInterruption::DeferredInterruption() {
  HandleWith([](int number) {
    pending_signal = number;
    std::signal(number, SIG_DFL);
  });
}

DeferredInterruption::~DeferredInterruption() {
  HandleWith(SIG_DFL);
  if (pending_signal != 0) std::raise(pending_signal);
}

void DeferredInterruption::Check() {
  if (pending_signal != 0) throw Error("interrupted");
}

}  // namespace rastrum::cli
