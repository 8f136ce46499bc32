#include "formats/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>
#include <stdexcept>

namespace rastrum::gltf {
namespace {

Component ComponentOf(draco::DataType type, Json json) {
  switch (type) {
    case draco::DT_INT8:
      return Component::kInt8;
    case draco::DT_UINT8:
      return Component::kUint8;
    case draco::DT_INT16:
      return Component::kInt16;
    case draco::DT_UINT16:
      return Component::kUint16;
    case draco::DT_UINT32:
      return Component::kUint32;
    case draco::DT_FLOAT32:
      return Component::kFloat;
    default:
      json.Fail("the compressed data has a type that glTF does not allow");
  }
}

// The larger of the stream's counts of faces and vertices, which Draco allocates for on trust.
// Nothing if the header is bad or older than version 2.2, which glTF specifies.
std::optional<size_t> ClaimedCount(draco::DecoderBuffer buffer) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return std::nullopt;
  if (header.version_major != 2 || header.version_minor < 2) return std::nullopt;
  draco::GeometryMetadata metadata;
  if ((header.flags & METADATA_FLAG_MASK) != 0 &&
      !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
    return std::nullopt;
  }
  uint32_t first = 0;
  uint32_t second = 0;
  uint8_t traversal = 0;
  const bool read = header.encoder_type == draco::POINT_CLOUD
                        ? buffer.Decode(&first)
                        : (header.encoder_method != draco::MESH_EDGEBREAKER_ENCODING ||
                           buffer.Decode(&traversal)) &&
                              draco::DecodeVarint(&first, &buffer) &&
                              draco::DecodeVarint(&second, &buffer);
  return read ? std::optional<size_t>(std::max(first, second)) : std::nullopt;
}

}  // namespace

DracoMesh::DracoMesh(Bytes compressed, Json json, size_t declared_count) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(compressed.data()), compressed.size());
  const std::optional<size_t> claimed_count = ClaimedCount(buffer);
  if (!claimed_count) json.Fail("the compressed data is damaged, or older than Draco's format 2.2");
  // Exporters' counts are often a little off.
  if (*claimed_count > 2 * declared_count) {
    json.Fail("the compressed data holds far more than its accessors declare");
  }
  try {
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (decoded.ok()) points_ = std::move(decoded).value();
  } catch (const std::length_error&) {
    points_ = nullptr;  // Draco sizes vectors from counts that it has not checked
  }
  if (!points_) json.Fail("the compressed data is damaged");

  const auto* mesh = dynamic_cast<const draco::Mesh*>(points_.get());
  if (mesh == nullptr) return;
  indices_.reserve(size_t{3} * mesh->num_faces());
  for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh->face(face)) indices_.push_back(corner.value());
  }
}

Layout DracoMesh::Attribute(Json unique_id) {
  const draco::PointAttribute* attribute =
      points_->GetAttributeByUniqueId(static_cast<uint32_t>(unique_id.Size()));
  if (attribute == nullptr || attribute->buffer() == nullptr)
    unique_id.Fail("is not in the compressed data");
  const Component component = ComponentOf(attribute->data_type(), unique_id);

  // Vertices may share values, which are copied out to one for each.
  const size_t count = points_->num_points();
  const auto stride = static_cast<size_t>(attribute->byte_stride());
  const bool mapped = attribute->is_mapping_identity() || attribute->indices_map_size() >= count;
  BulkVector<std::byte>& array = arrays_.emplace_back(count * stride);
  for (uint32_t point = 0; point < count; ++point) {
    const size_t row = mapped ? attribute->mapped_index(draco::PointIndex(point)).value() : 0;
    if (!mapped || (row + 1) * stride > attribute->buffer()->data_size()) {
      unique_id.Fail("the compressed data is damaged");
    }
    std::memcpy(&array[point * stride], attribute->buffer()->data() + row * stride, stride);
  }
  return {.view = &views_.emplace_back(array, stride),
          .stride = stride,
          .count = count,
          .component = component,
          .width = static_cast<size_t>(attribute->num_components())};
}

}  // namespace rastrum::gltf
