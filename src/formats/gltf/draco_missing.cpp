// Takes the place of draco.cpp in a build without Draco.
#include "formats/gltf/draco.h"
#include "formats/missing_library.h"

namespace rastrum::gltf {

DracoMesh::DracoMesh(Bytes /*compressed*/, Json json, size_t /*declared_count*/) {
  json.Fail(MissingLibrary("Draco compression", "libdraco-dev"));
}

Layout DracoMesh::Attribute(Json unique_id) { unique_id.Fail("is not in the compressed data"); }

}  // namespace rastrum::gltf
