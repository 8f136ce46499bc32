// Times the steps of lesson 9, and prints its table. Fails if they draw different pictures.
#include <cmath>
#include <cstdio>

#include "best_time.h"
#include "fillers.h"
#include "rastrum/threads.h"

namespace {

constexpr int kRounds = 15;

struct Column {
  Scatter scatter;
  int rounds_of_first_step;  // testing every pixel takes seconds, or minutes
  std::vector<Step> steps = StepsFor(scatter);
  std::vector<BestTime> times = std::vector<BestTime>(steps.size());
};

bool Measure(Column& column) {
  rastrum::Framebuffer expected = MakeTarget(column.scatter.image_size);
  rastrum::Framebuffer target = expected;
  column.steps.back().draw(expected);
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = round < column.rounds_of_first_step ? 0 : 1; i < column.steps.size(); ++i) {
      // The second frame finds the caches warm and the threads awake.
      for (int frame = 0; frame < (i == 0 ? 1 : 2); ++frame) {
        column.times[i].Run([&] { column.steps[i].draw(target); });
      }
      if (SamePicture(target, expected)) continue;
      std::fprintf(stderr, "\"%s\" draws another picture\n", column.steps[i].name.c_str());
      return false;
    }
  }
  return true;
}

}  // namespace

int main() {
  Column large{{.image_size = 1024, .count = 1000, .reach = 256}, 3};
  Column small{{.image_size = 1024, .count = 100000, .reach = 16}, 0};
  if (!Measure(large) || !Measure(small)) return 1;

  std::printf("%s, %d threads\n\n", rastrum::IsaName(rastrum::SupportedIsas().back()).data(),
              rastrum::ThreadCount());
  std::printf("| step | 1,000 large, ms | 100,000 small, ms |\n|---|--:|--:|\n");
  for (size_t i = 0; i < large.steps.size(); ++i) {
    std::printf("| %s |", large.steps[i].name.c_str());
    for (const Column* column : {&large, &small}) {
      const double time = column->times[i].milliseconds;
      std::isinf(time) ? std::printf(" not run |") : std::printf(" %.1f |", time);
    }
    std::printf("\n");
  }
}
