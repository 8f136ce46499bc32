// The libFuzzer target for the format that RASTRUM_FUZZ_FORMAT names. Any input must give either an
// Error or a scene with finite vertices.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "formats/mtl.h"
#include "formats/one_line.h"
#include "formats/raw_mesh.h"
#include "formats/zip_writer.h"
#include "rastrum/error.h"
#include "rastrum/model_io.h"

namespace rastrum {
namespace {

void Check(const Scene& scene) {
  for (const Object& object : scene.objects) {
    if (object.material >= scene.materials.size()) std::abort();
    for (const auto* vectors : {&object.mesh.data().positions, &object.mesh.data().normals}) {
      if (!std::all_of(vectors->begin(), vectors->end(), IsFinite)) std::abort();
    }
  }
}

void Load(std::span<const std::byte> bytes) {
  const LoadOptions options{
      .format = RASTRUM_FUZZ_FORMAT,
      .limits = {.primitives = 1 << 20, .texture_pixels = 1 << 20, .unpacked_bytes = 1 << 24}};
  if (options.format == "mtl") {
    LoadContext context({}, "model.obj", {}, options);
    MaterialLibrary library(context, {});
    library.Add({bytes, "model.mtl"});
    library.Use("a");
    library.Use("b");
    library.LoadUsed();
  } else if (options.format == "3mf" && !AsText(bytes).starts_with("PK")) {
    // Checksums would keep nearly every mutation away from the XML.
    const std::string archive = Zip({{"3D/3dmodel.model", std::string(AsText(bytes))}});
    Check(LoadModelFromMemory(std::as_bytes(std::span(archive)), options));
  } else {
    Check(LoadModelFromMemory(bytes, options));
  }
}

}  // namespace
}  // namespace rastrum

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    rastrum::Load(std::as_bytes(std::span(data, size)));
  } catch (const rastrum::Error& error) {
    if (rastrum::OneLine(error.what()) != error.what()) std::abort();
  }
  return 0;
}
