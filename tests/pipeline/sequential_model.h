#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "helpers.h"

namespace rastrum {

// What DrawFrame() promises, one sample at a time: every primitive takes its turn. It knows
// triangles of one colour and depth, under PixelView(), with corners on sixteenths of a pixel.
class SequentialModel {
 public:
  SequentialModel(int width, int height, const FrameSettings& settings)
      : width_(width), height_(height), color_samples_(settings.samples) {
    // The standard patterns of Direct3D, then the centre, for depth and ids.
    if (settings.samples == 4) places_ = {{6, 2}, {14, 6}, {2, 10}, {10, 14}};
    if (settings.samples == 8) {
      places_ = {{9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}};
    }
    places_.emplace_back(8, 8);
    const Color clear = settings.clear.value_or(kTransparent);
    samples_.resize(places_.size() * width * height, {{glm::vec3(clear) * clear.a, clear.a}});
  }

  void Add(const Draw& draw) {
    if (draw.state.blend != Blend::kSorted) BlendSorted();
    const MeshData& data = draw.mesh.data();
    for (const glm::dmat4& to_world : draw.instances) {
      ++instance_;
      for (size_t i = 0; i < data.positions.size(); i += 3) {
        std::array<glm::ivec2, 3> corners{};
        for (size_t k = 0; k < 3; ++k) {
          const glm::vec3& p = data.positions[i + k];
          corners[k] = {16 * (to_world[0].x * p.x + to_world[3].x), 16 * (p.y + to_world[3].y)};
        }
        const int area = Side(corners[0], corners[1], corners[2].x, corners[2].y);
        const bool front = (area < 0) != (to_world[0].x < 0);
        if (area == 0 || draw.state.cull == (front ? Cull::kFront : Cull::kBack)) continue;
        if (area < 0) std::swap(corners[1], corners[2]);
        Fill(corners, {data.colors[i], data.positions[i].z, instance_, static_cast<int>(i / 3)},
             draw.state);
      }
    }
  }

  void Check(const Framebuffer& actual) {
    BlendSorted();
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        const Sample* samples = &samples_[(y * width_ + x) * places_.size()];
        const Sample& centre = samples[places_.size() - 1];
        ASSERT_EQ(actual.instance(x, y), centre.instance) << x << ", " << y;
        ASSERT_EQ(actual.primitive(x, y), centre.primitive) << x << ", " << y;
        ASSERT_EQ(actual.depth(x, y), centre.depth) << x << ", " << y;
        Color sum(0);
        for (int i = 0; i < color_samples_; ++i) sum += samples[i].color;
        const Color mean(glm::vec3(sum) / std::max(sum.a, 1e-9F), sum.a / color_samples_);
        ASSERT_LE(LevelsApart(actual.color(x, y), mean), 0.51) << x << ", " << y;
      }
    }
  }

 private:
  struct Sample {
    Color color;  // premultiplied once it is stored
    float depth = 0;
    int instance = 0;
    int primitive = -1;
  };

  static int Side(const glm::ivec2& a, const glm::ivec2& b, int x, int y) {
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
  }

  // The top-left rule is the same as moving the sample a hair to the right, and less down.
  static bool Inside(const glm::ivec2& a, const glm::ivec2& b, int x, int y) {
    const int side = Side(a, b, x, y);
    return side != 0 ? side > 0 : Side(a, b, x + 10000, y + 1) > 0;
  }

  static bool Passes(DepthTest test, float depth, float old) {
    switch (test) {
      case DepthTest::kNever:
        return false;
      case DepthTest::kCloser:
        return depth > old;
      case DepthTest::kEqual:
        return depth == old;
      case DepthTest::kCloserOrEqual:
        return depth >= old;
      case DepthTest::kFarther:
        return depth < old;
      case DepthTest::kNotEqual:
        return depth != old;
      case DepthTest::kFartherOrEqual:
        return depth <= old;
      case DepthTest::kAlways:
        break;
    }
    return true;
  }

  static void Write(const Sample& fragment, const DrawState& state, Sample& sample) {
    if (!Passes(state.depth_test, fragment.depth, sample.depth)) return;
    if (state.depth_write) sample.depth = fragment.depth;
    const Color opaque(fragment.color.r, fragment.color.g, fragment.color.b, 1);
    const float alpha = fragment.color.a;
    switch (state.blend) {
      case Blend::kOff:
        sample = {state.alpha_cutoff ? opaque : opaque * alpha, sample.depth, fragment.instance,
                  fragment.primitive};
        break;
      case Blend::kOver:
      case Blend::kSorted:
        sample.color = glm::mix(sample.color, opaque, alpha);
        break;
      case Blend::kAdd:
        sample.color = glm::min(sample.color + opaque * alpha, 1.F);
        break;
      case Blend::kMultiply:
        sample.color *= glm::mix(kWhite, opaque, alpha);
        break;
    }
  }

  void BlendSorted() {
    for (const auto& [depth, at] : std::exchange(unsorted_, {})) {
      Write(at.first,
            {.depth_test = DepthTest::kAlways, .depth_write = false, .blend = Blend::kOver},
            *at.second);
    }
  }

  void Fill(const std::array<glm::ivec2, 3>& corners, const Sample& fragment,
            const DrawState& state) {
    if (fragment.color.a < state.alpha_cutoff.value_or(0)) return;
    const auto& [a, b, c] = corners;
    const Rect cut = state.scissor.value_or(Rect{0, 0, width_, height_});
    const int x0 = std::max(std::min({a.x, b.x, c.x}) / 16, cut.x);
    const int y0 = std::max(std::min({a.y, b.y, c.y}) / 16, cut.y);
    const int x1 = std::min({std::max({a.x, b.x, c.x}) / 16 + 1, cut.x + cut.width, width_});
    const int y1 = std::min({std::max({a.y, b.y, c.y}) / 16 + 1, cut.y + cut.height, height_});
    for (size_t i = 0; i < places_.size(); ++i) {
      for (int y = y0, v = 16 * y0 + places_[i].y; y < y1; ++y, v += 16) {
        for (int x = x0, u = 16 * x0 + places_[i].x; x < x1; ++x, u += 16) {
          if (!Inside(a, b, u, v) || !Inside(b, c, u, v) || !Inside(c, a, u, v)) continue;
          Sample& sample = samples_[(y * width_ + x) * places_.size() + i];
          if (state.blend != Blend::kSorted) {
            Write(fragment, state, sample);
          } else if (Passes(state.depth_test, fragment.depth, sample.depth)) {
            unsorted_.emplace(fragment.depth, std::pair(fragment, &sample));
          }
        }
      }
    }
  }

  int width_, height_, color_samples_;
  std::vector<glm::ivec2> places_;  // in sixteenths of a pixel
  std::vector<Sample> samples_;
  std::multimap<float, std::pair<Sample, Sample*>> unsorted_;  // equal depths keep their order
  int instance_ = 0;
};

}  // namespace rastrum
