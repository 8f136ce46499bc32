// Reads words and numbers from the text formats, as they are really saved: any line ending, any
// white space, decimal commas, and whatever the process locale. '#' starts a comment, and a
// backslash at the end of a line joins it to the next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec3.hpp>
#include <string_view>

#include "formats/load_context.h"

namespace rastrum {

// The whole of `text` as a number, or false.
bool ParseNumber(std::string_view text, double& number);

// The line, counted from 1, that holds text[offset].
size_t LineAt(std::string_view text, size_t offset);

class Scanner {
 public:
  // What fails names a line of the context's file, so it is only for `text` inside that file.
  Scanner(const LoadContext& context, std::string_view text)
      : context_(&context), next_(text.data()), end_(text.data() + text.size()) {}

  const char* position() const { return next_; }
  std::string_view rest() const { return {next_, static_cast<size_t>(end_ - next_)}; }

  // Skips blanks, and tells whether the line has no more words.
  bool AtLineEnd() {
    const char* next = next_;
    while (next != end_ && *next == ' ') ++next;
    next_ = next;
    if (next == end_) return true;
    return !IsPlain(*next) && (*next == '\n' || *next == '\r' || SkipRareBlanks());
  }
  // Moves to the next word, on this line or a later one. False at the end of the text.
  bool SeekWord() {
    while (AtLineEnd()) {
      if (next_ != end_ && *next_ == '#') SkipLine();
      if (next_ == end_) return false;
      ++next_;
    }
    return true;
  }
  // Moves to the line's end.
  void SkipLine() {
    if (next_ == end_ || *next_ != '\n') SkipLongLine();
  }

  // Empty at the line's end.
  std::string_view Word() {
    if (AtLineEnd()) return {};
    const char* start = next_;
    do {
      const char* next = next_ + 1;
      while (next != end_ && IsPlain(*next)) ++next;
      next_ = next;
    } while (!AtWordEnd());
    return {start, static_cast<size_t>(next_ - start)};
  }
  // Moves past `words` if they come next, on any line, spelt exactly so. Much faster than Word().
  bool TakeWords(std::string_view words) {
    if (!SeekWord() || rest().size() <= words.size() || !rest().starts_with(words)) return false;
    if (static_cast<unsigned char>(next_[words.size()]) > ' ') return false;
    next_ += words.size();
    return true;
  }
  // Moves to the line's end, and tells how many words that passed.
  size_t CountWords();
  std::string_view PeekWord() const { return Scanner(*this).Word(); }
  // Without blanks at either end. It may hold '#', as names do.
  std::string_view RestOfLine();

  // Moves on only if the line's next word is a number.
  bool TryNumber(double& number);
  double Number() {
    double number = 0;
    if (!TryNumber(number)) FailExpecting("a number");
    return number;
  }
  glm::dvec3 Vector() { return {Number(), Number(), Number()}; }
  // A whole number, which may be written as 3.0.
  int64_t Integer() {
    const char* start = next_;
    int64_t integer = 0;
    if (!AtLineEnd() && TakeDigits(integer) && AtWordEnd()) return integer;
    next_ = start;
    return RareInteger();
  }

  // For the parts of a word.
  bool Take(char c) {
    if (next_ == end_ || *next_ != c) return false;
    ++next_;
    return true;
  }
  // Takes a sign and up to 18 digits. False if there are no digits.
  bool TakeDigits(int64_t& integer) {
    const bool negative = Take('-');
    if (!negative) Take('+');
    const char* digit = next_;
    const char* last = end_ - digit > 18 ? digit + 18 : end_;
    int64_t value = 0;
    for (; digit != last && *digit >= '0' && *digit <= '9'; ++digit) {
      value = value * 10 + (*digit - '0');
    }
    integer = negative ? -value : value;
    const bool found = digit != next_;
    next_ = digit;
    return found;
  }
  bool AtWordEnd() const {
    if (next_ == end_ || static_cast<unsigned char>(*next_) <= ' ' || *next_ == '#') return true;
    return !IsPlain(*next_) && RareBlankLength() > 0;
  }

  [[noreturn]] void Fail(std::string_view cause) const;
  // Says what the next word is instead.
  [[noreturn]] void FailExpecting(std::string_view expected) const;

 private:
  // Whether `c` is sure to be part of a word.
  static bool IsPlain(char c) { return static_cast<signed char>(c) > '#' && c != '\\'; }
  // The bytes in a Unicode space or a joined line ending here, or 0.
  size_t RareBlankLength() const;
  bool SkipRareBlanks();
  void SkipLongLine();
  bool TryRareNumber(double& number);
  int64_t RareInteger();

  const LoadContext* context_;
  const char* next_;
  const char* end_;
};

}  // namespace rastrum
