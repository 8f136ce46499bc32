#include "pipeline/stage_meter.h"

#include <utility>

namespace rastrum {
namespace {

thread_local StageMeter* meter_of_thread = nullptr;

}  // namespace

StageMeter::StageMeter() { meter_of_thread = this; }
StageMeter::~StageMeter() { meter_of_thread = nullptr; }

StageMeter* StageMeter::OfThisThread() { return meter_of_thread; }

Stage StageMeter::SwitchTo(Stage stage) {
  const auto now = std::chrono::steady_clock::now();
  seconds_[static_cast<size_t>(running_)] +=
      std::chrono::duration<double>(now - std::exchange(since_, now)).count();
  return std::exchange(running_, stage);
}

void StageMeter::CountShaded(int32_t order) {
  const auto index = static_cast<size_t>(order);
  if (index >= shaded_.size()) shaded_.resize(index + 1);
  if (!shaded_[index]) ++shaded_count_;
  shaded_[index] = true;
}

}  // namespace rastrum
