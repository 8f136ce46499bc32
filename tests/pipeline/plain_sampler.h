// Texture filtering in double precision.
#pragma once

#include <algorithm>
#include <glm/common.hpp>
#include <vector>

#include "formulas.h"

namespace rastrum::formulas {

// OpenGL's sampling rules, over mip levels in which each texel is the mean of the area under it.
class PlainSampler {
 public:
  explicit PlainSampler(const Texture& texture) {
    Level top(texture.image().width(), texture.image().height());
    for (int y = 0; y < top.height(); ++y) {
      for (int x = 0; x < top.width(); ++x) top(x, y) = TexelOf(texture, x, y);
    }
    levels_ = {top};
    while (levels_.back().values().size() > 1) levels_.push_back(Halved(levels_.back()));
  }

  dvec4 Sample(const Sampler& sampler, dvec2 uv, double detail) const {
    const Filter filter = detail > 0 ? sampler.minify : sampler.magnify;
    double level = std::clamp(detail, 0.0, static_cast<double>(levels_.size() - 1));
    if (sampler.mip == MipFilter::kNone) level = 0;
    if (sampler.mip == MipFilter::kNearest) level = std::round(level);
    const auto at = [&](double whole) {
      return Filtered(levels_[static_cast<size_t>(whole)], sampler, filter, uv);
    };
    return glm::mix(at(std::floor(level)), at(std::ceil(level)), glm::fract(level));
  }

 private:
  using Level = Grid<dvec4>;

  static Level Halved(const Level& from) {
    Level to(std::max(from.width() / 2, 1), std::max(from.height() / 2, 1), dvec4(0));
    // How much of coarse texel `i` lies over fine texel `j`.
    const auto share = [](int i, int j, int coarse, int fine) {
      const double scale = static_cast<double>(coarse) / fine;
      return std::max(std::min(i + 1.0, (j + 1) * scale) - std::max(i + 0.0, j * scale), 0.0);
    };
    for (int y = 0; y < to.height(); ++y) {
      for (int x = 0; x < to.width(); ++x) {
        for (int v = 2 * y; v < std::min(2 * y + 3, from.height()); ++v) {
          for (int u = 2 * x; u < std::min(2 * x + 3, from.width()); ++u) {
            to(x, y) += from(u, v) * (share(x, u, to.width(), from.width()) *
                                      share(y, v, to.height(), from.height()));
          }
        }
      }
    }
    return to;
  }

  static int Wrapped(double place, int size, Wrap wrap) {
    const auto i = static_cast<int>(std::floor(place));
    if (wrap == Wrap::kClamp) return std::clamp(i, 0, size - 1);
    const int within_two = (i % (2 * size) + 2 * size) % (2 * size);
    return wrap == Wrap::kRepeat ? within_two % size
                                 : std::min(within_two, 2 * size - 1 - within_two);
  }

  static dvec4 Filtered(const Level& level, const Sampler& sampler, Filter filter, dvec2 uv) {
    const dvec2 p = uv * dvec2(level.width(), level.height());
    const auto texel = [&](double dx, double dy) {
      return level(Wrapped(p.x + dx, level.width(), sampler.wrap_u),
                   Wrapped(p.y + dy, level.height(), sampler.wrap_v));
    };
    if (filter == Filter::kNearest) return texel(0, 0);
    const dvec2 t = glm::fract(p - 0.5);
    return glm::mix(glm::mix(texel(-0.5, -0.5), texel(0.5, -0.5), t.x),
                    glm::mix(texel(-0.5, 0.5), texel(0.5, 0.5), t.x), t.y);
  }

  std::vector<Level> levels_;
};

}  // namespace rastrum::formulas
