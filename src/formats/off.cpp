// Geomview's OFF: [ST][C][N][4][n]OFF, as text or binary.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>

#include "formats/ascii.h"
#include "formats/binary.h"
#include "formats/raw_mesh.h"
#include "formats/readers.h"
#include "formats/scanner.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

constexpr size_t kBlockRecords = 4096;

struct Header {
  bool uvs = false;
  bool colors = false;
  bool normals = false;
  bool homogeneous = false;
  bool names_dimensions = false;
  bool binary = false;
  size_t dimensions = 3;
  size_t vertices = 0;
  size_t faces = 0;
};

// Text with a vertex or face on each line or, if `flowing`, with line breaks anywhere.
struct TextValues {
  Scanner scanner;
  bool flowing = false;

  double Number() {
    if (flowing) scanner.SeekWord();
    return scanner.Number();
  }
  int64_t Integer() {
    if (flowing) scanner.SeekWord();
    return scanner.Integer();
  }
  // The numbers that end a record. Only `usual` of them can be told from the next record's.
  size_t Extras(std::span<double> extras, size_t usual) {
    if (flowing) extras = extras.first(usual);
    size_t count = 0;
    while (count < extras.size() && !scanner.AtLineEnd()) extras[count++] = scanner.Number();
    if (!flowing) scanner.SkipLine();
    scanner.SeekWord();
    return count;
  }
  size_t FaceColor(std::span<double> color) { return Extras(color, 0); }
  [[noreturn]] void Fail(std::string_view cause) const { scanner.Fail(cause); }
};

// Big-endian values of 32 bits.
struct BinaryValues {
  const LoadContext& context;
  size_t offset;

  template <class T>
  T Next() {
    if (context.bytes().size() - offset < 4) Fail("the file ends before its last face");
    offset += 4;
    return LoadValue<T, std::endian::big>(&AsText(context.bytes())[offset - 4]);
  }
  double Number() { return Next<float>(); }
  int64_t Integer() { return Next<int32_t>(); }
  size_t Extras(std::span<double> extras, size_t count) {
    if (count > extras.size()) Fail("a colour has more than four components");
    for (double& extra : extras.first(count)) extra = Number();
    return count;
  }
  size_t FaceColor(std::span<double> color) { return Extras(color, Next<uint32_t>()); }
  [[noreturn]] void Fail(std::string_view cause) const { context.FailAtOffset(offset, cause); }
};

// The keyword is optional, and ModelNet's files have no space between it and the first count.
Header ReadKeyword(const LoadContext& context, Scanner& scanner) {
  Header header;
  scanner.SeekWord();
  const std::string word = ToLower(scanner.PeekWord());
  const size_t end = word.find("off");
  if (end == std::string::npos) return header;
  const std::string_view prefix = scanner.rest().substr(0, end);
  if (word.find_first_not_of("stcn4") < end) scanner.FailExpecting("the keyword OFF");
  const auto has = [&](char letter) { return word.find(letter) < end; };
  header.uvs = has('s');
  header.colors = has('c');
  header.homogeneous = has('4');
  header.names_dimensions = prefix.ends_with('n') && scanner.rest()[end] == 'O';
  header.normals = header.names_dimensions ? prefix.find('N') != std::string::npos : has('n');
  scanner = Scanner(context, scanner.rest().substr(end + 3));
  header.binary = Matches(scanner.PeekWord(), "binary");
  if (header.binary) {
    scanner.SkipLine();
    scanner.Take('\r');
    scanner.Take('\n');
  }
  return header;
}

template <class Values>
void ReadCounts(const LoadContext& context, Values& values, Header& header) {
  if (header.names_dimensions) {
    header.dimensions = values.Integer();
    if (header.dimensions < 2 || header.dimensions > 3)
      values.Fail("only 2 or 3 dimensions can be drawn");
  }
  const int64_t vertices = values.Integer();
  const int64_t faces = values.Integer();
  if (vertices < 0 || faces < 0) values.Fail("a count is negative");
  header.vertices = vertices;
  header.faces = faces;
  if (4 * header.vertices + 2 * header.faces > context.bytes().size()) {
    values.Fail(fmt::format("the file is too short for {} vertices and {} faces", vertices, faces));
  }
  CheckMeshSize(context, header.vertices, header.faces);
}

// Three or four numbers, each a fraction or a byte.
bool CanBeColor(std::span<const double> numbers) {
  return numbers.size() <= 4 && std::ranges::all_of(numbers, [](double number) {
           return number >= 0 && (number <= 1 || (number <= 255 && number == std::floor(number)));
         });
}

// Writers round unit vectors, and give zero to a vertex that has no face.
bool CanBeNormal(std::span<const double> numbers) {
  const double length = glm::length(glm::dvec3(numbers[0], numbers[1], numbers[2]));
  return numbers.size() == 3 && (length == 0 || std::abs(length - 1) < 0.01);
}

// What a block of vertices carries beyond what the keyword declares. Some writers put colours
// there, and others normals.
struct Undeclared {
  std::vector<glm::vec3> values{};
  bool can_be_colors = true;
  bool can_be_normals = true;

  void Add(std::span<const double> numbers) {
    values.emplace_back(numbers[0], numbers[1], numbers[2]);
    can_be_colors = can_be_colors && CanBeColor(numbers);
    can_be_normals = can_be_normals && CanBeNormal(numbers);
  }
};

class Body {
 public:
  explicit Body(const Header& header)
      : header_(header),
        positions_(header.vertices),
        undeclared_(header.vertices / kBlockRecords + 1) {
    if (header.normals) ResizeLarge(mesh_.normals.values, header.vertices);
    if (header.colors) ResizeLarge(mesh_.colors.values, header.vertices);
    if (header.uvs) ResizeLarge(mesh_.uvs.values, header.vertices);
  }

  // Records are numbered through the vertices and on through the faces, which go to `piece`.
  template <class Values>
  void ReadRecords(Values& values, size_t begin, size_t end, RawMesh& piece) {
    std::vector<uint32_t> polygon;
    for (size_t record = begin; record < end; ++record) {
      if (record < header_.vertices) {
        ReadVertex(values, record);
      } else {
        ReadFace(values, polygon, piece);
      }
    }
  }

  Scene Finish(LoadContext& context, std::vector<RawMesh>& pieces) {
    context.DoneWithFile();
    TakeUndeclaredColors(context);
    mesh_.JoinPrimitives(pieces);
    mesh_.SetPositions(positions_);
    Release(positions_);
    return {.objects = BuildObjects(context, std::move(mesh_))};
  }

 private:
  template <class Values>
  void ReadVertex(Values& values, size_t vertex) {
    glm::dvec3 position{values.Number(), values.Number(), 0};
    if (header_.dimensions == 3) position.z = values.Number();
    positions_[vertex] = header_.homogeneous ? position / values.Number() : position;
    if (header_.normals) {
      mesh_.normals.values[vertex] = glm::dvec3{values.Number(), values.Number(), values.Number()};
    }

    // A colour has three or four numbers, or is one index into a map that files do not carry.
    std::array<double, 6> extras{};
    const size_t uv_count = header_.uvs ? 2 : 0;
    const size_t count = values.Extras(extras, (header_.colors ? 4 : 0) + uv_count);
    if (count < uv_count) values.Fail("a vertex has no texture coordinates");
    if (header_.uvs) mesh_.uvs.values[vertex] = glm::dvec2(extras[count - 2], extras[count - 1]);
    if (header_.colors) {
      mesh_.colors.values[vertex] =
          count >= uv_count + 3 ? glm::vec3(extras[0], extras[1], extras[2]) : kNoColor;
    } else if (count >= uv_count + 3) {
      undeclared_[vertex / kBlockRecords].Add(std::span(extras).first(count - uv_count));
    }
  }

  void TakeUndeclaredColors(LoadContext& context) {
    std::vector<glm::vec3> values = Concatenate(
        undeclared_, [](Undeclared & block) -> auto& { return block.values; });
    if (values.empty()) return;
    if (values.size() == header_.vertices &&
        std::ranges::all_of(undeclared_, &Undeclared::can_be_colors) &&
        (header_.normals || !std::ranges::all_of(undeclared_, &Undeclared::can_be_normals))) {
      mesh_.colors.values = std::move(values);
    } else {
      context.Warn(
          "vertices have more numbers than the keyword declares, and these are left out; "
          "COFF declares colours, NOFF normals and CNOFF both");
    }
  }

  template <class Values>
  void ReadFace(Values& values, std::vector<uint32_t>& polygon, RawMesh& piece) const {
    polygon.clear();
    const int64_t corners = values.Integer();
    if (corners < 0) values.Fail("a face has a negative number of corners");
    for (int64_t corner = 0; corner < corners; ++corner) {
      const int64_t index = values.Integer();
      if (static_cast<uint64_t>(index) >= header_.vertices) {
        values.Fail(fmt::format("vertex index {} is out of range: there are {} vertices", index,
                                header_.vertices));
      }
      polygon.push_back(static_cast<uint32_t>(index));
    }
    const size_t triangles = piece.AddPolygon(polygon);

    std::array<double, 4> numbers{};
    if (values.FaceColor(numbers) < 3) return;
    glm::vec3 color(numbers[0], numbers[1], numbers[2]);
    if (std::max({color.r, color.g, color.b}) >= 2) color /= 255;
    piece.colors.values.resize(piece.corners.size() / 3 - triangles, kNoColor);
    piece.colors.values.resize(piece.corners.size() / 3, color);
  }

  Header header_;
  BulkVector<glm::dvec3> positions_;
  std::vector<Undeclared> undeclared_;  // for each block, so that threads share none
  RawMesh mesh_;
};

Scene ReadBinary(LoadContext& context, size_t offset, Header header) {
  BinaryValues values{context, offset};
  ReadCounts(context, values, header);
  values.Integer();  // edges
  Body body(header);
  std::vector<RawMesh> pieces(1);
  body.ReadRecords(values, 0, header.vertices + header.faces, pieces[0]);
  return body.Finish(context, pieces);
}

Scene ReadText(LoadContext& context, const Scanner& start, Header header) {
  TextValues values{start, true};
  ReadCounts(context, values, header);
  values.scanner.Word();  // edges
  values.scanner.SeekWord();
  Body body(header);
  const size_t records = header.vertices + header.faces;

  // With a line for each record, blocks of lines can be read in parallel.
  std::vector<Scanner> blocks;
  Scanner scanner = values.scanner;
  size_t lines = 0;
  for (; lines < records && scanner.SeekWord(); ++lines, scanner.SkipLine()) {
    if (lines % kBlockRecords == 0) blocks.push_back(scanner);
  }
  double number = 0;
  const bool by_line = lines == records && !(scanner.SeekWord() && scanner.TryNumber(number));

  std::vector<RawMesh> pieces(by_line ? blocks.size() : 1);
  if (by_line) {
    ParallelForRanges(records, kBlockRecords, [&](size_t begin, size_t end) {
      TextValues block{blocks[begin / kBlockRecords]};
      RawMesh piece;
      body.ReadRecords(block, begin, end, piece);
      pieces[begin / kBlockRecords] = std::move(piece);
    });
    return body.Finish(context, pieces);
  }

  // Otherwise the numbers must add up exactly.
  try {
    body.ReadRecords(values, 0, records, pieces[0]);
    if (values.scanner.SeekWord()) values.Fail("more follows");
  } catch (const Error&) {
    scanner.Fail(fmt::format("the file {} the {} vertices and {} faces that its header declares",
                             lines < records ? "ends before it has" : "goes on after",
                             header.vertices, header.faces));
  }
  return body.Finish(context, pieces);
}

}  // namespace

Scene ReadOff(LoadContext& context) {
  Scanner scanner(context, context.Text());
  const Header header = ReadKeyword(context, scanner);
  if (!header.binary) return ReadText(context, scanner, header);
  return ReadBinary(context, context.bytes().size() - scanner.rest().size(), header);
}

}  // namespace rastrum
