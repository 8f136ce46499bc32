// A glTF file and its bytes: the GLB container, buffers, and buffer views, plain or compressed.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "formats/gltf/json.h"
#include "formats/load_context.h"
#include "rastrum/memory.h"

namespace rastrum::gltf {

using Bytes = std::span<const std::byte>;

class BufferView {
 public:
  BufferView(Bytes bytes, size_t stride) : stored_(bytes), size_(bytes.size()), stride_(stride) {}
  // `meshopt` is an EXT_meshopt_compression object.
  BufferView(Bytes compressed, Json meshopt, size_t stride);

  size_t size() const { return size_; }
  size_t stride() const { return stride_; }  // 0 if elements are tightly packed
  // The first call decompresses. Any thread may call it.
  Bytes bytes() const;

 private:
  Bytes stored_;
  size_t size_;
  size_t stride_;
  std::optional<Json> meshopt_;
  mutable std::mutex unpacking_;
  mutable BulkVector<std::byte> unpacked_;
};

// Only the loading thread may use it. Buffers are opened when a view first needs them.
class Asset {
 public:
  // Fails unless the file is glTF 2.
  explicit Asset(LoadContext& context);

  LoadContext& context() { return context_; }
  Json root() const { return document_.root(); }
  Json AccessorAt(Json index) const { return accessors_[index.Index(accessors_.size())]; }
  const BufferView& ViewAt(Json index);
  // The bytes of a data URI or a side file. A side file that is not `required` may be missing.
  std::optional<NamedBytes> Fetch(Json uri, std::string_view kind, bool required);

  // Counts memory that the file asks for against the limit on unpacked bytes, before it is taken.
  // A small file can ask for any amount: by compression, by instancing, or by naming one accessor
  // many times.
  void Reserve(uint64_t count, uint64_t bytes_each);

 private:
  struct Chunks {
    std::string_view json{};
    std::optional<Bytes> binary{};
  };
  static Chunks Split(const LoadContext& context);
  Bytes Buffer(size_t index);
  Bytes Slice(Json range);

  LoadContext& context_;
  Chunks chunks_;
  JsonDocument document_;
  std::vector<Json> accessors_;
  std::vector<Json> buffers_;
  std::vector<Json> views_;
  std::vector<std::optional<Bytes>> open_buffers_;
  std::vector<std::optional<BufferView>> open_views_;
  std::deque<BulkVector<std::byte>> decoded_uris_;
  uint64_t reserved_bytes_ = 0;
};

// Stops at the largest value instead of wrapping around.
inline uint64_t AddProduct(uint64_t total, uint64_t a, uint64_t b) {
  uint64_t result = 0;
  const bool overflow =
      __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(total, result, &result);
  return overflow ? UINT64_MAX : result;
}

}  // namespace rastrum::gltf
