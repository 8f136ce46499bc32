// Wavefront OBJ. The text is cut into chunks of whole lines. A first pass counts what each holds,
// so that the second can resolve relative indices and write straight into the final arrays.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>

#include "formats/ascii.h"
#include "formats/mtl.h"
#include "formats/normals.h"
#include "formats/polypaint.h"
#include "formats/raw_mesh.h"
#include "formats/readers.h"
#include "formats/scanner.h"

namespace rastrum {
namespace {

constexpr size_t kChunkBytes = size_t{128} << 10;

// What lines add to. The first three are in the order of a corner's "position/uv/normal".
enum Item { kPosition, kUv, kNormal, kTriangle, kOther };
using Counts = std::array<size_t, kOther>;
using Corner = std::array<uint32_t, kTriangle>;

inline Item ItemOf(std::string_view keyword) {
  if (Matches(keyword, "v")) return kPosition;
  if (Matches(keyword, "f") || Matches(keyword, "fo")) return kTriangle;
  if (Matches(keyword, "vt")) return kUv;
  return Matches(keyword, "vn") ? kNormal : kOther;
}

// A line that sets state, and how much came before it: triangles in the file, the rest in the
// chunk.
struct Statement {
  std::string keyword;
  std::string_view argument;
  size_t triangles;
  size_t line_ends;
  size_t points;
};

struct Chunk {
  std::string_view text{};
  Counts first{};
  Counts end{};

  std::vector<Statement> statements{};
  std::vector<uint32_t> line_ends{};
  std::vector<uint32_t> points{};
  std::vector<glm::vec3> colors{};  // up to the last position that has one
  // For texture coordinates and normals: whether some corner has one, and whether some corner's
  // index is not that of its position.
  std::array<bool, kTriangle> used{};
  std::array<bool, kTriangle> apart{};
};

std::vector<Chunk> CutIntoChunks(const LoadContext& context, std::string_view text) {
  std::vector<Chunk> chunks;
  while (!text.empty()) {
    Scanner scanner(context, text.substr(std::min(kChunkBytes, text.size())));
    scanner.SkipLine();
    while (scanner.SeekWord() && scanner.RestOfLine().ends_with('\\')) {
    }
    chunks.push_back({.text = text.substr(0, text.size() - scanner.rest().size())});
    text = scanner.rest();
  }
  return chunks;
}

Counts Count(Scanner scanner) {
  Counts counts{};
  for (; scanner.SeekWord(); scanner.SkipLine()) {
    const Item item = ItemOf(scanner.Word());
    if (item == kTriangle) {
      counts[kTriangle] += std::max<size_t>(scanner.CountWords(), 2) - 2;
    } else if (item != kOther) {
      ++counts[item];
    }
  }
  return counts;
}

// The arrays that all chunks write into.
struct Geometry {
  explicit Geometry(const Counts& counts) : totals(counts), positions(counts[kPosition]) {
    const size_t corners = 3 * totals[kTriangle];
    PreparePages(positions.data(), positions.size() * sizeof(glm::dvec3));
    ResizeLarge(mesh.corners, corners);
    ResizeLarge(mesh.continues_polygon, totals[kTriangle]);
    ResizeLarge(mesh.uvs.values, totals[kUv]);
    ResizeLarge(mesh.uvs.indices, totals[kUv] > 0 ? corners : 0);
    ResizeLarge(mesh.normals.values, totals[kNormal]);
    ResizeLarge(mesh.normals.indices, totals[kNormal] > 0 ? corners : 0);
  }

  Counts totals;
  BulkVector<glm::dvec3> positions;
  RawMesh mesh;
};

class ChunkReader {
 public:
  ChunkReader(const LoadContext& context, Chunk& chunk, Geometry& geometry)
      : context_(context),
        scanner_(context, chunk.text),
        file_end_(AsText(context.bytes()).data() + context.bytes().size()),
        chunk_(chunk),
        geometry_(geometry),
        next_(chunk.first) {}

  void Read() {
    RawMesh& mesh = geometry_.mesh;
    for (; scanner_.SeekWord(); scanner_.SkipLine()) {
      const std::string_view keyword = scanner_.Word();
      switch (ItemOf(keyword)) {
        case kPosition:
          ReadPosition();
          break;
        case kUv:
          mesh.uvs.values[Claim(kUv)] =
              glm::dvec2{scanner_.Number(), scanner_.AtLineEnd() ? 0 : scanner_.Number()};
          break;
        case kNormal:
          mesh.normals.values[Claim(kNormal)] = scanner_.Vector();
          break;
        case kTriangle:
          ReadFace();
          break;
        default:
          ReadOther(ToLower(keyword));
      }
    }
    if (next_ != chunk_.end) FailJoinedLine();
    chunk_.used = used_;
    chunk_.apart = apart_;
  }

 private:
  // The two passes can disagree only where a backslash makes a statement part of another.
  [[noreturn]] void FailJoinedLine() const { scanner_.Fail("a backslash joins two statements"); }

  size_t Claim(Item item) {
    if (next_[item] == chunk_.end[item]) FailJoinedLine();
    return next_[item]++;
  }

  // x y z, and then a weight that only curves use, or a colour with or without alpha.
  void ReadPosition() {
    const size_t index = Claim(kPosition);
    const glm::dvec3 position = scanner_.Vector();
    geometry_.positions[index] = position;
    if (!IsFinite(position)) scanner_.Fail("a vertex is not a finite position");
    glm::dvec3 color;
    if (scanner_.AtLineEnd()) return;
    color.r = scanner_.Number();
    if (!scanner_.TryNumber(color.g) || !scanner_.TryNumber(color.b)) return;
    chunk_.colors.resize(index - chunk_.first[kPosition], kNoColor);
    chunk_.colors.emplace_back(color);
  }

  uint32_t Resolve(Item item, int64_t number) const {
    const auto index =
        static_cast<uint64_t>(number < 0 ? static_cast<int64_t>(next_[item]) + number : number - 1);
    return index < geometry_.totals[item] ? static_cast<uint32_t>(index) : Unresolved(item, number);
  }

  // Writers refer to lists that they left out, and write 0 for none.
  uint32_t Unresolved(Item item, int64_t number) const {
    if (item != kPosition && (number == 0 || geometry_.totals[item] == 0)) return kNoIndex;
    constexpr std::array kNames = {"vertex", "texture coordinate", "normal"};
    scanner_.Fail(fmt::format("{} index {} is out of range: there are {}, numbered from 1",
                              kNames[item], number,
                              number < 0 ? next_[item] : geometry_.totals[item]));
  }

  // Scripts that keep all in one array of floats write "3.0" or "3.0e+00".
  Corner ReadRareCorner(const char* start) {
    scanner_ = Scanner(context_, {start, chunk_.text.data() + chunk_.text.size()});
    double number = 0;
    if (!scanner_.TryNumber(number) || number != std::floor(number) || std::abs(number) > 1e15 ||
        std::find(start, scanner_.position() - 1, ',') != scanner_.position() - 1) {
      Scanner(context_, {start, file_end_}).FailExpecting("a vertex index");
    }
    return {Resolve(kPosition, static_cast<int64_t>(number)), kNoIndex, kNoIndex};
  }

  void ReadCorners() {
    corners_.clear();
    while (!scanner_.AtLineEnd()) {
      const char* start = scanner_.position();
      Corner& corner = corners_.emplace_back();
      int64_t number = 0;
      const bool found = scanner_.TakeDigits(number);
      if (found) corner[kPosition] = Resolve(kPosition, number);
      for (const Item item : {kUv, kNormal}) {
        corner[item] =
            scanner_.Take('/') && scanner_.TakeDigits(number) ? Resolve(item, number) : kNoIndex;
      }
      if (!found || !scanner_.AtWordEnd()) corner = ReadRareCorner(start);
    }
  }

  void ReadFace() {
    ReadCorners();
    if (scanner_.position() == file_end_) CheckLastFaceIsWhole();
    if (corners_.size() < 3) return AddLine();

    RawMesh& mesh = geometry_.mesh;
    for (size_t last = 2; last < corners_.size(); ++last) {
      const size_t triangle = Claim(kTriangle);
      const auto store = [&](Item item, std::vector<uint32_t>& indices) {
        if (indices.empty()) return;
        indices[3 * triangle] = corners_[0][item];
        indices[3 * triangle + 1] = corners_[last - 1][item];
        indices[3 * triangle + 2] = corners_[last][item];
      };
      store(kPosition, mesh.corners);
      store(kUv, mesh.uvs.indices);
      store(kNormal, mesh.normals.indices);
      if (last > 2) mesh.continues_polygon[triangle] = 1;
    }
    for (const Corner& corner : corners_) {
      for (const Item item : {kUv, kNormal}) {
        used_[item] |= corner[item] != kNoIndex;
        apart_[item] |= corner[item] != corner[kPosition];
      }
    }
  }

  void CheckLastFaceIsWhole() const {
    const auto lacks = [this](Item item) {
      return corners_.front()[item] != kNoIndex && corners_.back()[item] == kNoIndex;
    };
    if (corners_.size() < 3 || lacks(kUv) || lacks(kNormal))
      scanner_.Fail("the file ends inside a face");
  }

  void AddLine() {
    for (size_t i = 1; i < corners_.size(); ++i) {
      chunk_.line_ends.insert(chunk_.line_ends.end(),
                              {corners_[i - 1][kPosition], corners_[i][kPosition]});
    }
  }

  void ReadOther(std::string keyword) {
    if (keyword == "l") {
      ReadCorners();
      AddLine();
    } else if (keyword == "p") {
      ReadCorners();
      for (const Corner& corner : corners_) chunk_.points.push_back(corner[kPosition]);
    } else {
      chunk_.statements.push_back({std::move(keyword), scanner_.RestOfLine(), next_[kTriangle],
                                   chunk_.line_ends.size(), chunk_.points.size()});
    }
  }

  const LoadContext& context_;
  Scanner scanner_;
  const char* file_end_;
  Chunk& chunk_;
  Geometry& geometry_;
  Counts next_;
  std::vector<Corner> corners_;
  std::array<bool, kTriangle> used_{};
  std::array<bool, kTriangle> apart_{};
};

// Follows the statements in order, to find each primitive's part and smoothing group.
class Grouper {
 public:
  Grouper(LoadContext& context, RawMesh& mesh) : context_(context), mesh_(mesh) {}

  void Follow(const Statement& statement, const RawMesh::Run& place) {
    const std::string& keyword = statement.keyword;
    if (keyword == "s") return SetSmoothing(statement);
    if (keyword == "mtllib") return library_lines_.push_back(statement.argument);
    if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
      EndRun(place);
      names_materials_ |= keyword == "usemtl";
      (keyword == "usemtl" ? material_ : name_) = statement.argument;
    } else if (keyword == "curv" || keyword == "surf") {
      has_free_form_ = true;
    } else if (double number = 0;
               ParseNumber(keyword.substr(0, keyword.find('/')), number) && !has_free_form_) {
      Scanner(context_, statement.argument)
          .Fail("a line starts with a number instead of a keyword");
    }
  }

  // Returns the materials.
  std::vector<Material> Finish() {
    const bool has_primitives =
        mesh_.corners.size() + mesh_.line_ends.size() + mesh_.points.size() > 0;
    if (has_free_form_) {
      if (!has_primitives)
        context_.Fail("it has only free-form curves or surfaces; export it as polygons");
      context_.Warn("free-form curves and surfaces are left out");
    }
    if (!mesh_.smoothing_groups.empty() || group_ != kCreaseGroup) {
      mesh_.smoothing_groups.resize(mesh_.corners.size() / 3, group_);
    }
    EndRun({0, mesh_.corners.size(), mesh_.line_ends.size(), mesh_.points.size()});
    if (runs_.empty()) return {};

    mesh_.runs = std::move(runs_);
    mesh_.parts.resize(part_numbers_.size());
    MaterialLibrary library(context_, library_lines_);
    for (const auto& [name_and_material, part] : part_numbers_) {
      mesh_.parts[part] = {
          std::string(name_and_material.first),
          names_materials_ ? library.Use(name_and_material.second) : library.UseOnly()};
    }
    return library.LoadUsed();
  }

 private:
  void EndRun(const RawMesh::Run& end) {
    if (end.corners + end.line_ends + end.points == run_.corners + run_.line_ends + run_.points)
      return;
    run_.part = part_numbers_.try_emplace({name_, material_}, part_numbers_.size()).first->second;
    if (runs_.empty() || runs_.back().part != run_.part) runs_.push_back(run_);
    run_ = end;
  }

  void SetSmoothing(const Statement& statement) {
    mesh_.smoothing_groups.resize(statement.triangles, group_);
    const std::string_view word = Scanner(context_, statement.argument).Word();
    const bool flat = word.empty() || word == "0" || Matches(word, "off");
    group_ = flat ? kFlatGroup
                  : group_numbers_.try_emplace(word, group_numbers_.size() + 1).first->second;
  }

  LoadContext& context_;
  RawMesh& mesh_;
  std::vector<std::string_view> library_lines_;
  bool has_free_form_ = false;
  bool names_materials_ = false;

  std::string_view name_;
  std::string_view material_;
  std::map<std::pair<std::string_view, std::string_view>, size_t> part_numbers_;
  std::vector<RawMesh::Run> runs_;
  RawMesh::Run run_;

  uint32_t group_ = kCreaseGroup;
  std::map<std::string_view, uint32_t> group_numbers_;
};

// Indices that merely repeat those of the positions are not needed.
template <class T>
void ChooseBinding(RawAttribute<T>& attribute, Item item, const std::vector<Chunk>& chunks,
                   const Counts& totals) {
  const bool used =
      std::any_of(chunks.begin(), chunks.end(), [&](const Chunk& c) { return c.used[item]; });
  const bool apart =
      std::any_of(chunks.begin(), chunks.end(), [&](const Chunk& c) { return c.apart[item]; });
  if (!apart && totals[item] == totals[kPosition]) {
    Release(attribute.indices);
  } else if (used) {
    attribute.binding = Binding::kIndexedCorner;
  } else {
    Release(attribute);
  }
}

std::vector<Material> JoinChunks(LoadContext& context, std::vector<Chunk>& chunks,
                                 Geometry& geometry) {
  RawMesh& mesh = geometry.mesh;
  Grouper grouper(context, mesh);
  for (Chunk& chunk : chunks) {
    for (const Statement& statement : chunk.statements) {
      grouper.Follow(statement,
                     {0, 3 * statement.triangles, mesh.line_ends.size() + statement.line_ends,
                      mesh.points.size() + statement.points});
    }
    mesh.line_ends.insert(mesh.line_ends.end(), chunk.line_ends.begin(), chunk.line_ends.end());
    mesh.points.insert(mesh.points.end(), chunk.points.begin(), chunk.points.end());
    if (chunk.colors.empty()) continue;
    mesh.colors.values.resize(geometry.totals[kPosition], kNoColor);
    std::copy(chunk.colors.begin(), chunk.colors.end(),
              &mesh.colors.values[chunk.first[kPosition]]);
  }
  ChooseBinding(mesh.uvs, kUv, chunks, geometry.totals);
  ChooseBinding(mesh.normals, kNormal, chunks, geometry.totals);
  return grouper.Finish();
}

}  // namespace

Scene ReadObj(LoadContext& context) {
  // Count.
  const std::string_view text = context.Text();
  std::vector<Chunk> chunks = CutIntoChunks(context, text);
  ParallelFor(chunks.size(), [&](size_t chunk, int /*worker*/) {
    chunks[chunk].end = Count(Scanner(context, chunks[chunk].text));
  });
  Counts totals{};
  for (Chunk& chunk : chunks) {
    chunk.first = totals;
    for (size_t item = 0; item < totals.size(); ++item) totals[item] += chunk.end[item];
    chunk.end = totals;
  }
  CheckMeshSize(context, std::max({totals[kPosition], totals[kUv], totals[kNormal]}),
                totals[kTriangle]);

  // Read.
  Geometry geometry(totals);
  ParallelFor(chunks.size(), [&](size_t chunk, int /*worker*/) {
    ChunkReader(context, chunks[chunk], geometry).Read();
  });
  Scene scene{.materials = JoinChunks(context, chunks, geometry)};
  RawMesh& mesh = geometry.mesh;
  if (totals[kUv] > 0 && mesh.corners.empty() && mesh.line_ends.empty() && mesh.points.empty()) {
    context.FailAtLine(LineAt(text, text.size()),
                       "there are texture coordinates but no faces, so the file seems cut");
  }
  const auto textured = [](const Material& material) {
    return static_cast<bool>(material.base_color_map);
  };
  if (mesh.colors.values.empty() && std::ranges::none_of(scene.materials, textured)) {
    mesh.colors.values = ReadPolypaint(context, text, totals[kPosition]);
  }
  Release(chunks);
  context.DoneWithFile();

  // Build.
  mesh.SetPositions(geometry.positions);
  Release(geometry.positions);
  scene.objects = BuildObjects(context, std::move(mesh));
  return scene;
}

}  // namespace rastrum
