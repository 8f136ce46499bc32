// Stanford PLY. One quick pass finds where blocks of records start, and the blocks are then read in
// parallel, by the same code for text and for both byte orders.
#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cmath>
#include <glm/common.hpp>

#include "formats/ascii.h"
#include "formats/binary.h"
#include "formats/line_index.h"
#include "formats/ply_header.h"
#include "formats/raw_mesh.h"
#include "formats/readers.h"
#include "formats/scanner.h"
#include "rastrum/error.h"

namespace rastrum {
namespace ply {
namespace {

constexpr size_t kBlockRecords = 4096;

std::string EndsEarly(const Element& element, size_t record) {
  return fmt::format("the file ends after {} of its {} {} elements", record, element.count,
                     Quoted(element.name));
}

constexpr std::string_view kGoesOn = "the file goes on after the elements that its header declares";

// Text with a record on each line or, if `flowing`, with line breaks anywhere. Lines are preferred
// because some writers put more on them than the header says.
class TextValues {
 public:
  TextValues(const Scanner& scanner, bool flowing) : scanner_(scanner), flowing_(flowing) {}

  [[gnu::always_inline]] double Number(Type /*type*/) {
    if (flowing_) scanner_.SeekWord();
    return scanner_.Number();
  }
  int64_t Integer(Type /*type*/) {
    if (flowing_) scanner_.SeekWord();
    return scanner_.Integer();
  }
  void BeginRecord() { scanner_.SeekWord(); }
  void EndRecord() {
    if (!flowing_) scanner_.SkipLine();
  }

  void SkipRecords(const Element& element, size_t begin, size_t end) {
    for (size_t record = begin; record < end; ++record, EndRecord()) {
      if (!scanner_.SeekWord()) Fail(EndsEarly(element, record));
      if (!flowing_) continue;
      for (const Property& property : element.properties) {
        int64_t values = property.is_list ? Integer(property.length_type) : 1;
        for (; values > 0; --values) {
          if (!scanner_.SeekWord()) Fail(EndsEarly(element, record));
          scanner_.Word();
        }
      }
    }
  }
  void CheckEnd() {
    double number = 0;
    if (scanner_.SeekWord() && scanner_.TryNumber(number)) Fail(kGoesOn);
  }
  [[noreturn]] void Fail(std::string_view cause) const { scanner_.Fail(cause); }

 private:
  Scanner scanner_;
  bool flowing_;
};

// Only SkipRecords checks for the end of the file, so it must have passed over what is read.
template <std::endian kOrder>
class BinaryValues {
 public:
  BinaryValues(const LoadContext& context, std::string_view body)
      : context_(&context), next_(body.data()), end_(body.data() + body.size()) {}

  double Number(Type type) {
    if (type == Type::kFloat32) return Next<float>();
    return type == Type::kFloat64 ? Next<double>() : static_cast<double>(Integer(type));
  }
  int64_t Integer(Type type) {
    if (type == Type::kInt32) return Next<int32_t>();
    if (type == Type::kUint8) return Next<uint8_t>();
    return type == Type::kUint32 ? Next<uint32_t>() : RareInteger(type);
  }
  void BeginRecord() {}
  void EndRecord() {}

  void SkipRecords(const Element& element, size_t begin, size_t end) {
    // Records are nearly always alike. Assuming so saves waiting for each length before the next.
    std::vector<std::pair<size_t, size_t>> length_bytes;
    while (begin < end) {
      const char* model = next_;
      SkipRecord(element, begin++, length_bytes);
      const auto size = static_cast<size_t>(next_ - model);
      const char* next = next_;
      const auto is_like_model = [&](const std::pair<size_t, size_t>& bytes) {
        return next[bytes.first] == model[bytes.first] &&
               (bytes.second == 1 ||
                std::memcmp(next + bytes.first, model + bytes.first, bytes.second) == 0);
      };
      while (begin < end && static_cast<size_t>(end_ - next) >= size &&
             std::all_of(length_bytes.begin(), length_bytes.end(), is_like_model)) {
        next += size;
        ++begin;
      }
      next_ = next;
    }
  }
  void CheckEnd() const {
    if (!IsPadding({next_, Left()})) Fail(kGoesOn);
  }
  [[noreturn]] void Fail(std::string_view cause) const {
    context_->FailAtOffset(context_->bytes().size() - Left(), cause);
  }

 private:
  size_t Left() const { return static_cast<size_t>(end_ - next_); }

  template <class T>
  T Next() {
    next_ += sizeof(T);
    return LoadValue<T, kOrder>(next_ - sizeof(T));
  }

  int64_t RareInteger(Type type) {
    if (type == Type::kInt8) return Next<int8_t>();
    if (type == Type::kInt16) return Next<int16_t>();
    if (type == Type::kUint16) return Next<uint16_t>();
    if (type < Type::kFloat32) return Next<int64_t>();
    const double number = type == Type::kFloat32 ? Next<float>() : Next<double>();
    if (number != std::floor(number) || std::abs(number) > 1e18) Fail("expected a whole number");
    return static_cast<int64_t>(number);
  }

  // Notes the offset and size of each list's length.
  void SkipRecord(const Element& element, size_t record,
                  std::vector<std::pair<size_t, size_t>>& length_bytes) {
    const char* start = next_;
    length_bytes.clear();
    for (const Property& property : element.properties) {
      size_t values = 1;
      if (property.is_list) {
        if (Left() < SizeOf(property.length_type)) Fail(EndsEarly(element, record));
        length_bytes.emplace_back(next_ - start, SizeOf(property.length_type));
        values = Integer(property.length_type);
      }
      if (values > Left() || values * SizeOf(property.type) > Left())
        Fail(EndsEarly(element, record));
      next_ += values * SizeOf(property.type);
    }
  }

  const LoadContext* context_;
  const char* next_;
  const char* end_;
};

// The values of one record, by role.
struct Record {
  std::array<double, kUnused + 1> scalars{};
  std::vector<uint32_t> indices{};  // kNoIndex starts a new strip
  std::vector<float> uvs{};

  glm::dvec3 Vector(Role first) const {
    return {scalars[first], scalars[first + 1], scalars[first + 2]};
  }
  glm::vec3 Color(const Element& element) const {
    if (const double packed = scalars[kPackedColor]; packed > 0 && packed <= UINT32_MAX) {
      const auto bits = static_cast<uint32_t>(packed);
      return glm::vec3(bits >> 16 & 255, bits >> 8 & 255, bits & 255) / 255.F;
    }
    const glm::vec3 color = glm::vec3(Vector(kRed)) * element.color_scale + element.color_offset;
    return element.color_offset == 0 ? color : glm::clamp(color, 0.F, 1.F);
  }
};

class Body {
 public:
  Body(LoadContext& context, const Header& header) : context_(context), header_(header) {}

  template <class Values>
  struct Block {
    const Element* element;
    size_t begin;
    size_t end;
    Values values;
  };

  // `skip(values, element, begin, end)` moves past records.
  template <class Values, class Skip = decltype(&Values::SkipRecords)>
  std::vector<Block<Values>> FindBlocks(Values values, Skip skip = &Values::SkipRecords) const {
    std::vector<Block<Values>> blocks;
    for (const Element& element : header_.elements) {
      if (element.kind == Element::Kind::kFace) context_.CheckPrimitives(element.count);
      for (size_t begin = 0; begin < element.count; begin += kBlockRecords) {
        const size_t end = std::min(element.count, begin + kBlockRecords);
        if (element.kind != Element::Kind::kUnused)
          blocks.push_back({&element, begin, end, values});
        std::invoke(skip, values, element, begin, end);
      }
    }
    values.CheckEnd();
    return blocks;
  }

  template <class Values>
  Scene Read(const std::vector<Block<Values>>& blocks) {
    AllocateVertices();
    if (!ReadIfAllTriangles(blocks)) {
      std::vector<RawMesh> pieces(blocks.size());
      ParallelFor(blocks.size(), [&](size_t index, int /*worker*/) {
        if (blocks[index].element->kind == Element::Kind::kVertex) {
          ReadVertices(blocks[index]);
        } else {
          pieces[index] = ReadPrimitives(blocks[index]);
        }
      });
      context_.DoneWithFile();
      JoinRuns(pieces);
      mesh_.JoinPrimitives(pieces);
    }
    mesh_.SetPositions(positions_);
    Release(positions_);
    Scene scene{.materials = LoadMaterials()};
    scene.objects = BuildObjects(context_, std::move(mesh_));
    return scene;
  }

 private:
  void AllocateVertices() {
    for (const Element& element : header_.elements) {
      if (element.kind != Element::Kind::kVertex) continue;
      CheckMeshSize(context_, element.count, 0);
      positions_.resize(element.count);
      PreparePages(positions_.data(), element.count * sizeof(glm::dvec3));
      if (element.Has(kNormalZ)) ResizeLarge(mesh_.normals.values, element.count);
      if (element.HasColor()) ResizeLarge(mesh_.colors.values, element.count);
      if (element.Has(kU) && element.Has(kV)) ResizeLarge(mesh_.uvs.values, element.count);
    }
  }

  // Most files have only bare triangles, whose corners can go straight to their final places.
  template <class Values>
  bool ReadIfAllTriangles(const std::vector<Block<Values>>& blocks) {
    const Element* faces = nullptr;
    for (Block<Values> block : blocks) {
      if (block.element->kind == Element::Kind::kVertex) continue;
      if (faces != nullptr && faces != block.element) return false;
      faces = block.element;
      if (faces->kind != Element::Kind::kFace || faces->properties.size() != 1) return false;
      block.values.BeginRecord();
      if (block.values.Integer(faces->properties[0].length_type) != 3) return false;
    }
    if (faces == nullptr) return false;

    ResizeLarge(mesh_.corners, 3 * faces->count);
    std::atomic<bool> all_triangles = true;
    ParallelFor(blocks.size(), [&](size_t index, int /*worker*/) {
      if (blocks[index].element != faces) return ReadVertices(blocks[index]);
      if (all_triangles && !ReadTriangles(blocks[index])) all_triangles = false;
    });
    all_triangles ? context_.DoneWithFile() : Release(mesh_.corners);
    return all_triangles;
  }

  template <class Values>
  bool ReadTriangles(const Block<Values>& block) {
    const Property list = block.element->properties[0];
    Values values = block.values;
    uint32_t* corner = &mesh_.corners[3 * block.begin];
    for (size_t face = block.begin; face < block.end; ++face) {
      values.BeginRecord();
      if (values.Integer(list.length_type) != 3) return false;
      for (int i = 0; i < 3; ++i) *corner++ = CheckedIndex(values, values.Integer(list.type));
      values.EndRecord();
    }
    return true;
  }

  template <class Values>
  uint32_t CheckedIndex(const Values& values, int64_t index) const {
    if (static_cast<uint64_t>(index) >= positions_.size()) FailIndex(values, index);
    return static_cast<uint32_t>(index);
  }

  template <class Values>
  [[noreturn]] void FailIndex(Values values, int64_t index) const {
    values.Fail(fmt::format("vertex index {} is out of range: there are {} vertices", index,
                            positions_.size()));
  }

  template <class Values>
  void ReadList(Values& values, const Element& element, const Property& property,
                Record& record) const {
    const int64_t length = values.Integer(property.length_type);
    if (length < 0) values.Fail("a list has a negative length");
    if (property.role == kIndexList) {
      const bool strips = element.kind == Element::Kind::kStrips;
      record.indices.clear();
      for (int64_t i = 0; i < length; ++i) {
        const int64_t index = values.Integer(property.type);
        const bool restart = strips && (index == -1 || index == kNoIndex);
        record.indices.push_back(restart ? kNoIndex : CheckedIndex(values, index));
      }
      return;
    }
    if (property.role == kUvList) record.uvs.clear();
    for (int64_t i = 0; i < length; ++i) {
      const double number = values.Number(property.type);
      if (property.role == kUvList) record.uvs.push_back(static_cast<float>(number));
    }
  }

  template <class Values>
  void ReadRecord(Values& values, const Element& element, Record& record) const {
    values.BeginRecord();
    for (const Property& property : element.properties) {
      if (property.is_list) {
        ReadList(values, element, property, record);
      } else if (property.role == kEdgeStart || property.role == kEdgeEnd) {
        record.scalars[property.role] = CheckedIndex(values, values.Integer(property.type));
      } else {
        record.scalars[property.role] = values.Number(property.type);
      }
    }
    values.EndRecord();
  }

  template <class Values>
  void ReadVertices(Block<Values> block) {
    const std::vector<Property>& properties = block.element->properties;
    if (std::ranges::equal(properties, std::array{kX, kY, kZ}, {}, &Property::role)) {
      for (size_t vertex = block.begin; vertex < block.end; ++vertex) {
        block.values.BeginRecord();
        for (int axis = 0; axis < 3; ++axis) {
          positions_[vertex][axis] = block.values.Number(properties[axis].type);
        }
        block.values.EndRecord();
      }
      return;
    }
    Record record;
    for (size_t vertex = block.begin; vertex < block.end; ++vertex) {
      ReadRecord(block.values, *block.element, record);
      positions_[vertex] = record.Vector(kX);
      if (!mesh_.normals.values.empty()) mesh_.normals.values[vertex] = record.Vector(kNormalX);
      if (!mesh_.colors.values.empty()) mesh_.colors.values[vertex] = record.Color(*block.element);
      if (!mesh_.uvs.values.empty()) mesh_.uvs.values[vertex] = record.Vector(kU);
    }
  }

  // The piece's runs have texture numbers for parts.
  template <class Values>
  RawMesh ReadPrimitives(Block<Values> block) const {
    const Element& element = *block.element;
    const bool colored = element.HasColor();
    const bool has_ends = element.Has(kEdgeStart) && element.Has(kEdgeEnd);
    const auto textures = static_cast<double>(header_.texture_files.size());
    RawMesh piece;
    piece.corners.reserve(3 * (block.end - block.begin));
    Record record;
    for (size_t index = block.begin; index < block.end; ++index) {
      ReadRecord(block.values, element, record);
      const size_t first_corner = piece.corners.size();
      if (textures > 1) {
        const double number = record.scalars[kTextureNumber];
        const size_t part = number >= 0 && number < textures ? static_cast<size_t>(number) : 0;
        if (part != piece.runs.back().part) piece.runs.push_back({part, first_corner});
      }
      if (element.kind == Element::Kind::kStrips) {
        AddStrips(record.indices, piece.corners);
      } else if (has_ends) {
        piece.line_ends.push_back(static_cast<uint32_t>(record.scalars[kEdgeStart]));
        piece.line_ends.push_back(static_cast<uint32_t>(record.scalars[kEdgeEnd]));
      } else if (piece.AddPolygon(record.indices) > 0 && !record.uvs.empty()) {
        AddFaceUvs(record, first_corner, piece.uvs.values);
      }
      if (colored) piece.colors.values.resize(piece.corners.size() / 3, record.Color(element));
    }
    return piece;
  }

  static void AddStrips(const std::vector<uint32_t>& strips, std::vector<uint32_t>& corners) {
    size_t length = 0;
    for (size_t i = 0; i < strips.size(); ++i) {
      length = strips[i] == kNoIndex ? 0 : length + 1;
      if (length < 3) continue;
      const size_t odd = length % 2;
      corners.insert(corners.end(), {strips[i - 1 - odd], strips[i - 2 + odd], strips[i]});
    }
  }

  static void AddFaceUvs(const Record& face, size_t first_corner, std::vector<glm::vec2>& uvs) {
    if (face.uvs.size() < 2 * face.indices.size()) return;
    uvs.resize(first_corner, glm::vec2(0));
    for (size_t last = 2; last < face.indices.size(); ++last) {
      for (const size_t corner : {size_t{0}, last - 1, last}) {
        uvs.emplace_back(face.uvs[2 * corner], face.uvs[2 * corner + 1]);
      }
    }
  }

  void JoinRuns(const std::vector<RawMesh>& pieces) {
    mesh_.parts.resize(std::max<size_t>(1, header_.texture_files.size()));
    size_t corners = 0;
    for (const RawMesh& piece : pieces) {
      for (const RawMesh::Run& run : piece.runs) {
        if (run.part != mesh_.runs.back().part)
          mesh_.runs.push_back({run.part, corners + run.corners});
      }
      corners += piece.corners.size();
    }
  }

  std::vector<Material> LoadMaterials() {
    std::vector<Material> materials;
    if (mesh_.uvs.values.empty()) return materials;
    std::vector<TextureSource> sources;
    for (const std::string_view name : header_.texture_files) {
      sources.push_back({context_.OptionalSideFile("texture", name).value_or(NamedBytes{})});
    }
    const std::vector<Texture> textures = context_.LoadTextures(sources);
    for (size_t part = 0; part < textures.size(); ++part) {
      if (!textures[part]) continue;
      mesh_.parts[part].material = materials.size();
      materials.push_back({.base_color_map = {textures[part]}, .roughness = 0.8F});
      // Colours beside a texture are a default grey or a coarse copy of it, not a tint.
      Release(mesh_.colors);
    }
    return materials;
  }

  LoadContext& context_;
  const Header& header_;
  BulkVector<glm::dvec3> positions_;
  RawMesh mesh_;
};

std::vector<Body::Block<TextValues>> FindTextBlocks(const LoadContext& context, const Body& body,
                                                    std::string_view text) {
  const Scanner scanner(context, text);
  const LineIndex index(context, text);
  size_t line = 0;
  const auto skip_lines = [&](TextValues& values, const Element& element, size_t begin,
                              size_t end) {
    line += end - begin;
    const auto [place, lines_short] = index.Before(line);
    values = TextValues(place, false);
    values.SkipRecords(element, 0, lines_short);
  };
  try {
    return body.FindBlocks(TextValues(scanner, false), skip_lines);
  } catch (const Error&) {
    return body.FindBlocks(TextValues(scanner, true));
  }
}

}  // namespace
}  // namespace ply

Scene ReadPly(LoadContext& context) {
  const ply::Header header = ply::ReadHeader(context);
  ply::Body body(context, header);
  switch (header.storage) {
    case ply::Storage::kLittleEndian:
      return body.Read(
          body.FindBlocks(ply::BinaryValues<std::endian::little>(context, header.body)));
    case ply::Storage::kBigEndian:
      return body.Read(body.FindBlocks(ply::BinaryValues<std::endian::big>(context, header.body)));
    default:
      return body.Read(FindTextBlocks(context, body, header.body));
  }
}

}  // namespace rastrum
