// One XML part of a 3MF package, and the resources in it.
#pragma once

#include <cstdint>
#include <functional>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "formats/load_context.h"
#include "formats/raw_mesh.h"
#include "formats/zip_archive.h"

namespace rastrum::three_mf {

// Writers choose their own namespace prefixes, so names are compared without them.
std::string_view LocalName(const char* name);
pugi::xml_node Child(pugi::xml_node node, std::string_view name);
// Empty if there is none.
std::string_view Attribute(pugi::xml_node node, std::string_view name);

// What a triangle's corner looks like. Colours are sRGB.
struct Property {
  glm::vec3 color = kNoColor;
  glm::vec2 uv{0};
  float alpha = 1;  // matters only between layers; SolidWorks writes 0 for opaque parts
};

// Base materials, colours, composites, texture coordinates or layers of those.
struct PropertyGroup {
  std::vector<Property> properties{};
  pugi::xml_node texture{};
  std::optional<glm::vec3> under_texture{};  // what shows where the texture is clear
};

class Part {
 public:
  Part(const LoadContext& context, ZipArchive& archive, std::string_view name);

  pugi::xml_node root() const { return document_.document_element(); }
  // Visits the children of `list` that have a name. For "vertices" and "triangles" it is the only
  // way to reach them, and works once.
  void ForEach(pugi::xml_node list, std::string_view name,
               const std::function<void(pugi::xml_node)>& visit) const;
  // An "object" or a "texture2d".
  pugi::xml_node Resource(std::string_view kind, uint32_t id) const;
  // Null for a resource that is of no known kind or does not exist.
  const PropertyGroup* FindProperties(uint32_t id) const;
  const Property& PropertyAt(pugi::xml_node user, const PropertyGroup& group, size_t index) const;

  // These fail unless `text`, which is from `node`, is what they return.
  double Number(pugi::xml_node node, std::string_view text) const;
  uint32_t Index(pugi::xml_node node, std::string_view text) const;
  glm::dmat4 Transform(pugi::xml_node node) const;
  [[noreturn]] void Fail(pugi::xml_node node, std::string_view cause) const;

 private:
  // The children of a long list, which as a tree would take several times the memory of their text.
  struct LongList {
    size_t place;  // in outline_
    std::span<char> text;
  };

  std::span<char> TakeOutLongLists();
  // In the part, of a place in it or in outline_.
  size_t OffsetOf(const char* place) const;
  void Parse(std::span<char> text, unsigned options, pugi::xml_document& document) const;
  std::vector<std::string_view> Words(pugi::xml_node node, std::string_view attribute) const;
  Property ReadColor(pugi::xml_node node, std::string_view attribute) const;
  const PropertyGroup& RequireProperties(pugi::xml_node user, std::string_view id) const;
  PropertyGroup ReadPlainGroup(pugi::xml_node node) const;
  PropertyGroup ReadComposites(pugi::xml_node node) const;
  PropertyGroup ReadLayers(pugi::xml_node node) const;

  const LoadContext& context_;
  std::string name_;
  std::span<char> xml_;
  std::string outline_;  // the part without its long lists, if it has any
  std::vector<LongList> long_lists_;
  pugi::xml_document document_;
  std::map<std::pair<std::string_view, uint32_t>, pugi::xml_node> resources_;
  std::map<uint32_t, PropertyGroup> groups_;
};

}  // namespace rastrum::three_mf
