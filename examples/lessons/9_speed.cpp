// Lesson 9: the same pixels, faster. The steps themselves are in fillers.cpp.
#include "fillers.h"

bool AllStepsAgree(const Scatter& scatter) {
  const std::vector<Step> steps = StepsFor(scatter);
  rastrum::Framebuffer first = MakeTarget(scatter.image_size);
  steps.front().draw(first);
  bool agree = !SamePicture(first, MakeTarget(scatter.image_size));
  for (size_t i = 1; i < steps.size(); ++i) {
    rastrum::Framebuffer target = MakeTarget(scatter.image_size);
    steps[i].draw(target);
    agree &= SamePicture(first, target);
  }
  return agree;
}

// Colours each pixel by the work that `way` does there.
template <class Way>
Figure ShowWork(const Setup& t, int size, Way way) {
  Image image(size, size);
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const Block work = way(x, y);
      const Rgba8 tested = Inside(t.At(x, y)) ? kSky : kAmber;
      image(x, y) = work == Block::kMissed ? kPaper : work == Block::kWhole ? kMint : tested;
    }
  }
  const auto corner = [&](int i) { return glm::vec2(t.triangle.corners[i]) / 256.F; };
  return Figure(image, 4).Outline({corner(0), corner(1), corner(2)});
}

int main() {
  Check(AllStepsAgree({.image_size = 128, .count = 40, .reach = 90}),
        "all steps draw the same large triangles");
  Check(AllStepsAgree({.image_size = 64, .count = 500, .reach = 6}), "and the same small ones");
  Check(AllStepsAgree({.image_size = 64, .count = 300, .reach = 9, .grid = 128}),
        "and the same where edges run through pixel centres");

  constexpr int kSize = 48;
  const Setup t({{{{5500, 1100}, {11200, 11000}, {1100, 8800}}}, glm::mat3(1), 1}, kSize);
  const auto every_pixel = [](int, int) { return Block::kCrossed; };
  const auto box = [&](int x, int y) {
    const glm::ivec2 pixel(x, y);
    return glm::clamp(pixel, t.low, t.high) == pixel ? Block::kCrossed : Block::kMissed;
  };
  const auto spans = [&](int x, int y) {
    return Inside(t.At(x, y)) ? Block::kWhole : Block::kMissed;
  };
  const auto blocks = [&](int x, int y) {
    return box(x, y) == Block::kMissed ? Block::kMissed
                                       : t.Classify(t.At(x & -kBlockSide, y & -kBlockSide));
  };
  return Finish("9_speed", {ShowWork(t, kSize, every_pixel), ShowWork(t, kSize, box),
                            ShowWork(t, kSize, spans), ShowWork(t, kSize, blocks)});
}
