// Cameras, options and rendering.
#include "bindings.h"
#include "rastrum/calibration.h"
#include "rastrum/framing.h"
#include "rastrum/ground_truth.h"
#include "rastrum/sequence.h"
#include "rastrum/shading_mode.h"
#include "rastrum/threads.h"
#include "rastrum/transform.h"

namespace rastrum::python {
namespace {

void BindCameras(nb::module_& module) {
  nb::enum_<CameraAxes>(module, "CameraAxes")
      .value("opengl", CameraAxes::kOpenGl)
      .value("opencv", CameraAxes::kOpenCv);
  nb::class_<Intrinsics>(module, "Intrinsics")
      .def(nb::init<>())
      .def_rw("fx", &Intrinsics::fx)
      .def_rw("fy", &Intrinsics::fy)
      .def_rw("cx", &Intrinsics::cx)
      .def_rw("cy", &Intrinsics::cy)
      .def_rw("skew", &Intrinsics::skew)
      .def_rw("width", &Intrinsics::width)
      .def_rw("height", &Intrinsics::height);
  nb::class_<Camera>(module, "Camera")
      .def(nb::init<>())
      .def_rw("camera_to_world", &Camera::camera_to_world)
      .def_rw("vertical_fov_degrees", &Camera::vertical_fov_degrees)
      .def_rw("orthographic_height", &Camera::orthographic_height)
      .def_rw("near", &Camera::near)
      .def_rw("far", &Camera::far)
      .def_rw("aspect", &Camera::aspect)
      .def_rw("name", &Camera::name)
      .def_rw("intrinsics", &Camera::intrinsics)
      .def_rw("axes", &Camera::axes);
  nb::class_<Shot>(module, "Shot")
      .def(nb::init<>())
      .def_rw("camera", &Shot::camera)
      .def_rw("width", &Shot::width)
      .def_rw("height", &Shot::height);
  nb::class_<Framing>(module, "Framing")
      .def(nb::init<>())
      .def_rw("eye", &Framing::eye)
      .def_rw("target", &Framing::target)
      .def_rw("up", &Framing::up)
      .def_rw("azimuth_degrees", &Framing::azimuth_degrees)
      .def_rw("elevation_degrees", &Framing::elevation_degrees)
      .def_rw("vertical_fov_degrees", &Framing::vertical_fov_degrees)
      .def_rw("orthographic", &Framing::orthographic)
      .def_rw("zoom", &Framing::zoom);
  module.def("camera_from_opencv", CameraFromOpenCv);
  module.def("camera_from_opengl", CameraFromOpenGl);
  module.def("intrinsics_of", IntrinsicsOf);
  module.def("world_to_camera", WorldToCamera);
  module.def("look_at", [](const glm::dvec3& eye, const glm::dvec3& target, const glm::dvec3& up) {
    glm::dmat4 camera_to_world = glm::transpose(glm::dmat3(LookAt(eye, target, up)));
    camera_to_world[3] = {eye, 1};
    return camera_to_world;
  });
  module.def("named_view", [](const std::string& name, const Framing& framing) {
    return std::get<Framing>(NamedView(name, framing).camera);
  });
  module.def("frame_scene", [](EditableScene& scene, double aspect, const Framing& framing) {
    const PreparedScene snapshot = scene.Snapshot();
    const nb::gil_scoped_release release;
    return FrameScene(snapshot, aspect, framing);
  });
}

void BindOptions(nb::module_& module) {
  nb::enum_<Fill>(module, "Fill")
      .value("solid", Fill::kSolid)
      .value("wireframe", Fill::kWireframe)
      .value("points", Fill::kPoints);
  nb::enum_<Edges>(module, "Edges")
      .value("none", Edges::kNone)
      .value("feature", Edges::kFeature)
      .value("all", Edges::kAll)
      .value("wireframe", Edges::kWireframe);
  nb::enum_<LightSource>(module, "LightSource")
      .value("studio", LightSource::kStudio)
      .value("scene", LightSource::kScene);
  nb::enum_<ToneMap>(module, "ToneMap")
      .value("none", ToneMap::kNone)
      .value("neutral", ToneMap::kNeutral);
  nb::enum_<Space>(module, "Space").value("camera", Space::kCamera).value("world", Space::kWorld);
  const nb::class_<Environment> environment(module, "Environment");
  module.def(
      "make_environment",
      [](const Input<float, nb::shape<-1, -1, 4>>& panorama) {
        return Environment(ToGrid<Color, float>(panorama));
      },
      WithoutGil());
  nb::class_<RenderOptions>(module, "RenderOptions")
      .def(nb::init<>())
      .def_rw("background", &RenderOptions::background)
      .def_rw("samples", &RenderOptions::samples)
      .def_rw("supersample", &RenderOptions::supersample)
      .def_rw("edges", &RenderOptions::edges)
      .def_rw("color", &RenderOptions::color)
      .def_rw("lighting", &RenderOptions::lighting)
      .def_rw("environment", &RenderOptions::environment)
      .def_rw("show_environment", &RenderOptions::show_environment)
      .def_rw("shadows", &RenderOptions::shadows)
      .def_rw("ambient_occlusion", &RenderOptions::ambient_occlusion)
      .def_rw("up", &RenderOptions::up)
      .def_rw("exposure", &RenderOptions::exposure)
      .def_rw("tone_map", &RenderOptions::tone_map)
      .def_rw("point_size", &RenderOptions::point_size)
      .def_rw("line_width", &RenderOptions::line_width)
      .def_rw("anisotropy", &RenderOptions::anisotropy)
      .def("use_shading",
           [](RenderOptions& options, const std::string& name) {
             ShadingMode::Named(name).ApplyTo(options);
           })
      .def("use_isa", [](RenderOptions& options, const std::string& name) {
        options.isa = IsaFromName(name);
      });
  nb::class_<Outputs>(module, "Outputs")
      .def(nb::init<>())
      .def_rw("color", &Outputs::color)
      .def_rw("depth", &Outputs::depth)
      .def_rw("normal", &Outputs::normal)
      .def_rw("instance", &Outputs::instance)
      .def_rw("face", &Outputs::face)
      .def_rw("barycentric", &Outputs::barycentric)
      .def_rw("uv", &Outputs::uv)
      .def_rw("position", &Outputs::position)
      .def_rw("normal_space", &Outputs::normal_space)
      .def_rw("position_space", &Outputs::position_space);
}

nb::dict ToDict(GroundTruth truth, const Shot& shot, const nb::list& attribute_names) {
  nb::dict arrays;
  if (!truth.color.empty()) arrays["color"] = ToArray<uint8_t>(std::move(truth.color));
  if (!truth.depth.empty()) arrays["depth"] = ToArray<float>(std::move(truth.depth));
  if (!truth.normal.empty()) arrays["normal"] = ToArray<float>(std::move(truth.normal));
  if (!truth.instance.empty()) arrays["instance"] = ToArray<int32_t>(std::move(truth.instance));
  if (!truth.face.empty()) arrays["face"] = ToArray<int32_t>(std::move(truth.face));
  if (!truth.barycentric.empty())
    arrays["barycentric"] = ToArray<float>(std::move(truth.barycentric));
  if (!truth.uv.empty()) arrays["uv"] = ToArray<float>(std::move(truth.uv));
  if (!truth.position.empty()) arrays["position"] = ToArray<float>(std::move(truth.position));
  for (size_t i = 0; i < truth.attributes.size(); ++i) {
    const size_t height = shot.height;
    const size_t width = shot.width;
    const size_t channels = truth.attributes[i].size() / (height * width);
    float* values = truth.attributes[i].data();
    const nb::object name = attribute_names[i];
    arrays[name] = ArrayOwning(std::move(truth.attributes[i]), values, {height, width, channels});
  }
  return arrays;
}

// Each attribute has one array for each object, with a column for each channel.
nb::list RenderShots(const PreparedScene& scene, const std::vector<Shot>& shots, Outputs outputs,
                     const RenderOptions& options, int threads, const nb::list& attribute_names,
                     const std::vector<std::vector<Input<float, nb::ndim<2>>>>& attributes) {
  for (const auto& arrays : attributes) {
    VertexAttribute& attribute = outputs.attributes.emplace_back();
    for (const auto& array : arrays) {
      attribute.channels = static_cast<int>(array.shape(1));
      attribute.of_object.emplace_back(array.data(), array.size());
    }
  }
  std::vector<GroundTruth> results;
  {
    const nb::gil_scoped_release release;
    const ThreadLimit limit(threads);
    results = RenderGroundTruth(scene, shots, outputs, options);
  }
  nb::list frames;
  for (size_t i = 0; i < shots.size(); ++i)
    frames.append(ToDict(std::move(results[i]), shots[i], attribute_names));
  return frames;
}

}  // namespace

void BindRender(nb::module_& module) {
  BindCameras(module);
  BindOptions(module);
  nb::class_<PreparedScene>(module, "Snapshot").def("render", RenderShots);
  module.def("snapshot", &EditableScene::Snapshot);
  module.def("thread_count", ThreadCount);
}

}  // namespace rastrum::python
