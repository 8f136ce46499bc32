// Wavefront MTL, with the usual extensions for emission and physically based shading.
#include "formats/mtl.h"

#include <fmt/core.h>

#include <cmath>
#include <set>
#include <utility>

#include "formats/ascii.h"
#include "formats/classic_material.h"
#include "formats/scanner.h"

namespace rastrum {
namespace {

std::string_view Unquoted(std::string_view text) {
  const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  return quoted ? text.substr(1, text.size() - 2) : text;
}

// Names may hold '#', as in "Material #25", so this is only for a second attempt.
std::string_view WithoutComment(std::string_view text) {
  return Unquoted(Trimmed(text.substr(0, std::min(text.find(" #"), text.find("\t#")))));
}

// Writers differ in letter case, and in whether they keep a name's spaces.
std::string LooseName(std::string_view name) {
  std::string loose = ToLower(WithoutComment(name));
  std::erase_if(loose, [](char c) { return c == ' ' || c == '\t' || c == '_'; });
  return loose;
}

class MaterialParser {
 public:
  MaterialParser(LoadContext& context, const NamedBytes& file, std::string_view text)
      : context_(context), file_(file), scanner_(context, text) {}

  ClassicMaterial Parse(std::string_view name) {
    ClassicMaterial material{.name = std::string(name)};
    std::optional<float> dissolve;
    std::optional<float> transparency;
    for (; scanner_.SeekWord(); scanner_.SkipLine()) {
      keyword_ = scanner_.Word();
      const std::string key = ToLower(keyword_);
      if (key == "kd") material.diffuse = ReadColor();
      if (key == "ks") material.specular = ReadColor();
      if (key == "ke") material.emissive = ReadColor();
      if (key == "ns") material.shininess = ReadValue();
      if (key == "pr") material.roughness = ReadValue();
      if (key == "pm") material.metallic = ReadValue();
      if (key == "d") dissolve = ReadValue();
      if (key == "tr") transparency = ReadValue();
      if (key == "map_kd") material.diffuse_map = ReadMap();
      if (key == "map_ke") material.emissive_map = ReadMap();
      if (key == "map_d" || key == "map_opacity") material.opacity_map = ReadMap();
      if (key == "bump" || key == "map_bump") material.bump_map = ReadMap();
      if (key == "norm" || key == "map_kn") material.normal_map = ReadMap();
      if (key == "map_pr") material.roughness_map = ReadMap();
      if (key == "map_pm") material.metallic_map = ReadMap();
    }
    // "Tr 1" on its own comes from writers that mean opacity by it.
    material.opacity = dissolve.value_or(transparency && *transparency < 1 ? 1 - *transparency : 1);
    return material;
  }

 private:
  bool TryValue(float& value) {
    double number = 0;
    if (!scanner_.TryNumber(number) || !(std::abs(number) < 1e30)) return false;
    value = static_cast<float>(number);
    return true;
  }

  std::optional<float> ReadValue() {
    if (Matches(scanner_.PeekWord(), "-halo")) scanner_.Word();
    if (float value = 0; TryValue(value)) return value;
    context_.Warn(fmt::format("{}: {} is ignored where no plain number follows it", file_.name,
                              Quoted(keyword_)));
    return std::nullopt;
  }

  // One number stands for a grey.
  std::optional<glm::vec3> ReadColor() {
    const std::optional<float> red = ReadValue();
    if (!red) return std::nullopt;
    glm::vec3 color(*red);
    if (TryValue(color.g)) TryValue(color.b);
    const bool bytes = Matches(keyword_, "kd") && std::max({color.r, color.g, color.b}) > 8;
    return bytes ? color / 255.F : color;
  }

  void ReadPair(glm::vec2& pair) {
    float third = 0;
    if (TryValue(pair.x) && TryValue(pair.y)) TryValue(third);
  }

  // False at the file's name.
  bool ReadMapOption(ClassicMap& map) {
    static const std::set<std::string> kUnusedWithOneValue = {
        "-blendu", "-blendv", "-boost", "-cc", "-colorspace", "-texres", "-type"};
    const Scanner start = scanner_;
    const std::string option = ToLower(scanner_.Word());
    glm::vec2 unused(0);
    if (option == "-s") {
      ReadPair(map.scale);
    } else if (option == "-o") {
      ReadPair(map.offset);
    } else if (option == "-t" || option == "-mm") {
      ReadPair(unused);
    } else if (option == "-bm") {
      TryValue(map.strength);
    } else if (option == "-clamp") {
      if (Matches(scanner_.Word(), "on")) map.sampler.wrap_u = map.sampler.wrap_v = Wrap::kClamp;
    } else if (option == "-imfchan") {
      const size_t channel = std::string_view("rgbm").find(ToLower(scanner_.Word()));
      if (channel != std::string_view::npos) map.channel = static_cast<int>(channel);
    } else if (kUnusedWithOneValue.contains(option)) {
      scanner_.Word();
    } else {
      scanner_ = start;
      return false;
    }
    return true;
  }

  ClassicMap ReadMap() {
    ClassicMap map;
    while (ReadMapOption(map)) {
    }
    std::string_view name = Unquoted(scanner_.RestOfLine());
    if (name.empty()) return map;
    const std::filesystem::path folder = std::filesystem::path(file_.name).parent_path();
    if (context_.side_files().Find(name, folder).path.empty()) {
      // A comment may follow the name, and so may options.
      name = WithoutComment(name);
      for (size_t dash = name.find(" -"); dash != std::string_view::npos;
           dash = name.find(" -", dash + 1)) {
        MaterialParser options(context_, file_, name.substr(dash));
        if (!options.ReadMapOption(map)) continue;
        while (options.ReadMapOption(map)) {
        }
        name = Trimmed(name.substr(0, dash));
      }
    }
    map.file = context_.OptionalSideFile("texture", name, folder).value_or(NamedBytes{});
    map.named = true;
    return map;
  }

  LoadContext& context_;
  const NamedBytes& file_;
  Scanner scanner_;
  std::string_view keyword_;
};

}  // namespace

MaterialLibrary::MaterialLibrary(LoadContext& context, std::span<const std::string_view> lines)
    : context_(context), unnamed_(lines.empty()) {
  std::set<std::string_view> seen;
  for (const std::string_view line : lines) {
    if (line.empty() || !seen.insert(line).second) continue;
    // A line is one name, which may have spaces, or else several.
    if (TryAdd(Unquoted(line)) || TryAdd(WithoutComment(line))) continue;
    std::vector<std::string_view> missing;
    size_t words = 0;
    for (Scanner scanner(context, line); !scanner.AtLineEnd(); ++words) {
      const std::string_view word = Unquoted(scanner.Word());
      if (!TryAdd(word)) missing.push_back(word);
    }
    if (missing.size() == words) missing = {Unquoted(line)};
    for (const std::string_view name : missing) context.OptionalSideFile("material library", name);
    complete_ = complete_ && missing.empty();
  }
  // Files get renamed together, while the name inside stays.
  if (!complete_) TryAddNamesake();
}

void MaterialLibrary::TryAddNamesake() {
  TryAdd(std::filesystem::path(context_.name()).stem().string() + ".mtl");
}

bool MaterialLibrary::TryAdd(std::string_view reference) {
  if (context_.side_files().Find(reference).path.empty()) return false;
  const std::optional<NamedBytes> file = context_.OptionalSideFile("material library", reference);
  if (file) Add(*file);
  return true;
}

void MaterialLibrary::Add(const NamedBytes& file) {
  const auto [kept, is_new] = files_.try_emplace(file.name, file);
  if (!is_new) return;
  Definition* open = nullptr;
  for (Scanner scanner(context_, LoadContext::TextOf(file)); scanner.SeekWord();
       scanner.SkipLine()) {
    const size_t rest = scanner.rest().size();
    if (!Matches(scanner.Word(), "newmtl")) continue;
    if (open != nullptr) open->text.remove_suffix(rest);
    const std::string_view name = scanner.RestOfLine();
    const auto [entry, first] =
        definitions_.try_emplace(name, Definition{&kept->second, name, scanner.rest()});
    open = first ? &entry->second : nullptr;
    names_by_loose_name_.try_emplace(LooseName(name), name);
  }
}

std::optional<size_t> MaterialLibrary::UseOnly() {
  return definitions_.size() == 1 ? Use(definitions_.begin()->first) : std::nullopt;
}

std::optional<size_t> MaterialLibrary::Use(std::string_view name) {
  if (std::exchange(unnamed_, false)) TryAddNamesake();
  auto entry = definitions_.find(name);
  if (entry == definitions_.end()) {
    const auto loose = names_by_loose_name_.find(LooseName(name));
    // "Material #2" is not "Material #1" with another comment.
    if (loose != names_by_loose_name_.end() &&
        (WithoutComment(name) == name || WithoutComment(loose->second) == loose->second)) {
      entry = definitions_.find(loose->second);
    }
  }
  if (entry == definitions_.end()) {
    const bool means_none = name.empty() || name == "(null)" || name == "None";
    if (complete_ && !files_.empty() && !means_none) {
      context_.Warn(fmt::format("material {} is not defined", Quoted(name)));
    }
    return std::nullopt;
  }
  Definition& definition = entry->second;
  if (!definition.index) {
    definition.index = used_.size();
    used_.push_back(&definition);
  }
  return definition.index;
}

std::vector<Material> MaterialLibrary::LoadUsed() {
  std::vector<ClassicMaterial> materials;
  materials.reserve(used_.size());
  for (const Definition* definition : used_) {
    materials.push_back(
        MaterialParser(context_, *definition->file, definition->text).Parse(definition->name));
  }
  return ConvertMaterials(context_, materials);
}

}  // namespace rastrum
