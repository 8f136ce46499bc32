// 3MF: the core specification, with the production and materials extensions.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "formats/ascii.h"
#include "formats/classic_material.h"
#include "formats/readers.h"
#include "formats/scanner.h"
#include "formats/three_mf_part.h"

namespace rastrum {
namespace three_mf {
namespace {

constexpr uint64_t kBytesPerPlacement = 512;

// An object resource, or the build. Its totals count each mesh once for every placement.
struct Assembly {
  struct Component {
    Assembly* assembly;
    glm::dmat4 transform;
  };

  const Part* part = nullptr;
  pugi::xml_node node{};
  std::vector<Object> objects{};
  std::vector<Component> components{};

  enum { kNew, kOpen, kDone } state = kNew;
  uint64_t primitives = 0;
  uint64_t placed_objects = 0;
  uint64_t placements = 1;
  uint64_t depth = 0;
};

uint64_t SaturatedSum(uint64_t a, uint64_t b) { return a + std::min(b, UINT64_MAX - a); }

Wrap WrapOf(std::string_view style) {
  if (style == "mirror") return Wrap::kMirror;
  return style == "clamp" || style == "none" ? Wrap::kClamp : Wrap::kRepeat;
}

// The attributes of one element that have the given names, found in a single pass.
template <size_t kCount>
std::array<std::string_view, kCount> Attributes(pugi::xml_node node,
                                                const std::array<std::string_view, kCount>& names) {
  std::array<std::string_view, kCount> values{};
  for (pugi::xml_attribute found = node.first_attribute(); found; found = found.next_attribute()) {
    const auto name = std::find(names.begin(), names.end(), LocalName(found.name()));
    if (name != names.end()) values[name - names.begin()] = found.value();
  }
  return values;
}

class Package {
 public:
  explicit Package(LoadContext& context) : context_(context), archive_(context) {}

  Scene Read() {
    const Part& root = PartNamed(RootPartName());
    Assembly build{.part = &root, .node = Child(root.root(), "build")};
    Resolve(build);
    context_.CheckPrimitives(build.primitives);
    context_.CheckObjects(build.placed_objects);
    archive_.Charge(std::min(build.placements, UINT64_MAX / kBytesPerPlacement) *
                    kBytesPerPlacement);
    Place(build);
    LoadTextures();
    return std::move(scene_);
  }

 private:
  std::string RootPartName() {
    constexpr std::string_view kRelationships = "_rels/.rels";
    constexpr const char* kUsualRoot = "/3D/3dmodel.model";
    // A package that was unpacked, edited and packed again often has its folder around it.
    if (!archive_.Contains(kRelationships) && !archive_.Contains(kUsualRoot)) {
      const std::string name = archive_.FirstEndingIn(kRelationships);
      if (!name.empty()) archive_.EnterFolder(name.substr(0, name.size() - kRelationships.size()));
    }
    if (archive_.Contains(kRelationships)) {
      for (const pugi::xml_node relationship : PartNamed(kRelationships).root()) {
        if (Attribute(relationship, "Type").ends_with("/3dmodel")) {
          return std::string(Attribute(relationship, "Target"));
        }
      }
    }
    return kUsualRoot;
  }

  const Part& PartNamed(std::string_view name) {
    const auto [entry, is_new] =
        parts_.try_emplace(ZipArchive::PlainName(name), context_, archive_, name);
    if (is_new) CheckExtensions(entry->second);
    return entry->second;
  }

  void CheckExtensions(const Part& part) const {
    const pugi::xml_node model = part.root();
    for (Scanner prefixes(context_, Attribute(model, "requiredextensions")); prefixes.SeekWord();) {
      const std::string_view prefix = prefixes.Word();
      const std::string_view space = Attribute(model, prefix);
      const auto is = [space](std::string_view name) {
        return space.find(name) != std::string_view::npos;
      };
      // Slices are a second description of a mesh that is there too.
      if (is("/production/") || is("/material/") || is("/slice/") || is("/trianglesets/")) continue;
      part.Fail(model, fmt::format("the required extension {} is not supported",
                                   Quoted(space.empty() ? prefix : space)));
    }
  }

  // Reads all that `build` uses, depth first and each once, and adds up the totals.
  void Resolve(Assembly& build) {
    Open(build);
    std::vector<std::pair<Assembly*, size_t>> path = {{&build, 0}};
    while (!path.empty()) {
      auto& [parent, next] = path.back();
      if (next == parent->components.size()) {
        parent->state = Assembly::kDone;
        path.pop_back();
        continue;
      }
      Assembly& child = *parent->components[next].assembly;
      if (child.state == Assembly::kOpen) child.part->Fail(child.node, "components form a cycle");
      if (child.state == Assembly::kNew) {
        context_.CheckNesting(path.size());
        Open(child);
        path.emplace_back(&child, 0);
        continue;
      }
      parent->primitives = SaturatedSum(parent->primitives, child.primitives);
      parent->placed_objects = SaturatedSum(parent->placed_objects, child.placed_objects);
      parent->placements = SaturatedSum(parent->placements, child.placements);
      parent->depth = std::max(parent->depth, child.depth + 1);
      ++next;
    }
    context_.CheckNesting(build.depth);
  }

  void Open(Assembly& assembly) {
    assembly.state = Assembly::kOpen;
    const Part& part = *assembly.part;
    const bool is_build = LocalName(assembly.node.name()) == "build";
    for (const pugi::xml_node use : is_build ? assembly.node : Child(assembly.node, "components")) {
      if (LocalName(use.name()) != (is_build ? "item" : "component")) continue;
      const std::string_view path = Attribute(use, "path");
      const Part& home = path.empty() ? part : PartNamed(path);
      const pugi::xml_node node =
          home.Resource("object", part.Index(use, Attribute(use, "objectid")));
      Assembly& used =
          assemblies_.try_emplace(node, Assembly{.part = &home, .node = node}).first->second;
      assembly.components.push_back({&used, part.Transform(use)});
    }
    if (Child(assembly.node, "mesh")) assembly.objects = ReadMesh(part, assembly.node);
    for (const Object& object : assembly.objects)
      assembly.primitives += object.mesh.primitive_count();
    assembly.placed_objects = assembly.objects.size();
  }

  void Place(Assembly& build) {
    std::vector<Assembly::Component> pending = {{&build, glm::dmat4(1)}};
    while (!pending.empty()) {
      const auto [assembly, to_world] = pending.back();
      pending.pop_back();
      for (Object object : assembly->objects) {
        object.object_to_world = to_world * object.object_to_world;
        scene_.objects.push_back(std::move(object));
      }
      for (auto use = assembly->components.rbegin(); use != assembly->components.rend(); ++use) {
        pending.push_back({use->assembly, to_world * use->transform});
      }
    }
  }

  std::vector<Object> ReadMesh(const Part& part, pugi::xml_node object) {
    constexpr size_t kLongestName = 256;  // each placement has a copy
    const pugi::xml_node mesh = Child(object, "mesh");
    if (Child(mesh, "beamlattice")) context_.Warn("beam lattices are left out");
    std::vector<glm::dvec3> positions;
    part.ForEach(Child(mesh, "vertices"), "vertex", [&](pugi::xml_node vertex) {
      const auto [x, y, z] = Attributes<3>(vertex, {"x", "y", "z"});
      positions.push_back({part.Number(vertex, x), part.Number(vertex, y), part.Number(vertex, z)});
    });

    RawMesh raw;
    ReadTriangles(part, object, positions.size(), raw);
    if (raw.corners.empty()) return {};
    for (RawMesh::Part& piece : raw.parts)
      piece.name = Attribute(object, "name").substr(0, kLongestName);
    raw.SetPositions(positions);
    Release(positions);
    return BuildObjects(context_, std::move(raw));
  }

  // Each textured group of properties makes a part of the mesh. All else is part 0.
  void ReadTriangles(const Part& part, pugi::xml_node object, size_t vertices, RawMesh& raw) {
    const std::string_view object_pid = Attribute(object, "pid");
    const std::string_view object_index = Attribute(object, "pindex");
    std::map<const PropertyGroup*, size_t> part_of_group = {{nullptr, 0}};
    const pugi::xml_node triangles = Child(Child(object, "mesh"), "triangles");
    part.ForEach(triangles, "triangle", [&](pugi::xml_node triangle) {
      auto values = Attributes<7>(triangle, {"v1", "v2", "v3", "p1", "p2", "p3", "pid"});
      std::replace(values.begin() + 3, values.end(), std::string_view("-1"), std::string_view());
      if (values[3].empty() && object_pid.empty() && !values[6].empty()) values[3] = "0";
      const size_t first = raw.corners.size();
      for (size_t corner = 0; corner < 3; ++corner) {
        raw.corners.push_back(part.Index(triangle, values[corner]));
        if (raw.corners.back() < vertices) continue;
        part.Fail(triangle, fmt::format("vertex index {} is out of range: there are {} vertices",
                                        raw.corners.back(), vertices));
      }

      const bool own = !values[3].empty();
      const std::string_view pid = own && !values[6].empty() ? values[6] : object_pid;
      const PropertyGroup* group =
          pid.empty() ? nullptr : part.FindProperties(part.Index(triangle, pid));
      if (group == nullptr && !pid.empty())
        context_.Warn(fmt::format("property group {} is not known", Quoted(pid)));
      const PropertyGroup* textured = group != nullptr && group->texture ? group : nullptr;
      const auto [entry, is_new] = part_of_group.try_emplace(textured, raw.parts.size());
      if (is_new) raw.parts.push_back({.material = MaterialOf(*textured)});
      if (entry->second != raw.runs.back().part) raw.runs.push_back({entry->second, first});
      if (group == nullptr) return;

      raw.colors.values.resize(first, kNoColor);
      if (textured != nullptr) raw.uvs.values.resize(first, glm::vec2(0));
      for (size_t corner = 0; corner < 3; ++corner) {
        std::string_view index = values[values[3 + corner].empty() ? 3 : 3 + corner];
        if (!own) index = object_index.empty() ? "0" : object_index;
        const Property& property = part.PropertyAt(triangle, *group, part.Index(triangle, index));
        raw.colors.values.push_back(property.color);
        if (textured != nullptr) raw.uvs.values.push_back(property.uv);
      }
    });
    raw.colors.binding = raw.uvs.binding = Binding::kCorner;
    if (!raw.colors.values.empty()) raw.colors.values.resize(raw.corners.size(), kNoColor);
    if (!raw.uvs.values.empty()) raw.uvs.values.resize(raw.corners.size(), glm::vec2(0));
  }

  size_t MaterialOf(const PropertyGroup& group) {
    const auto [entry, is_new] = material_of_group_.try_emplace(&group, textured_groups_.size());
    if (is_new) textured_groups_.push_back(&group);
    return entry->second;
  }

  void LoadTextures() {
    std::vector<TextureSource> sources;
    for (const PropertyGroup* group : textured_groups_) {
      const std::string_view path = Attribute(group->texture, "path");
      sources.emplace_back();
      if (!archive_.Contains(path) || parts_.contains(ZipArchive::PlainName(path))) {
        context_.Warn(fmt::format("texture {} is not in the archive", Quoted(path)));
      } else if (!context_.options().geometry_only) {
        sources.back().file = {archive_.Unpack(path), Quoted(path)};
      }
    }
    for (const Texture& texture : context_.LoadTextures(sources)) {
      const PropertyGroup& group = *textured_groups_[scene_.materials.size()];
      TextureMap map{group.under_texture ? FlattenOver(context_, texture, *group.under_texture)
                                         : texture};
      map.sampler.wrap_u = WrapOf(Attribute(group.texture, "tilestyleu"));
      map.sampler.wrap_v = WrapOf(Attribute(group.texture, "tilestylev"));
      if (Attribute(group.texture, "filter") == "nearest") map.sampler.magnify = Filter::kNearest;
      scene_.materials.push_back({.base_color_map = map});
    }
  }

  LoadContext& context_;
  ZipArchive archive_;
  std::map<std::string, Part> parts_;
  std::map<pugi::xml_node, Assembly> assemblies_;
  std::map<const PropertyGroup*, size_t> material_of_group_;
  std::vector<const PropertyGroup*> textured_groups_;
  Scene scene_{.up = {0, 0, 1}};
};

}  // namespace
}  // namespace three_mf

Scene Read3mf(LoadContext& context) { return three_mf::Package(context).Read(); }

}  // namespace rastrum
