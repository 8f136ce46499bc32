#include "formats/three_mf_part.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/common.hpp>

#include "formats/ascii.h"
#include "formats/scanner.h"

namespace rastrum::three_mf {
namespace {

constexpr uint64_t kBytesPerXmlNode = 64;
constexpr size_t kMostLayers = 64;
constexpr size_t kSliceBytes = 4096;

}  // namespace

std::string_view LocalName(const char* name) {
  const char* local = name;
  for (; *name != 0; ++name) {
    if (*name == ':') local = name + 1;
  }
  return {local, static_cast<size_t>(name - local)};
}

pugi::xml_node Child(pugi::xml_node node, std::string_view name) {
  return node.find_child([name](pugi::xml_node child) { return LocalName(child.name()) == name; });
}

std::string_view Attribute(pugi::xml_node node, std::string_view name) {
  return node
      .find_attribute([name](pugi::xml_attribute found) { return LocalName(found.name()) == name; })
      .value();
}

Part::Part(const LoadContext& context, ZipArchive& archive, std::string_view name)
    : context_(context), name_(name) {
  const std::span<std::byte> bytes = archive.Unpack(name);
  xml_ = {reinterpret_cast<char*>(bytes.data()), bytes.size()};
  const std::span<char> tree = TakeOutLongLists();
  archive.Charge(kBytesPerXmlNode * std::count(tree.begin(), tree.end(), '<'));
  Parse(tree, 0, document_);

  // A resource refers only to those before it.
  for (const pugi::xml_node node : Child(root(), "resources")) {
    if (Attribute(node, "id").empty()) continue;
    const uint32_t id = Index(node, Attribute(node, "id"));
    const std::string_view kind = LocalName(node.name());
    if (kind == "object" || kind == "texture2d") resources_.try_emplace({kind, id}, node);
    if (kind == "basematerials" || kind == "colorgroup" || kind == "texture2dgroup") {
      groups_[id] = ReadPlainGroup(node);
    }
    if (kind == "compositematerials") groups_[id] = ReadComposites(node);
    if (kind == "multiproperties") groups_[id] = ReadLayers(node);
  }
}

// Takes only lists of empty elements, which can be cut before any '<'. Returns what remains.
std::span<char> Part::TakeOutLongLists() {
  const std::string_view xml(xml_.data(), xml_.size());
  const auto is_flat_at = [xml](size_t tag) {
    return tag + 1 < xml.size() && xml[tag + 1] != '/' && xml[tag + 1] != '!' &&
           xml[tag + 1] != '?';
  };
  size_t copied = 0;
  for (size_t start = xml.find("es>"); start != std::string_view::npos;
       start = xml.find("es>", start)) {
    start += 3;
    const std::string_view before = xml.substr(0, start - 1);
    if (!before.ends_with("<vertices") && !before.ends_with("<triangles")) continue;
    const std::string_view name = before.substr(before.rfind('<') + 1);
    size_t end = xml.find('<', start);
    while (end != std::string_view::npos && is_flat_at(end)) end = xml.find('<', end + 1);
    if (end == std::string_view::npos) break;
    if (end - start > kSliceBytes && xml.substr(end).starts_with(fmt::format("</{}", name))) {
      outline_ += xml.substr(copied, start - copied);
      long_lists_.push_back({outline_.size(), xml_.subspan(start, end - start)});
      copied = end;
    }
    start = end;
  }
  if (long_lists_.empty()) return xml_;
  return outline_ += xml.substr(copied);
}

size_t Part::OffsetOf(const char* place) const {
  const auto in = [place](std::span<const char> text) {
    return reinterpret_cast<uintptr_t>(place) - reinterpret_cast<uintptr_t>(text.data());
  };
  if (in(xml_) <= xml_.size()) return in(xml_);
  size_t offset = in(outline_);
  for (const LongList& list : long_lists_) {
    if (list.place <= in(outline_)) offset += list.text.size();
  }
  return offset;
}

void Part::Parse(std::span<char> text, unsigned options, pugi::xml_document& document) const {
  // A conversion would move the places of the long lists.
  const auto encoding = long_lists_.empty() ? pugi::encoding_auto : pugi::encoding_utf8;
  const pugi::xml_parse_result parsed = document.load_buffer_inplace(
      text.data(), text.size(), pugi::parse_escapes | options, encoding);
  if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (parsed) return;
  const char* place = text.data() + std::min<size_t>(parsed.offset, text.size());
  context_.Fail(fmt::format("part {}, offset {}: bad XML: {}", Quoted(name_), OffsetOf(place),
                            parsed.description()));
}

void Part::ForEach(pugi::xml_node list, std::string_view name,
                   const std::function<void(pugi::xml_node)>& visit) const {
  const auto visit_children = [&](pugi::xml_node parent) {
    for (const pugi::xml_node child : parent) {
      if (LocalName(child.name()) == name) visit(child);
    }
  };
  const size_t place = list.offset_debug() + std::string_view(list.name()).size() + 1;
  const auto found = std::ranges::lower_bound(long_lists_, place, {}, &LongList::place);
  if (found == long_lists_.end() || found->place != place) return visit_children(list);

  for (std::span<char> rest = found->text; !rest.empty();) {
    const size_t size =
        std::min(std::string_view(rest.data(), rest.size()).find('<', kSliceBytes), rest.size());
    pugi::xml_document slice;
    Parse(rest.first(size), pugi::parse_fragment, slice);
    visit_children(slice);
    rest = rest.subspan(size);
  }
}

void Part::Fail(pugi::xml_node node, std::string_view cause) const {
  const size_t offset = long_lists_.empty() ? node.offset_debug() : OffsetOf(node.name());
  context_.Fail(fmt::format("part {}, offset {}: {}", Quoted(name_), offset, cause));
}

double Part::Number(pugi::xml_node node, std::string_view text) const {
  double number = 0;
  if (!ParseNumber(text, number) || !std::isfinite(number)) {
    Fail(node, fmt::format("{} needs a number but has {}", Quoted(node.name()), Quoted(text, 40)));
  }
  return number;
}

uint32_t Part::Index(pugi::xml_node node, std::string_view text) const {
  text = Trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  uint32_t index = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (error != std::errc() || end != text.data() + text.size()) {
    Fail(node, fmt::format("{} needs an index but has {}", Quoted(node.name()), Quoted(text, 40)));
  }
  return index;
}

std::vector<std::string_view> Part::Words(pugi::xml_node node, std::string_view attribute) const {
  std::vector<std::string_view> words;
  for (Scanner scanner(context_, Attribute(node, attribute)); scanner.SeekWord();) {
    words.push_back(scanner.Word());
  }
  return words;
}

glm::dmat4 Part::Transform(pugi::xml_node node) const {
  const std::vector<std::string_view> words = Words(node, "transform");
  if (!words.empty() && words.size() != 12) Fail(node, "a transform must have 12 numbers");
  glm::dmat4 matrix(1);
  for (int i = 0; i < static_cast<int>(words.size()); ++i)
    matrix[i / 3][i % 3] = Number(node, words[i]);
  return matrix;
}

pugi::xml_node Part::Resource(std::string_view kind, uint32_t id) const {
  const auto found = resources_.find({kind, id});
  if (found == resources_.end())
    context_.Fail(fmt::format("part {} has no {} {}", Quoted(name_), kind, id));
  return found->second;
}

const PropertyGroup* Part::FindProperties(uint32_t id) const {
  const auto found = groups_.find(id);
  return found == groups_.end() ? nullptr : &found->second;
}

const PropertyGroup& Part::RequireProperties(pugi::xml_node user, std::string_view id) const {
  const PropertyGroup* group = FindProperties(Index(user, id));
  if (group == nullptr) Fail(user, fmt::format("there is no property group {}", Quoted(id)));
  return *group;
}

const Property& Part::PropertyAt(pugi::xml_node user, const PropertyGroup& group,
                                 size_t index) const {
  if (index >= group.properties.size()) {
    Fail(user, fmt::format("property index {} is out of range: there are {}", index,
                           group.properties.size()));
  }
  return group.properties[index];
}

Property Part::ReadColor(pugi::xml_node node, std::string_view attribute) const {
  std::string_view text = Trimmed(Attribute(node, attribute));
  if (text.empty()) return {};
  if (text.starts_with('#')) text.remove_prefix(1);
  uint32_t bits = 0;
  const char* end = text.data() + text.size();
  if ((text.size() != 6 && text.size() != 8) ||
      std::from_chars(text.data(), end, bits, 16).ptr != end) {
    Fail(node, fmt::format("{} is not a colour", Quoted(text, 40)));
  }
  if (text.size() == 6) bits = bits << 8 | 255;
  const glm::vec4 color =
      glm::vec4(bits >> 24, bits >> 16 & 255, bits >> 8 & 255, bits & 255) / 255.F;
  return {.color = color, .alpha = color.a};
}

PropertyGroup Part::ReadPlainGroup(pugi::xml_node node) const {
  PropertyGroup group;
  if (LocalName(node.name()) == "texture2dgroup") {
    group.texture = Resource("texture2d", Index(node, Attribute(node, "texid")));
  }
  for (const pugi::xml_node entry : node) {
    const std::string_view kind = LocalName(entry.name());
    if (kind == "base") group.properties.push_back(ReadColor(entry, "displaycolor"));
    if (kind == "color") group.properties.push_back(ReadColor(entry, "color"));
    if (kind == "tex2coord") {
      const glm::dvec2 uv{Number(entry, Attribute(entry, "u")),
                          Number(entry, Attribute(entry, "v"))};
      group.properties.push_back({glm::vec3(1), uv});
    }
  }
  return group;
}

PropertyGroup Part::ReadComposites(pugi::xml_node node) const {
  const PropertyGroup& bases = RequireProperties(node, Attribute(node, "matid"));
  std::vector<glm::dvec3> colors;
  glm::dvec4 even_mix(0);
  for (const std::string_view index : Words(node, "matindices")) {
    colors.emplace_back(glm::max(PropertyAt(node, bases, Index(node, index)).color, 0.F));
    even_mix += glm::dvec4(colors.back(), 1);
  }
  if (colors.empty()) Fail(node, "a composite has no materials");

  PropertyGroup group;
  for (const pugi::xml_node composite : node) {
    const std::vector<std::string_view> shares = Words(composite, "values");
    glm::dvec4 mix(0);
    for (size_t i = 0; i < std::min(shares.size(), colors.size()); ++i) {
      mix += glm::dvec4(colors[i], 1) * std::clamp(Number(composite, shares[i]), 0.0, 1.0);
    }
    if (mix.w == 0) mix = even_mix;
    group.properties.push_back({glm::dvec3(mix) / mix.w});
  }
  return group;
}

// A material can show one texture, so only the top one is kept, over the colour of the first entry.
PropertyGroup Part::ReadLayers(pugi::xml_node node) const {
  std::vector<const PropertyGroup*> layers;
  for (const std::string_view id : Words(node, "pids"))
    layers.push_back(&RequireProperties(node, id));
  if (layers.size() > kMostLayers)
    Fail(node, fmt::format("there are more than {} layers", kMostLayers));
  const std::vector<std::string_view> methods = Words(node, "blendmethods");

  PropertyGroup group;
  for (const pugi::xml_node multi : node) {
    const std::vector<std::string_view> indices = Words(multi, "pindices");
    Property result;
    for (size_t i = 0; i < layers.size(); ++i) {
      const Property& layer =
          PropertyAt(multi, *layers[i], i < indices.size() ? Index(multi, indices[i]) : 0);
      const bool covers =
          result.color == kNoColor || i > methods.size() || methods[i - 1] != "multiply";
      if (layers[i]->texture) {
        group.texture = layers[i]->texture;
        result.uv = layer.uv;
        if (covers && result.color != kNoColor && !group.under_texture)
          group.under_texture = result.color;
      }
      if (layer.color == kNoColor) continue;
      if (layers[i]->texture || !covers) {
        result.color = covers ? layer.color : result.color * layer.color;
      } else {
        result.color = result.color == kNoColor ? layer.color
                                                : glm::mix(result.color, layer.color, layer.alpha);
      }
    }
    group.properties.push_back(result);
  }
  return group;
}

}  // namespace rastrum::three_mf
