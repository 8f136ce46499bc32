// From a panorama to the tables of environment_state.h. Every rough level is a sum over the whole
// sphere, not over random samples, so a sun leaves no fireflies.
#include "rastrum/environment.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <map>
#include <utility>

#include "core/parallel.h"
#include "core/portable_math.h"
#include "shading/environment_state.h"

namespace rastrum {
namespace {

constexpr EnvironmentDetail kFine{
    {{256, 512}, {128, 128}, {64, 128}, {32, 64}, {32, 64}, {32, 64}}};
// Enough for surroundings with no small bright lights.
constexpr EnvironmentDetail kCoarse{{{64, 128}, {32, 64}, {32, 32}, {32, 32}, {16, 32}, {16, 32}}};
constexpr int kMainLightLevel = 2;

float Brightness(const glm::vec3& color) { return (color.r + color.g + color.b) / 3; }

// Returns whether the panorama is grey.
bool CleanUp(FloatImage& panorama) {
  constexpr float kBrightest = 1e12F;
  bool grey = true;
  for (Color& pixel : panorama.values()) {
    for (int c = 0; c < 3; ++c) pixel[c] = pixel[c] > 0 ? std::min(pixel[c], kBrightest) : 0;
    grey = grey && pixel.r == pixel.g && pixel.r == pixel.b;
  }
  return grey;
}

// A box filter. Pixels that straddle an edge are shared out, so that no light is gained or lost.
FloatImage Resize(const FloatImage& from, int width, int height) {
  const auto each_overlap = [](int cell, int cells, int pixels, const auto& visit) {
    const int begin = cell * pixels;
    const int end = begin + pixels;
    for (int pixel = begin / cells; pixel * cells < end; ++pixel) {
      const int overlap = std::min(end, (pixel + 1) * cells) - std::max(begin, pixel * cells);
      visit(pixel, static_cast<float>(overlap) / static_cast<float>(pixels));
    }
  };
  FloatImage to(width, height, Color(0));
  ParallelForRanges(height, 32, [&](size_t begin, size_t end) {
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      each_overlap(y, height, from.height(), [&](int row, float row_share) {
        for (int x = 0; x < width; ++x) {
          each_overlap(x, width, from.width(), [&](int column, float share) {
            to(x, y) += from(column, row) * (share * row_share);
          });
        }
      });
    }
  });
  return to;
}

std::vector<SkyPatch> PatchesOf(const FloatImage& panorama) {
  const int width = panorama.width();
  const int height = panorama.height();
  const std::vector<glm::vec3> directions = PanoramaDirections(width, height);
  std::vector<SkyPatch> sky;
  sky.reserve(directions.size());
  for (int y = 0; y < height; ++y) {
    const double band =
        portable::CosDegrees(180.0 * y / height) - portable::CosDegrees(180.0 * (y + 1) / height);
    for (int x = 0; x < width; ++x) {
      sky.push_back({directions[sky.size()], static_cast<float>(band / 2 / width), panorama(x, y)});
    }
  }
  return sky;
}

// The corners of a level's cells. Those on the square's edge come in pairs with one direction,
// which is why there are no seams.
class Nodes {
 public:
  explicit Nodes(int side) : side_(side), lanes_((count() + kLanes - 1) / kLanes) {
    for (int i = 0; i < count(); ++i) {
      const glm::vec3 direction = Direction(i);
      for (int c = 0; c < 3; ++c) lanes_[i / kLanes][c][i % kLanes] = direction[c];
    }
  }

  int count() const { return (side_ + 1) * (side_ + 1); }
  std::span<VectorLanes> lanes() { return lanes_; }
  float Value(int node, int channel) const { return lanes_[node / kLanes][channel][node % kLanes]; }

  glm::vec3 Direction(int node) const {
    const int row = node / (side_ + 1);
    const glm::vec2 at =
        glm::vec2(node - row * (side_ + 1), row) * (2 / static_cast<float>(side_)) - 1.F;
    const float z = 1 - std::abs(at.x) - std::abs(at.y);
    const float fold = std::min(z, 0.F);
    return {std::copysign(std::abs(at.x) + fold, at.x), std::copysign(std::abs(at.y) + fold, at.y),
            z};
  }

  glm::vec3 BrightestDirection() const {
    const auto brightness = [&](int i) { return Value(i, 0) + Value(i, 1) + Value(i, 2); };
    int best = 0;
    for (int i = 1; i < count(); ++i) best = brightness(i) > brightness(best) ? i : best;
    return glm::normalize(Direction(best));
  }

  Grid<int32_t> Pack(int channel, float unit) const {
    using P = PackedRadiance;
    auto packed = Grid<int32_t>::Uninitialized(side_ + 1, side_ + 1);
    for (int i = 0; i < count(); ++i) {
      const auto bits = std::bit_cast<int32_t>(Value(i, channel) / unit + P::kDarkest);
      const int32_t rounded = bits - P::kDarkestBits + (1 << (P::kDroppedBits - 1));
      packed.values()[i] = std::clamp(rounded >> P::kDroppedBits, 0, 0x7FFF);
    }
    return packed;
  }

 private:
  int side_;
  std::vector<VectorLanes> lanes_;
};

// Puts a rougher level, interpolated to the same nodes, in the high halves of `level`.
void AddRougher(const Grid<int32_t>& rougher, Grid<int32_t>& level) {
  const int last = rougher.width() - 1;
  const int step = (level.width() - 1) / last;
  for (int y = 0; y < level.height(); ++y) {
    for (int x = 0; x < level.width(); ++x) {
      const auto along = [&](int row) {
        return rougher(x / step, row) * (step - x % step) +
               rougher(std::min(x / step + 1, last), row) * (x % step);
      };
      const int sum =
          along(y / step) * (step - y % step) + along(std::min(y / step + 1, last)) * (y % step);
      level(x, y) |= sum / (step * step) << 16;
    }
  }
}

void FillCells(const std::vector<Nodes>& levels, Environment::State& state) {
  for (int level = 0; level < kRoughnessSteps; ++level) {
    const int side = state.side[level];
    state.first_cell[level + 1] = state.first_cell[level] + side * side;
  }
  state.cells.resize(static_cast<size_t>(state.first_cell[kRoughnessSteps]) * state.channels);
  ParallelFor(static_cast<size_t>(kRoughnessSteps) * state.channels, [&](size_t job, int) {
    const int level = static_cast<int>(job) / state.channels;
    const int channel = static_cast<int>(job) % state.channels;
    Grid<int32_t> nodes = levels[level].Pack(channel, state.unit);
    AddRougher(levels[level + 1].Pack(channel, state.unit), nodes);
    int cell = state.first_cell[level] * state.channels + channel;
    for (int y = 0; y < state.side[level]; ++y) {
      for (int x = 0; x < state.side[level]; ++x, cell += state.channels) {
        state.cells[cell] = {nodes(x, y), nodes(x + 1, y), nodes(x, y + 1), nodes(x + 1, y + 1)};
      }
    }
  });
}

// Takes out of `sky` what stands above the mean within about 35 degrees of `brightest`.
MainLight TakeMainLight(std::span<SkyPatch> sky, const glm::vec3& brightest, float mean) {
  glm::vec3 total(0);
  glm::vec3 pull(0);
  for (SkyPatch& patch : sky) {
    const float brightness = Brightness(patch.radiance);
    if (glm::dot(patch.direction, brightest) < 0.82F || brightness <= mean * 1.01F) continue;
    const glm::vec3 excess = patch.radiance * (1 - mean / brightness);
    patch.radiance -= excess;
    total += excess * patch.share;
    pull += patch.direction * (Brightness(excess) * patch.share / mean);
  }
  if (glm::length(pull) == 0) return {};
  const float mean_cosine = std::min(glm::length(pull) * mean / Brightness(total), 1.F);
  return {.direction = glm::normalize(pull),
          .strength = total * (4 * mean_cosine),
          .softness = std::max(std::sqrt(3 * (1 - mean_cosine)), 0.02F)};
}

// max(c, 0) is nearest to 3/32 + c/2 + 15/32 c^2, and the constant is a multiple of n.n.
MatteLight FitMatteLight(std::span<const SkyPatch> sky, int channel) {
  MatteLight fit;
  float total = 0;
  for (const SkyPatch& patch : sky) {
    const float light = 4 * patch.radiance[channel] * patch.share;
    total += light;
    fit.linear += patch.direction * (light / 2);
    fit.squares += glm::outerProduct(patch.direction, patch.direction * (light * 15 / 32));
  }
  fit.squares += glm::mat3(total * 3 / 32);
  return fit;
}

}  // namespace

std::vector<glm::vec3> PanoramaDirections(int width, int height) {
  const auto on_circle = [](double degrees) {
    return glm::vec2(portable::CosDegrees(degrees), portable::SinDegrees(degrees));
  };
  std::vector<glm::vec2> around(width);
  for (int x = 0; x < width; ++x) around[x] = on_circle(360 * (x + 0.5) / width - 180);
  std::vector<glm::vec3> directions;
  directions.reserve(around.size() * height);
  for (int y = 0; y < height; ++y) {
    const glm::vec2 down = on_circle(180 * (y + 0.5) / height);
    for (const glm::vec2& at : around)
      directions.emplace_back(at.x * down.y, down.x, at.y * down.y);
  }
  return directions;
}

Environment::State FilterEnvironment(FloatImage panorama, const EnvironmentDetail& detail) {
  CheckImageSize(panorama.width(), panorama.height());
  const DefaultFloatEnvironment float_environment;
  const Isa isa = SupportedIsas().back();
  Environment::State state;
  state.channels = CleanUp(panorama) ? 1 : 3;

  std::vector<Nodes> levels;
  std::map<int, std::vector<SkyPatch>> skies;
  FloatImage reduced;
  for (int level = 0; level <= kRoughnessSteps; ++level) {
    const int width = detail[level].panorama_width;
    if (width != reduced.width()) {
      reduced = Resize(level == 0 ? panorama : reduced, width, width / 2);
      if (level > 0) skies[width] = PatchesOf(reduced);
    }
    state.side[level] = detail[level].side;
    const std::span<VectorLanes> nodes = levels.emplace_back(detail[level].side).lanes();
    ParallelForRanges(nodes.size(), 16, [&](size_t begin, size_t end) {
      const std::span<VectorLanes> some = nodes.subspan(begin, end - begin);
      if (level == 0) {
        RASTRUM_FOR_ISA(isa, FilterMirror)(reduced, some);
      } else {
        const float roughness = static_cast<float>(level) / kRoughnessSteps;
        RASTRUM_FOR_ISA(isa, FilterRough)(skies.at(width), roughness, some);
      }
    });
  }

  std::vector<SkyPatch>& sky = skies.rbegin()->second;
  float mean = 0;
  for (const SkyPatch& patch : sky) mean += Brightness(patch.radiance) * patch.share;
  state.unit = std::max(mean, 1e-20F);
  FillCells(levels, state);
  state.main = TakeMainLight(sky, levels[kMainLightLevel].BrightestDirection(), state.unit);
  for (int c = 0; c < state.channels; ++c) state.matte[c] = FitMatteLight(sky, c);
  state.panorama = std::move(panorama);
  return state;
}

Environment::Environment(FloatImage panorama)
    : state_(std::make_shared<const State>(FilterEnvironment(std::move(panorama), kFine))) {}

Environment Environment::Uniform(const glm::vec3& radiance) {
  Environment uniform;
  uniform.state_ = std::make_shared<const State>(
      FilterEnvironment(FloatImage(1, 1, Color(radiance, 1)), kCoarse));
  return uniform;
}

const Environment& Environment::Studio() {
  static const Environment kStudio = [] {
    Environment studio;
    studio.state_ = std::make_shared<const State>(FilterEnvironment(StudioPanorama(), kCoarse));
    return studio;
  }();
  return kStudio;
}

glm::vec3 Environment::main_direction() const {
  return state_ ? state_->main.direction : MainLight().direction;
}

}  // namespace rastrum
