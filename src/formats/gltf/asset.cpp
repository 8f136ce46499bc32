#include "formats/gltf/asset.h"

#include <fmt/core.h>
#ifdef RASTRUM_HAS_MESHOPT
#include <meshoptimizer.h>
#endif

#include <cstring>

#include "formats/ascii.h"
#include "formats/gltf/uri.h"
#include "formats/missing_library.h"

namespace rastrum::gltf {
namespace {

struct Meshopt {
  enum class Mode { kAttributes, kTriangles, kIndices };
  enum class Filter { kNone, kOctahedral, kQuaternion, kExponential };

  explicit Meshopt(Json json)
      : count(json["count"].Size()),
        stride(json["byteStride"].Size()),
        mode(static_cast<Mode>(json["mode"].Choice({"ATTRIBUTES", "TRIANGLES", "INDICES"}))) {
    if (const Json name = json["filter"]) {
      filter =
          static_cast<Filter>(name.Choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"}));
    }
    // meshoptimizer takes these rules for granted.
    if (!StrideIsAllowed() || (mode == Mode::kTriangles && count % 3 != 0)) {
      json.Fail("count, byteStride, mode and filter do not fit together");
    }
  }

  bool StrideIsAllowed() const {
    if (mode != Mode::kAttributes) return filter == Filter::kNone && (stride == 2 || stride == 4);
    if (filter == Filter::kOctahedral) return stride == 4 || stride == 8;
    if (filter == Filter::kQuaternion) return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
  }

#ifdef RASTRUM_HAS_MESHOPT
  bool Decode(Bytes compressed, std::byte* out) const {
    int (*decode)(void*, size_t, size_t, const unsigned char*, size_t) = meshopt_decodeVertexBuffer;
    if (mode == Mode::kTriangles) decode = meshopt_decodeIndexBuffer;
    if (mode == Mode::kIndices) decode = meshopt_decodeIndexSequence;
    const auto* in = reinterpret_cast<const unsigned char*>(compressed.data());
    if (decode(out, count, stride, in, compressed.size()) != 0) return false;
    if (filter == Filter::kOctahedral) meshopt_decodeFilterOct(out, count, stride);
    if (filter == Filter::kQuaternion) meshopt_decodeFilterQuat(out, count, stride);
    if (filter == Filter::kExponential) meshopt_decodeFilterExp(out, count, stride);
    return true;
  }
#endif

  size_t count;
  size_t stride;
  Mode mode;
  Filter filter = Filter::kNone;
};

}  // namespace

BufferView::BufferView(Bytes compressed, Json meshopt, size_t stride)
    : BufferView(compressed, stride) {
  const Meshopt layout(meshopt);
  size_ = layout.count * layout.stride;
  meshopt_ = meshopt;
}

Bytes BufferView::bytes() const {
  if (!meshopt_) return stored_;
#ifdef RASTRUM_HAS_MESHOPT
  const std::lock_guard lock(unpacking_);
  if (unpacked_.size() != size_) {
    BulkVector<std::byte> unpacked(size_);
    if (!Meshopt(*meshopt_).Decode(stored_, unpacked.data())) {
      meshopt_->Fail("the compressed data is damaged");
    }
    unpacked_ = std::move(unpacked);
  }
  return unpacked_;
#else
  meshopt_->Fail(MissingLibrary("meshopt compression", "libmeshoptimizer-dev"));
#endif
}

Asset::Chunks Asset::Split(const LoadContext& context) {
  constexpr size_t kFileHeaderSize = 12;
  constexpr size_t kChunkHeaderSize = 8;
  Bytes file = context.bytes();
  if (!AsText(file).starts_with("glTF")) return {.json = context.Text()};

  const auto take = [&](size_t offset, size_t size) {
    if (offset + size > file.size()) {
      context.FailAtOffset(
          file.size(), fmt::format("the GLB file is cut short: it needs {} bytes", offset + size));
    }
    return file.subspan(offset, size);
  };
  const auto word = [&](size_t offset) -> size_t {
    uint32_t value = 0;
    std::memcpy(&value, take(offset, 4).data(), 4);
    return value;
  };
  const auto has_type = [&](size_t chunk, std::string_view type) {
    return chunk + kChunkHeaderSize <= file.size() &&
           AsText(file).substr(chunk + 4).starts_with(type);
  };
  const auto contents = [&](size_t chunk) { return take(chunk + kChunkHeaderSize, word(chunk)); };

  if (word(4) != 2) {
    context.FailAtOffset(4,
                         fmt::format("GLB version {} is not supported, only version 2", word(4)));
  }
  Chunks chunks{.json = AsText(contents(kFileHeaderSize))};
  if (!has_type(kFileHeaderSize, "JSON")) {
    context.FailAtOffset(kFileHeaderSize, "the first chunk of the GLB file is not JSON");
  }
  // Some exporters leave the padding out of the file, and some out of the chunk's length.
  const size_t json_end = kFileHeaderSize + kChunkHeaderSize + chunks.json.size();
  for (const size_t chunk : {json_end, (json_end + 3) / 4 * 4}) {
    if (has_type(chunk, "BIN")) chunks.binary = contents(chunk);
  }
  // Some get the total wrong, which does not matter if both chunks are whole.
  if (!chunks.binary) take(0, word(8));
  if (chunks.json.starts_with("\xEF\xBB\xBF")) chunks.json.remove_prefix(3);
  return chunks;
}

Asset::Asset(LoadContext& context)
    : context_(context), chunks_(Split(context)), document_(chunks_.json, context) {
  const Json version = root()["asset"]["version"];
  std::string number(version.String(""));
  if (number.empty()) number = fmt::format("{}", version.Number());
  if (!number.starts_with('2')) {
    version.Fail(fmt::format("glTF {} is not supported, only glTF 2", Quoted(number)));
  }
  accessors_ = root()["accessors"].Items();
  buffers_ = root()["buffers"].Items();
  views_ = root()["bufferViews"].Items();
  open_buffers_.resize(buffers_.size());
  open_views_ = std::vector<std::optional<BufferView>>(views_.size());
}

std::optional<NamedBytes> Asset::Fetch(Json uri, std::string_view kind, bool required) {
  const std::string_view text = uri.String();
  if (IsDataUri(text)) {
    std::optional<BulkVector<std::byte>> bytes = DecodeDataUri(text);
    if (!bytes) uri.Fail("is not a valid data URI");
    return NamedBytes{.bytes = decoded_uris_.emplace_back(std::move(*bytes))};
  }
  // Some exporters do not escape a % in a file's name.
  std::string path = PercentDecode(text);
  const auto exists = [&](std::string_view name) {
    return !context_.side_files().Find(name).path.empty();
  };
  if (path != text && !exists(path) && exists(text)) path = text;
  return required ? context_.RequireSideFile(kind, path) : context_.OptionalSideFile(kind, path);
}

Bytes Asset::Buffer(size_t index) {
  std::optional<Bytes>& open = open_buffers_[index];
  if (open) return *open;
  const Json uri = buffers_[index]["uri"];
  const NamedBytes source = uri.String("").empty() && index == 0 && chunks_.binary
                                ? NamedBytes{.bytes = *chunks_.binary}
                                : Fetch(uri, "buffer", /*required=*/true).value_or(NamedBytes{});
  const size_t length = buffers_[index]["byteLength"].Size();
  if (length > source.bytes.size()) {
    buffers_[index].Fail(fmt::format("{} is cut short: it has {} of {} bytes",
                                     source.name.empty() ? "the data" : Quoted(source.name),
                                     source.bytes.size(), length));
  }
  return open.emplace(source.bytes);
}

Bytes Asset::Slice(Json range) {
  const Bytes buffer = Buffer(range["buffer"].Index(buffers_.size()));
  const size_t offset = range["byteOffset"].Size(0);
  const size_t length = range["byteLength"].Size();
  if (offset + length > buffer.size()) {
    range.Fail(
        fmt::format("ends at byte {}, but its buffer has {}", offset + length, buffer.size()));
  }
  return buffer.subspan(offset, length);
}

const BufferView& Asset::ViewAt(Json index) {
  constexpr size_t kLongestStride = 4096;  // glTF says 252
  const size_t i = index.Index(views_.size());
  std::optional<BufferView>& open = open_views_[i];
  if (open) return *open;
  const size_t stride = views_[i]["byteStride"].Size(0);
  if (stride > kLongestStride) views_[i]["byteStride"].Fail("is too large");
  const Json meshopt = views_[i]["extensions"]["EXT_meshopt_compression"];
  if (!meshopt) return open.emplace(Slice(views_[i]), stride);
  const BufferView& view = open.emplace(Slice(meshopt), meshopt, stride);
  Reserve(view.size(), 1);
  return view;
}

void Asset::Reserve(uint64_t count, uint64_t bytes_each) {
  reserved_bytes_ = AddProduct(reserved_bytes_, count, bytes_each);
  context_.CheckUnpackedBytes(reserved_bytes_);
}

}  // namespace rastrum::gltf
