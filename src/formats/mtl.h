#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/load_context.h"

namespace rastrum {

// The MTL files of one OBJ file. Only the materials that are used are parsed and loaded.
class MaterialLibrary {
 public:
  // `lines` are what follows each "mtllib". A file that cannot be found is a warning.
  MaterialLibrary(LoadContext& context, std::span<const std::string_view> lines);
  // Adds the materials in a file that lasts as long as the library.
  void Add(const NamedBytes& file);

  // The index that the material will have in LoadUsed(), or nothing if it is not defined.
  std::optional<size_t> Use(std::string_view name);
  // For a model that names no material: the same, of the only one that is defined.
  std::optional<size_t> UseOnly();
  std::vector<Material> LoadUsed();

 private:
  struct Definition {
    const NamedBytes* file;
    std::string_view name;
    std::string_view text;
    std::optional<size_t> index{};
  };

  bool TryAdd(std::string_view reference);
  void TryAddNamesake();

  LoadContext& context_;
  std::map<std::string, NamedBytes> files_;
  bool complete_ = true;
  bool unnamed_ = false;  // the model names no library, and none has been looked for
  std::map<std::string_view, Definition> definitions_;
  std::map<std::string, std::string_view> names_by_loose_name_;
  std::vector<const Definition*> used_;
};

}  // namespace rastrum
