// Reads words and numbers from the text formats, as they are really saved: any line ending, any
// white space, decimal commas, and whatever the process locale. '#' starts a comment, and a
// backslash at the end of a line joins it to the next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <glm/vec3.hpp>
#include <string_view>

#include "formats/load_context.h"
#include "formats/plain_number.h"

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
    const char* next = next_;
    while (next != end_ && static_cast<unsigned char>(*next) <= ' ') ++next;
    const std::string_view text(next, static_cast<size_t>(end_ - next));
    if (text.size() <= words.size() || std::memcmp(next, words.data(), words.size()) != 0 ||
        static_cast<unsigned char>(text[words.size()]) > ' ') {
      return false;
    }
    next_ = next + words.size();
    return true;
  }
  // Moves to the line's end, and tells how many words that passed.
  size_t CountWords();
  std::string_view PeekWord() const { return Scanner(*this).Word(); }
  // Without blanks at either end. It may hold '#', as names do.
  std::string_view RestOfLine();

  // Moves on only if the line's next word is a number.
  bool TryNumber(double& number);
  [[gnu::always_inline]] bool TakePlainNumber(double& number) {
    const char* stop = end_ - next_ < kPlainNumberRoom ? nullptr : ReadPlainNumber(next_, number);
    if (stop != nullptr) next_ = stop;
    return stop != nullptr;
  }
  [[gnu::always_inline]] double Number() {
    double number = 0;
    return TakePlainNumber(number) ? number : RareNumber();
  }
  [[gnu::always_inline]] glm::dvec3 Vector() { return {Number(), Number(), Number()}; }
  // A whole number, which may be written as 3.0.
  int64_t Integer() {
    if (end_ - next_ < kPlainNumberRoom) return RareInteger();
    const char* next = next_;
    if (*next == ' ') ++next;
    uint64_t value = 0;
    if (AppendDigits(next, value) == 0 || static_cast<unsigned char>(*next) > ' ') {
      return RareInteger();
    }
    next_ = next;
    return static_cast<int64_t>(value);
  }

  // For the parts of a word.
  bool Take(char c) {
    if (next_ == end_ || *next_ != c) return false;
    ++next_;
    return true;
  }
  // Takes a sign and up to 18 digits. False if there are no digits.
  bool TakeDigits(int64_t& integer) {
    if (end_ - next_ < kPlainNumberRoom) return TakeRareDigits(integer);
    const char* next = next_;
    uint64_t value = 0;
    const int count = AppendDigits(next, value);
    if (count == 0 || count == 8) return TakeRareDigits(integer);
    next_ = next;
    integer = static_cast<int64_t>(value);
    return true;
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
  double RareNumber();
  bool TakeRareDigits(int64_t& integer);
  int64_t RareInteger();

  const LoadContext* context_;
  const char* next_;
  const char* end_;
};

}  // namespace rastrum
