#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/load_context.h"

namespace rastrum::ply {

enum class Storage { kText, kLittleEndian, kBigEndian };

enum class Type : uint8_t {
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kFloat32,
  kFloat64,
};

constexpr size_t SizeOf(Type type) {
  if (type >= Type::kFloat32) return type == Type::kFloat32 ? 4 : 8;
  return size_t{1} << (static_cast<int>(type) / 2);
}

// What a property means, whichever of its names it goes by.
enum Role : uint8_t {
  kX,
  kY,
  kZ,
  kNormalX,
  kNormalY,
  kNormalZ,
  kRed,
  kGreen,
  kBlue,
  kU,
  kV,
  kTextureNumber,
  kPackedColor,  // 0xAARRGGBB, as the Point Cloud Library writes it
  kEdgeStart,
  kEdgeEnd,
  kIndexList,
  kUvList,
  kUnused,
};

struct Property {
  Role role = kUnused;
  Type type = Type::kFloat32;
  bool is_list = false;
  Type length_type = Type::kUint8;
};

struct Element {
  enum class Kind { kVertex, kFace, kStrips, kEdge, kUnused };

  Kind kind = Kind::kUnused;
  std::string name{};
  size_t count = 0;
  std::vector<Property> properties{};
  // A stored colour component c means c * color_scale + color_offset.
  float color_scale = 1;
  float color_offset = 0;

  bool Has(Role role) const;
  bool HasColor() const { return (Has(kRed) && Has(kBlue)) || Has(kPackedColor); }
};

struct Header {
  Storage storage = Storage::kText;
  std::vector<Element> elements{};  // exactly one is of vertices
  std::vector<std::string_view> texture_files{};
  std::string_view body{};
};

// Fails if the file is too short for the counts that it declares.
Header ReadHeader(const LoadContext& context);

}  // namespace rastrum::ply
