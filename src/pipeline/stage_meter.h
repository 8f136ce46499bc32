// Times the stages of real frames. Without a meter, a stage pays one predictable branch a batch.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "rastrum/threads.h"

namespace rastrum {

// kBin also gets what lies between the others: planning, and sorting each tile's runs.
enum class Stage { kCull, kVertex, kClip, kAssemble, kBin, kRasterize, kShade, kResolve };
inline constexpr size_t kStageCount = 8;

// While it lives, the calling thread draws its frames alone, and they report here.
class StageMeter {
 public:
  StageMeter();
  ~StageMeter();
  StageMeter(const StageMeter&) = delete;
  StageMeter& operator=(const StageMeter&) = delete;

  static StageMeter* OfThisThread();

  // Charges the time since the last call to the stage that was running, and returns that stage.
  Stage SwitchTo(Stage stage);
  // `order` is the primitive's turn in the frame.
  void CountShaded(int32_t order);

  const std::array<double, kStageCount>& seconds() const { return seconds_; }
  uint64_t shaded_primitives() const { return shaded_count_; }

 private:
  const ThreadLimit one_thread_{1};
  Stage running_ = Stage::kBin;
  std::chrono::steady_clock::time_point since_ = std::chrono::steady_clock::now();
  std::array<double, kStageCount> seconds_{};
  std::vector<bool> shaded_;
  uint64_t shaded_count_ = 0;
};

// Charges its scope to a stage, except for the scopes within it.
class StageScope {
 public:
  StageScope(StageMeter* meter, Stage stage) : meter_(meter) {
    if (meter_ != nullptr) [[unlikely]] {
      outer_ = meter_->SwitchTo(stage);
    }
  }
  ~StageScope() {
    if (meter_ != nullptr) [[unlikely]] {
      meter_->SwitchTo(outer_);
    }
  }
  StageScope(const StageScope&) = delete;
  StageScope& operator=(const StageScope&) = delete;

 private:
  StageMeter* const meter_;
  Stage outer_ = Stage::kBin;
};

}  // namespace rastrum
