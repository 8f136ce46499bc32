#include "formats/scanner.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>

#include "formats/ascii.h"
#include "formats/binary.h"

namespace rastrum {
namespace {

bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }
bool IsDigit(char c) { return c >= '0' && c <= '9'; }

constexpr uint64_t kEachByte = 0x0101010101010101;
constexpr uint64_t kTopBits = kEachByte * 0x80;

// The top bit of each of eight bytes that is below `limit`.
uint64_t BytesBelow(uint64_t bytes, char limit) {
  return ~((bytes | kTopBits) - kEachByte * limit) & ~bytes & kTopBits;
}

// The end of the number that starts at `start`, or null. One too large becomes infinite.
const char* ReadNumber(const char* start, const char* end, double& number) {
  if (start != end && *start == '+') ++start;
  const auto read = [&](char decimal_point) {
    const fast_float::parse_options options(fast_float::chars_format::general, decimal_point);
    const auto result = fast_float::from_chars_advanced(start, end, number, options);
    return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
  };
  const char* stop = read('.');
  if (stop == nullptr) return read(',');
  if (end - stop < 2) return stop;
  if (*stop == ',' && IsDigit(stop[1])) return read(',');
  if (*stop == '#' && stop[-1] == '.') {  // Microsoft's 1.#QNAN, -1.#IND and 1.#INF
    number = std::numeric_limits<double>::quiet_NaN();
    while (stop != end && *stop > ' ') ++stop;
  }
  return stop;
}

// Undoes Fortran's exponent, and the minus and infinity signs of some locales.
std::string Respelled(std::string_view word) {
  constexpr size_t kLongest = 64;
  if (word.size() > kLongest) return {};
  std::string plain = ToLower(word);
  for (const auto& [from, to] : {std::pair<std::string_view, std::string_view>("\u2212", "-"),
                                 {"\u221E", "inf"},
                                 {"d+", "e+"},
                                 {"d-", "e-"}}) {
    for (size_t at = 0; (at = plain.find(from)) != std::string::npos;) {
      plain.replace(at, from.size(), to);
    }
  }
  return plain;
}

}  // namespace

bool ParseNumber(std::string_view text, double& number) {
  text = Trimmed(text);
  const char* end = text.data() + text.size();
  return !text.empty() && ReadNumber(text.data(), end, number) == end;
}

size_t LineAt(std::string_view text, size_t offset) {
  size_t line = 1;
  for (size_t i = 0; i < offset && i + 1 < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) ++line;
  }
  return line;
}

size_t Scanner::RareBlankLength() const {
  const std::string_view text = rest();
  if (text.starts_with('\\')) {
    const size_t stop = text.find_first_not_of(" \t", 1);
    if (stop == std::string_view::npos || !IsLineEnd(text[stop])) return 0;
    return stop + (text.substr(stop, 2) == "\r\n" ? 2 : 1);
  }
  if (text.starts_with("\u00A0")) return 2;
  const std::string_view wide = text.substr(0, 3);
  const bool typographic = wide.size() == 3 && wide >= "\u2000" && wide <= "\u200B";
  return typographic || wide == "\u202F" || wide == "\u3000" || wide == "\uFEFF" ? 3 : 0;
}

bool Scanner::SkipRareBlanks() {
  while (next_ != end_ && !IsLineEnd(*next_) && *next_ != '#') {
    if (IsPlain(*next_)) return false;
    const size_t blank = static_cast<unsigned char>(*next_) <= ' ' ? 1 : RareBlankLength();
    if (blank == 0) return false;
    next_ += blank;
  }
  return true;
}

size_t Scanner::CountWords() {
  // Lines of nothing but digits, slashes, minus signs and spaces go eight bytes at a time.
  size_t words = 0;
  uint64_t after_space = 0x80;
  for (const char* next = next_; end_ - next >= 8; next += 8) {
    const auto bytes = LoadValue<uint64_t>(next);
    const uint64_t digits = BytesBelow(bytes, ':') & ~BytesBelow(bytes, '-');
    const uint64_t spaces = BytesBelow(bytes ^ (kEachByte * ' '), 1);
    const uint64_t others = kTopBits & ~(digits | spaces);
    const uint64_t starts = digits & (spaces << 8 | after_space) & ((others & -others) - 1);
    words += (starts >> 7) * kEachByte >> 56;
    after_space = spaces >> 56;
    if (others == 0) continue;
    next += std::countr_zero(others) / 8;
    if (!IsLineEnd(*next)) break;
    next_ = next;
    return words;
  }
  for (words = 0; !Word().empty();) ++words;
  return words;
}

void Scanner::SkipLongLine() {
  const char* next = next_;
  while (end_ - next >= 8) {
    const uint64_t low = BytesBelow(LoadValue<uint64_t>(next), '\r' + 1);
    if (low == 0) {
      next += 8;
      continue;
    }
    next += std::countr_zero(low) / 8;
    if (IsLineEnd(*next)) break;
    ++next;
  }
  while (next != end_ && !IsLineEnd(*next)) ++next;
  next_ = next;
}

std::string_view Scanner::RestOfLine() {
  AtLineEnd();
  const char* start = next_;
  SkipLine();
  return Trimmed({start, static_cast<size_t>(next_ - start)});
}

[[gnu::flatten]] bool Scanner::TryNumber(double& number) {
  if (AtLineEnd()) return false;
  if (TakePlainNumber(number)) return true;
  const auto [stop, error] = fast_float::from_chars(next_, end_, number);
  const bool plain =
      error == std::errc() && stop != end_ && static_cast<unsigned char>(*stop) <= ' ';
  if (!plain) return TryRareNumber(number);
  next_ = stop;
  return true;
}

[[gnu::noinline]] bool Scanner::TryRareNumber(double& number) {
  const char* start = next_;
  const char* stop = ReadNumber(start, end_, number);
  if (stop != nullptr) {
    next_ = stop;
    Take(',');  // as in "1.5, 2.5"
    if (AtWordEnd()) return true;
    // In columns of fixed width, a minus sign takes the place of the space: "1.0E+00-2.0E+00".
    if (*stop == '-' && stop - start > 4 && ToLower(stop[-4]) == 'e') return true;
    next_ = start;
  }
  if (ParseNumber(Respelled(Word()), number)) return true;
  next_ = start;
  return false;
}

double Scanner::RareNumber() {
  double number = 0;
  if (!TryNumber(number)) FailExpecting("a number");
  return number;
}

bool Scanner::TakeRareDigits(int64_t& integer) {
  const bool negative = Take('-');
  if (!negative) Take('+');
  const char* digit = next_;
  const char* last = end_ - digit > 18 ? digit + 18 : end_;
  int64_t value = 0;
  for (; digit != last && IsDigit(*digit); ++digit) value = value * 10 + (*digit - '0');
  integer = negative ? -value : value;
  const bool found = digit != next_;
  next_ = digit;
  return found;
}

int64_t Scanner::RareInteger() {
  const Scanner start = *this;
  if (int64_t integer = 0; !AtLineEnd() && TakeDigits(integer) && AtWordEnd()) return integer;
  *this = start;
  double number = 0;
  if (!TryNumber(number) || number != std::floor(number) || std::abs(number) > 1e18) {
    start.FailExpecting("a whole number");
  }
  return static_cast<int64_t>(number);
}

void Scanner::Fail(std::string_view cause) const {
  const std::string_view file = AsText(context_->bytes());
  context_->FailAtLine(LineAt(file, static_cast<size_t>(next_ - file.data())), cause);
}

void Scanner::FailExpecting(std::string_view expected) const {
  Scanner ahead = *this;
  const std::string_view word = ahead.Word();
  if (!word.empty()) Fail(fmt::format("expected {} but found {}", expected, Quoted(word, 40)));
  const std::string_view file = AsText(context_->bytes());
  ahead.end_ = file.data() + file.size();
  Fail(fmt::format("expected {} but the {} ends", expected, ahead.SeekWord() ? "line" : "file"));
}

}  // namespace rastrum
