#include "formats/gltf/json.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/ascii.h"

namespace rastrum::gltf {

namespace dom = simdjson::dom;
namespace ondemand = simdjson::ondemand;

struct Json::Parsed {
  const LoadContext* context = nullptr;
  dom::document document;

  static Handle HandleOf(dom::element element) { return std::bit_cast<Handle>(element); }

  // The way from `element` down to `target`. Only failures pay for it.
  static std::optional<std::string> PathTo(Handle target, dom::element element) {
    if (HandleOf(element) == target) return "";
    if (element.is_object()) {
      for (const auto [key, child] : element.get_object()) {
        if (const auto rest = PathTo(target, child)) return fmt::format(".{}{}", key, *rest);
      }
    } else if (element.is_array()) {
      size_t index = 0;
      for (const dom::element child : element.get_array()) {
        if (const auto rest = PathTo(target, child)) return fmt::format("[{}]{}", index, *rest);
        ++index;
      }
    }
    return std::nullopt;
  }
};

template <class T>
T Json::As(const char* expected) const {
  if (!*this) Fail("is missing");
  T value{};
  if (std::bit_cast<dom::element>(handle_).get(value) != simdjson::SUCCESS) {
    Fail(fmt::format("must be {}", expected));
  }
  return value;
}

// Writers put null or [] for what they do not have.
Json Json::operator[](const char* key) const {
  if (!*this) return *this;
  dom::element child;
  if (As<dom::object>("an object")[key].get(child) != simdjson::SUCCESS || child.is_null() ||
      (child.is_array() && child.get_array().value_unsafe().size() == 0)) {
    return {parsed_, handle_, key};
  }
  return {parsed_, Parsed::HandleOf(child)};
}

std::vector<Json> Json::Items() const {
  std::vector<Json> items;
  if (!*this) return items;
  const auto array = As<dom::array>("an array");
  items.reserve(array.size());
  for (const dom::element item : array) items.push_back({parsed_, Parsed::HandleOf(item)});
  return items;
}

std::string_view Json::String() const { return As<std::string_view>("a string"); }

std::string_view Json::String(std::string_view fallback) const {
  return *this && !std::bit_cast<dom::element>(handle_).is_number() ? String() : fallback;
}

bool Json::Bool(bool fallback) const { return *this ? As<bool>("true or false") : fallback; }

double Json::Number() const { return As<double>("a number"); }

size_t Json::Size() const {
  const double number = Number();
  if (number < 0 || number > 0x1p48 || number != std::floor(number)) {
    Fail(fmt::format("cannot be {}", number));
  }
  return static_cast<size_t>(number);
}

size_t Json::Index(size_t count) const {
  const size_t index = Size();
  if (index >= count) Fail(fmt::format("index {} is out of range: there are {}", index, count));
  return index;
}

size_t Json::Choice(std::initializer_list<std::string_view> names) const {
  const auto* found = std::find(names.begin(), names.end(), String());
  if (found == names.end()) Fail(fmt::format("cannot be {}", Quoted(String())));
  return static_cast<size_t>(found - names.begin());
}

void Json::ReadNumbers(std::span<double> numbers) const {
  if (!*this) return;
  const std::vector<Json> items = Items();
  if (items.size() != numbers.size()) Fail(fmt::format("must have {} numbers", numbers.size()));
  for (size_t i = 0; i < items.size(); ++i) numbers[i] = items[i].Number();
}

void Json::Fail(std::string_view cause) const {
  std::string path = Parsed::PathTo(handle_, parsed_->document.root()).value_or("");
  if (!*this) path += fmt::format(".{}", missing_key_);
  parsed_->context->Fail(fmt::format("{}: {}", path.empty() ? "the JSON" : path.substr(1), cause));
}

namespace {

// Reads everything below `value`, and so throws where it goes wrong.
void Walk(ondemand::value value, int levels_left) {
  if (levels_left == 0) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
  switch (value.type()) {
    case ondemand::json_type::object:
      for (auto field : value.get_object()) Walk(field.value(), levels_left - 1);
      break;
    case ondemand::json_type::array:
      for (auto item : value.get_array()) Walk(item.value(), levels_left - 1);
      break;
    case ondemand::json_type::string:
      value.get_string().value();
      break;
    case ondemand::json_type::number:
      value.get_double().value();
      break;
    default:
      if (value.raw_json_token()[0] != 'n') value.get_bool().value();
  }
}

// The fast parser does not say where it failed, so the text is read again to find out.
[[noreturn]] void FailAtSyntaxError(const simdjson::padded_string& padded,
                                    simdjson::error_code error, const LoadContext& context) {
  constexpr int kDeepest = 256;
  const std::string_view text = padded;
  const auto line_at = [text](const char* place) {
    return 1 + static_cast<size_t>(
                   std::count(text.data(), std::min(place, text.data() + text.size()), '\n'));
  };
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (!text.ends_with('}')) {
    context.FailAtLine(line_at(text.data() + text.size()),
                       "the JSON is cut short, or other text follows it");
  }
  if (error == simdjson::UTF8_ERROR) {
    size_t line = 1;
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1, ++line) {
      end = std::min(text.find('\n', start), text.size());
      if (!simdjson::validate_utf8(text.substr(start, end - start))) break;
    }
    context.FailAtLine(line, "the text is not UTF-8, which glTF requires");
  }

  const std::string cause = fmt::format("bad JSON: {}", simdjson::error_message(error));
  ondemand::parser parser;
  ondemand::document document;
  if (parser.iterate(padded).get(document) != simdjson::SUCCESS) context.Fail(cause);
  try {
    Walk(document.get_value(), kDeepest);
  } catch (const simdjson::simdjson_error&) {
    const char* place = nullptr;
    if (document.current_location().get(place) == simdjson::SUCCESS) {
      context.FailAtLine(line_at(place), cause);
    }
  }
  context.Fail(cause);
}

}  // namespace

JsonDocument::JsonDocument(std::string_view text, const LoadContext& context)
    : parsed_(std::make_shared<Json::Parsed>()) {
  // Some exporters pad with zeros.
  constexpr std::string_view kPadding(" \t\r\n\x1A\0", 6);
  text = text.substr(0, text.find_last_not_of(kPadding) + 1);
  if (const size_t first = text.find_first_not_of(kPadding);
      first == std::string_view::npos || text[first] != '{') {
    context.FailAtOffset(0, "not glTF: it starts with neither a JSON object nor a GLB header");
  }
  const simdjson::padded_string padded(text);
  if (padded.data() == nullptr) throw std::bad_alloc();
  parsed_->context = &context;
  dom::parser parser;
  const simdjson::error_code error = parser.parse_into_document(parsed_->document, padded).error();
  if (error != simdjson::SUCCESS) FailAtSyntaxError(padded, error, context);
}

Json JsonDocument::root() const {
  return {parsed_.get(), Json::Parsed::HandleOf(parsed_->document.root())};
}

}  // namespace rastrum::gltf
