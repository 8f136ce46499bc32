// Meshes, materials, lights and scenes.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>

#include "bindings.h"
#include "rastrum/animation.h"
#include "rastrum/model_io.h"

namespace rastrum::python {
namespace {

template <int kColumns>
using Rows = Input<float, nb::shape<-1, kColumns>>;

template <int kColumns>
std::vector<glm::vec<kColumns, float>> ToVectors(const Rows<kColumns>& array) {
  const auto* first = reinterpret_cast<const glm::vec<kColumns, float>*>(array.data());
  return {first, first + array.shape(0)};
}

Mesh MakeMesh(int topology, const Input<uint32_t, nb::ndim<1>>& indices, const Rows<3>& positions,
              const Rows<3>& normals, const Rows<4>& colors, const Rows<2>& uv0, const Rows<2>& uv1,
              const Rows<4>& tangents) {
  return Mesh({static_cast<Topology>(topology),
               ToVectors<3>(positions),
               ToVectors<3>(normals),
               ToVectors<4>(colors),
               ToVectors<2>(uv0),
               ToVectors<2>(uv1),
               ToVectors<4>(tangents),
               {indices.data(), indices.data() + indices.size()}});
}

// The arguments of MakeMesh, as read-only views.
nb::tuple PartsOf(const Mesh& mesh) {
  const auto view = [&mesh]<class Vector>(const std::vector<Vector>& array) {
    return ArrayOwning(mesh, reinterpret_cast<const float*>(array.data()),
                       {array.size(), sizeof(Vector) / sizeof(float)});
  };
  const MeshData& data = mesh.data();
  return nb::make_tuple(static_cast<int>(data.topology),
                        ArrayOwning(mesh, data.indices.data(), {data.indices.size()}),
                        view(data.positions), view(data.normals), view(data.colors), view(data.uv0),
                        view(data.uv1), view(data.tangents));
}

nb::object FacesOf(const Mesh& mesh) {
  const size_t corners = mesh.corners_per_primitive();
  std::vector<uint32_t> faces(mesh.primitive_count() * corners);
  for (size_t i = 0; i < mesh.primitive_count(); ++i) {
    std::copy_n(mesh.Primitive(i).data(), corners, &faces[i * corners]);
  }
  const uint32_t* values = faces.data();
  return ArrayOwning(std::move(faces), values, {mesh.primitive_count(), corners});
}

// Copies of a mesh or a texture have the same key.
void BindArrays(nb::module_& module) {
  module.def("make_mesh", MakeMesh, WithoutGil());
  nb::class_<Mesh>(module, "Mesh")
      .def("parts", PartsOf)
      .def("faces", FacesOf)
      .def("key", [](const Mesh& mesh) { return reinterpret_cast<uintptr_t>(&mesh.data()); });

  module.def(
      "make_texture",
      [](const Input<uint8_t, nb::shape<-1, -1, 4>>& pixels, bool srgb) {
        return Texture(ToGrid<Rgba8, uint8_t>(pixels), srgb ? Encoding::kSrgb : Encoding::kLinear);
      },
      WithoutGil());
  nb::class_<Texture>(module, "Texture")
      .def("key",
           [](const Texture& texture) {
             return texture ? reinterpret_cast<uintptr_t>(&texture.image()) : 0;
           })
      .def("srgb", [](const Texture& texture) { return texture.encoding() == Encoding::kSrgb; })
      .def("pixels", [](const Texture& texture) {
        const Image& image = texture.image();
        return ArrayOwning(
            texture, reinterpret_cast<const uint8_t*>(image.Row(0)),
            {static_cast<size_t>(image.height()), static_cast<size_t>(image.width()), 4});
      });

  module.def(
      "decode_colors",
      [](const nb::ndarray<float, nb::shape<-1, 4>, nb::c_contig>& array) {
        for (Color& color : std::span(reinterpret_cast<Color*>(array.data()), array.shape(0))) {
          color = SrgbToLinear(color);
        }
      },
      WithoutGil());
}

void BindMaterials(nb::module_& module) {
  nb::enum_<Filter>(module, "Filter")
      .value("nearest", Filter::kNearest)
      .value("linear", Filter::kLinear);
  nb::enum_<MipFilter>(module, "MipFilter")
      .value("none", MipFilter::kNone)
      .value("nearest", MipFilter::kNearest)
      .value("linear", MipFilter::kLinear);
  nb::enum_<Wrap>(module, "Wrap")
      .value("repeat", Wrap::kRepeat)
      .value("clamp", Wrap::kClamp)
      .value("mirror", Wrap::kMirror);
  nb::enum_<AlphaMode>(module, "AlphaMode")
      .value("opaque", AlphaMode::kOpaque)
      .value("mask", AlphaMode::kMask)
      .value("blend", AlphaMode::kBlend);
  nb::enum_<Light::Type>(module, "LightType")
      .value("directional", Light::Type::kDirectional)
      .value("point", Light::Type::kPoint)
      .value("spot", Light::Type::kSpot);
  nb::class_<Sampler>(module, "Sampler")
      .def(nb::init<>())
      .def_rw("magnify", &Sampler::magnify)
      .def_rw("minify", &Sampler::minify)
      .def_rw("mip", &Sampler::mip)
      .def_rw("wrap_u", &Sampler::wrap_u)
      .def_rw("wrap_v", &Sampler::wrap_v)
      .def_rw("anisotropy", &Sampler::anisotropy);
  nb::class_<TextureMap>(module, "TextureMap")
      .def(nb::init<>())
      .def_rw("texture", &TextureMap::texture)
      .def_rw("sampler", &TextureMap::sampler)
      .def_rw("uv_set", &TextureMap::uv_set)
      .def_rw("uv_transform", &TextureMap::uv_transform);
  nb::class_<Material>(module, "Material")
      .def(nb::init<>())
      .def_rw("name", &Material::name)
      .def_rw("base_color", &Material::base_color)
      .def_rw("base_color_map", &Material::base_color_map)
      .def_rw("metallic", &Material::metallic)
      .def_rw("roughness", &Material::roughness)
      .def_rw("metallic_roughness_map", &Material::metallic_roughness_map)
      .def_rw("normal_map", &Material::normal_map)
      .def_rw("normal_scale", &Material::normal_scale)
      .def_rw("occlusion_map", &Material::occlusion_map)
      .def_rw("occlusion_strength", &Material::occlusion_strength)
      .def_rw("emissive", &Material::emissive)
      .def_rw("emissive_map", &Material::emissive_map)
      .def_rw("ior", &Material::ior)
      .def_rw("specular", &Material::specular)
      .def_rw("specular_map", &Material::specular_map)
      .def_rw("specular_color", &Material::specular_color)
      .def_rw("specular_color_map", &Material::specular_color_map)
      .def_rw("glossiness_map", &Material::glossiness_map)
      .def_rw("clearcoat", &Material::clearcoat)
      .def_rw("clearcoat_map", &Material::clearcoat_map)
      .def_rw("clearcoat_roughness", &Material::clearcoat_roughness)
      .def_rw("clearcoat_roughness_map", &Material::clearcoat_roughness_map)
      .def_rw("clearcoat_normal_map", &Material::clearcoat_normal_map)
      .def_rw("clearcoat_normal_scale", &Material::clearcoat_normal_scale)
      .def_rw("sheen_color", &Material::sheen_color)
      .def_rw("sheen_color_map", &Material::sheen_color_map)
      .def_rw("sheen_roughness", &Material::sheen_roughness)
      .def_rw("sheen_roughness_map", &Material::sheen_roughness_map)
      .def_rw("transmission", &Material::transmission)
      .def_rw("transmission_map", &Material::transmission_map)
      .def_rw("alpha_mode", &Material::alpha_mode)
      .def_rw("alpha_cutoff", &Material::alpha_cutoff)
      .def_rw("double_sided", &Material::double_sided)
      .def_rw("unlit", &Material::unlit);
  nb::class_<Light>(module, "Light")
      .def(nb::init<>())
      .def_rw("type", &Light::type)
      .def_rw("color", &Light::color)
      .def_rw("intensity", &Light::intensity)
      .def_rw("position", &Light::position)
      .def_rw("direction", &Light::direction)
      .def_rw("range", &Light::range)
      .def_rw("inner_cone_radians", &Light::inner_cone_radians)
      .def_rw("outer_cone_radians", &Light::outer_cone_radians);
}

std::pair<EditableScene, std::vector<std::string>> Load(const std::filesystem::path& path,
                                                        LoadOptions options) {
  std::vector<std::string> warnings;
  options.on_warning = [&](const std::string& warning) { warnings.push_back(warning); };
  EditableScene scene(LoadModel(path, options));
  return {std::move(scene), std::move(warnings)};
}

template <class T>
void BindPart(nb::class_<EditableScene>& type, const char* name, T Scene::*part) {
  type.def_prop_rw(
      name, [part](const EditableScene& self) { return self.scene().*part; },
      [part](EditableScene& self, T value) { self.Edit().*part = std::move(value); });
}

void BindEditableScene(nb::module_& module) {
  nb::class_<Object>(module, "Object")
      .def_ro("mesh", &Object::mesh)
      .def_ro("pose", &Object::object_to_world)
      .def_ro("material", &Object::material)
      .def_ro("name", &Object::name);
  nb::class_<EditableScene> scene(module, "Scene");
  BindPart(scene, "objects", &Scene::objects);
  BindPart(scene, "materials", &Scene::materials);
  BindPart(scene, "lights", &Scene::lights);
  BindPart(scene, "cameras", &Scene::cameras);
  BindPart(scene, "up", &Scene::up);
  scene.def(nb::init<>())
      .def(nb::init<const EditableScene&>())
      .def("put_material",
           [](EditableScene& self, size_t index, const Material& material) {
             std::vector<Material>& materials = self.Edit().materials;
             materials.resize(std::max(materials.size(), index + 1));
             materials[index] = material;
           })
      .def("put_object",
           [](EditableScene& self, size_t index, const Mesh& mesh, const glm::dmat4& pose,
              int64_t material) {
             std::vector<Object>& objects = self.Edit().objects;
             if (index == objects.size()) objects.push_back({mesh});
             objects.at(index) = {mesh, pose,
                                  material < 0 ? std::nullopt : std::optional<size_t>(material)};
           })
      .def("bounds",
           [](EditableScene& self) {
             const std::optional<Bounds> bounds = self.Snapshot().bounds();
             return bounds ? std::vector{bounds->min, bounds->max} : std::vector<glm::dvec3>();
           })
      .def("animations",
           [](const EditableScene& self) {
             nb::list list;
             for (const AnimationInfo& info : Animations(self.scene()))
               list.append(nb::make_tuple(info.name, info.duration));
             return list;
           })
      .def("posed", [](const EditableScene& self, size_t animation, double seconds) {
        // Another thread may edit the scene meanwhile.
        const Scene still = self.scene();  // NOLINT(performance-unnecessary-copy-initialization)
        const nb::gil_scoped_release release;
        return EditableScene(Pose(still, animation, seconds));
      });

  nb::class_<LoadLimits>(module, "LoadLimits")
      .def(nb::init<>())
      .def_rw("primitives", &LoadLimits::primitives)
      .def_rw("texture_pixels", &LoadLimits::texture_pixels)
      .def_rw("unpacked_bytes", &LoadLimits::unpacked_bytes)
      .def_rw("nesting", &LoadLimits::nesting)
      .def_rw("objects", &LoadLimits::objects);
  nb::class_<LoadOptions>(module, "LoadOptions")
      .def(nb::init<>())
      .def_rw("format", &LoadOptions::format)
      .def_rw("variant", &LoadOptions::variant)
      .def_rw("asset_root", &LoadOptions::asset_root)
      .def_rw("limits", &LoadOptions::limits);
  module.def("load", Load, WithoutGil());
}

}  // namespace

PreparedScene EditableScene::Snapshot() {
  const uint64_t version = version_;
  PreparedScene prepared = prepared_;
  if (prepared_version_ == version) return prepared;
  {
    Scene copy = scene_;
    const nb::gil_scoped_release release;
    prepared = PreparedScene(std::move(copy), prepared);
  }
  prepared_ = prepared;
  prepared_version_ = version;
  return prepared;
}

void BindScene(nb::module_& module) {
  BindArrays(module);
  BindMaterials(module);
  BindEditableScene(module);
}

}  // namespace rastrum::python
