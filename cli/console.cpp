#include "console.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

namespace rastrum::cli {
namespace {

// Names in messages come from files, and must not break the line or drive the terminal.
void PrintLine(const char* kind, std::string_view message) {
  std::fprintf(stderr, "rastrum: %s: ", kind);
  for (const unsigned char byte : message) {
    std::fprintf(stderr, byte < ' ' || byte == 0x7F ? "\\x%02x" : "%c", byte);
  }
  std::fputc('\n', stderr);
}

}  // namespace

void PrintError(std::string_view message) { PrintLine("error", message); }
void PrintWarning(std::string_view message) { PrintLine("warning", message); }

std::string JsonNumber(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "null";
}

}  // namespace rastrum::cli
