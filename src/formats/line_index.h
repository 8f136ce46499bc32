#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "core/parallel.h"
#include "formats/scanner.h"

namespace rastrum {

// Where the lines that have words are, counted in parallel.
class LineIndex {
 public:
  LineIndex(const LoadContext& context, std::string_view text) : context_(context), text_(text) {
    constexpr size_t kStretchBytes = 4096;
    for (size_t offset = 0; offset < text.size();) {
      stretches_.push_back({.offset = offset});
      Scanner scanner(context, text.substr(std::min(offset + kStretchBytes, text.size())));
      scanner.SkipLine();
      offset = text.size() - scanner.rest().size();
    }
    stretches_.push_back({.offset = text.size()});
    ParallelForRanges(stretches_.size() - 1, 32, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const size_t offset = stretches_[i].offset;
        Scanner scanner(context, text.substr(offset, stretches_[i + 1].offset - offset));
        for (; scanner.SeekWord(); scanner.SkipLine()) ++stretches_[i + 1].lines_before;
      }
    });
    for (size_t i = 1; i < stretches_.size(); ++i) {
      stretches_[i].lines_before += stretches_[i - 1].lines_before;
    }
  }

  // The text from a line on, and how many lines that is short of `line`.
  std::pair<Scanner, size_t> Before(size_t line) const {
    const Stretch& stretch =
        *std::prev(std::ranges::upper_bound(stretches_, line, {}, &Stretch::lines_before));
    return {Scanner(context_, text_.substr(stretch.offset)), line - stretch.lines_before};
  }

 private:
  struct Stretch {
    size_t offset = 0;
    size_t lines_before = 0;
  };

  const LoadContext& context_;
  std::string_view text_;
  std::vector<Stretch> stretches_;
};

}  // namespace rastrum
