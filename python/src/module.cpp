// The extension rastrum._core: files, the canvas and the command.
#include <nanobind/stl/filesystem.h>

#include "bindings.h"
#include "main.h"
#include "rastrum/canvas.h"
#include "rastrum/error.h"
#include "rastrum/file_io.h"
#include "rastrum/ground_truth_io.h"
#include "rastrum/image_io.h"
#include "rastrum/version.h"
#include "values.h"

namespace rastrum::python {
namespace {

template <class Encode>
nb::bytes EncodeWithoutGil(const Encode& encode) {
  const std::vector<std::byte> file = [&] {
    const nb::gil_scoped_release release;
    return encode();
  }();
  return nb::bytes(file.data(), file.size());
}

template <class T>
nb::bytes EncodeValues(const Input<T, nb::ndim<3>>& array, const std::string& format,
                       PngCoding coding, double depth_scale) {
  const auto size = [&](size_t axis) { return static_cast<int>(array.shape(axis)); };
  return EncodeWithoutGil([&] {
    return EncodeArray({array.data(), size(1), size(0), size(2)}, format, coding, depth_scale);
  });
}

void BindFiles(nb::module_& module) {
  nb::enum_<PngCoding>(module, "PngCoding")
      .value("unsigned", PngCoding::kUnsigned)
      .value("depth", PngCoding::kDepth)
      .value("normal", PngCoding::kNormal)
      .value("face", PngCoding::kFace);
  module.def("encode_array", EncodeValues<uint8_t>).def("encode_array", EncodeValues<uint16_t>);
  module.def("encode_array", EncodeValues<int32_t>).def("encode_array", EncodeValues<float>);
  module.def("encode_image", [](const Input<uint8_t, nb::shape<-1, -1, 4>>& pixels,
                                const std::string& format) {
    return EncodeWithoutGil([&] { return EncodeImage(ToGrid<Rgba8, uint8_t>(pixels), format); });
  });
  module.def("write_file", [](const std::filesystem::path& path, const nb::bytes& bytes) {
    const std::span contents(static_cast<const std::byte*>(bytes.data()), bytes.size());
    const nb::gil_scoped_release release;
    WriteFileAtomically(path, contents);
  });
  module.def("load_image", [](const std::filesystem::path& path) {
    return ToArray<uint8_t>([&] {
      const nb::gil_scoped_release release;
      return LoadImage(path);
    }());
  });
  module.def("load_float_image", [](const std::filesystem::path& path) {
    return ToArray<float>([&] {
      const nb::gil_scoped_release release;
      return LoadFloatImage(path);
    }());
  });
}

// Each row of `shapes` is one to three vertices, and each vertex is x, y, red, green, blue, alpha.
void DrawShapes(Canvas& canvas, const Input<float, nb::shape<-1, -1, 6>>& shapes, Fill fill) {
  static_assert(sizeof(Vertex) == 6 * sizeof(float));
  const size_t corners = shapes.shape(1);
  const auto* v = reinterpret_cast<const Vertex*>(shapes.data());
  for (size_t i = 0; i < shapes.shape(0); ++i, v += corners) {
    if (corners == 1) canvas.DrawPixel(v[0]);
    if (corners == 2) canvas.DrawLine(v[0], v[1]);
    if (corners == 3) canvas.DrawPrimitive(v[0], v[1], v[2], fill);
  }
}

// The Python class holds a lock around these.
void BindCanvas(nb::module_& module) {
  nb::class_<Canvas>(module, "Canvas")
      .def(nb::init<int, int, const Color&>())
      .def("clear", &Canvas::Clear)
      .def("draw", DrawShapes, WithoutGil())
      .def("pixels", [](Canvas& canvas) {
        return ToArray<uint8_t>([&] {
          const nb::gil_scoped_release release;
          return Image(canvas.Pixels());
        }());
      });
  module.def("barycentric", GetBarycentricCoord);
}

int RunCommand(const std::vector<nb::bytes>& words) {
  std::vector<const char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].c_str();
  return cli::Main(static_cast<int>(words.size()), argv.data());
}

}  // namespace
}  // namespace rastrum::python

NB_MODULE(_core, module) {  // NOLINT: nanobind's macro
  namespace python = rastrum::python;
  // Daemon threads and caches may rightly hold objects when the interpreter ends.
  nanobind::set_leak_warnings(false);
  const nanobind::exception<rastrum::Error> error(module, "Error", PyExc_ValueError);
  module.attr("version") = std::string(rastrum::Version());
  python::BindScene(module);
  python::BindRender(module);
  python::BindExplain(module);
  python::BindFiles(module);
  python::BindCanvas(module);
  module.def("parse_color", [](const std::string& text) { return rastrum::cli::ParseColor(text); });
  module.def("run_command", python::RunCommand);
}
