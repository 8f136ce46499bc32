#include <fmt/core.h>
#include <simdjson.h>

#include <array>

#include "rastrum/batch.h"

namespace rastrum {
namespace {

std::string JsonText(const std::string& text) {
  const bool is_utf8 = simdjson::validate_utf8(text);
  std::string json = "\"";
  for (const unsigned char byte : text) {
    if (byte < ' ' || (byte >= 0x80 && !is_utf8)) {
      json += fmt::format("\\u{:04x}", byte < ' ' ? byte : 0xDC00 + byte);
      continue;
    }
    if (byte == '"' || byte == '\\') json += '\\';
    json += static_cast<char>(byte);
  }
  return json + '"';
}

std::string JsonList(const std::vector<std::string>& texts) {
  std::string json;
  for (const std::string& text : texts) json += (json.empty() ? "" : ", ") + JsonText(text);
  return '[' + json + ']';
}

}  // namespace

std::string BatchResult::Json() const {
  constexpr std::array kStatusNames{"ok", "skipped", "failed", "planned"};
  return fmt::format(
      R"({{"input": {}, "status": "{}", "outputs": {}, "error": {}, "warnings": {}, "seconds": {:.4f}}})",
      JsonText(input.string()), kStatusNames.at(static_cast<size_t>(status)), JsonList(outputs),
      error.empty() ? "null" : JsonText(error), JsonList(warnings), seconds);
}

}  // namespace rastrum
