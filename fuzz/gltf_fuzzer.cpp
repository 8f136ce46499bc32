// The glTF and GLB reader, and a pose from each animation that it accepts.
#include <cstddef>
#include <cstdint>
#include <span>

#include "rastrum/animation.h"
#include "rastrum/error.h"
#include "rastrum/model_io.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const rastrum::LoadOptions options{
      .format = "gltf",
      .limits = {.primitives = 1 << 16, .texture_pixels = 1 << 16, .unpacked_bytes = 1 << 22}};
  rastrum::Scene scene;
  try {
    scene = rastrum::LoadModelFromMemory(std::as_bytes(std::span(data, size)), options);
  } catch (const rastrum::Error&) {
    return 0;
  }
  for (size_t i = 0; i < rastrum::Animations(scene).size(); ++i) rastrum::Pose(scene, i, 1.5);
  return 0;
}
