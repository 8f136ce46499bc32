// Real files and files with known oddities, against their tables of counts and boxes.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <glm/geometric.hpp>
#include <map>
#include <sstream>

#include "formats/file_bytes.h"
#include "formats/loading.h"

namespace rastrum {
namespace {

namespace fs = std::filesystem;
using Row = std::map<std::string, std::string>;

std::vector<Row> ReadTable(const fs::path& path) {
  std::ifstream file(path);
  std::string header;
  std::getline(file, header);
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream names(header);
    std::istringstream cells(line);
    Row& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(cells, row[name], '\t');
  }
  return rows;
}

void ExpectBox(const SceneStats& stats, const Row& row, double tolerance) {
  const auto corner = [&row](const std::string& prefix) {
    return glm::dvec3(std::stod(row.at(prefix + "x")), std::stod(row.at(prefix + "y")),
                      std::stod(row.at(prefix + "z")));
  };
  const Bounds box{corner("min_"), corner("max_")};
  const Bounds found = stats.bounds.value_or(Bounds{});
  EXPECT_LE(glm::distance(found.min, box.min), tolerance * glm::length(box.size()));
  EXPECT_LE(glm::distance(found.max, box.max), tolerance * glm::length(box.size()));
}

bool CanRead(const std::string& format) {
  const std::vector<std::string> formats = ModelFormats();
  return std::find(formats.begin(), formats.end(), format) != formats.end();
}

TEST(Quirks, EveryRowIsRight) {
  const fs::path folder = RASTRUM_SOURCE_DIR "/tests/formats/quirks";
  const std::vector<Row> rows = ReadTable(folder / "EXPECTED.tsv");
  ASSERT_GE(rows.size(), 24);
  for (const Row& row : rows) {
    SCOPED_TRACE(row.at("file"));
    const fs::path path = folder / row.at("file");
    if (row.at("expected").starts_with("error")) {
      const std::string cause = path.extension() == ".stl" ? "shorter than its triangle count"
                                                           : "'/3D/Objects/b.model' is missing";
      EXPECT_THAT([&] { LoadModel(path); },
                  testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
      continue;
    }
    const Scene scene =
        LoadModel(path, {.on_warning = [](const std::string& w) { ADD_FAILURE() << w; }});
    const SceneStats stats = Measure(scene);
    EXPECT_EQ(stats.triangles, std::stoull(row.at("triangles")));
    EXPECT_NEAR(stats.surface_area / std::stod(row.at("surface_area")), 1, 1e-6);
    ExpectBox(stats, row, 1e-6);

    // The textured squares have red at their top left corner, which is (0, 1).
    if (row.at("expected").find("red top left") == std::string::npos) continue;
    const MeshData& mesh = scene.objects[0].mesh.data();
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
      EXPECT_EQ(mesh.uv0.at(i), glm::vec2(mesh.positions[i].x, 1 - mesh.positions[i].y));
    }
    ASSERT_TRUE(scene.materials.at(0).base_color_map);
    const Rgba8 texel = scene.materials[0].base_color_map.texture.image()(0, 0);
    EXPECT_GT(texel.r, texel.g + texel.b);
  }
}

TEST(Corpus, EveryRowIsRight) {
  const char* folder = std::getenv("RASTRUM_CORPUS");
  if (folder == nullptr) GTEST_SKIP() << "RASTRUM_CORPUS is not set";
  const std::vector<Row> rows = ReadTable(fs::path(folder) / "MANIFEST.tsv");
  ASSERT_FALSE(rows.empty());
  for (const Row& row : rows) {
    SCOPED_TRACE(row.at("path"));
    if (row.at("path").starts_with("other/") && !CanRead("fbx")) continue;
    SceneStats stats;
    EXPECT_NO_THROW(stats = Measure(LoadModel(fs::path(folder) / row.at("path"))));
    if (row.at("triangles").empty()) continue;
    EXPECT_EQ(stats.triangles, std::stoull(row.at("triangles")));
    EXPECT_EQ(stats.lines, std::stoull(row.at("lines")));
    EXPECT_EQ(stats.points, std::stoull(row.at("points")));
    if (!row.at("min_x").empty()) ExpectBox(stats, row, 1e-4);
  }
}

// OBJ has no counts to check a cut against, and a cut in the last number of a text cannot show.
TEST(Seeds, LoadWholeAndFailWhenCut) {
  for (const std::string name :
       {"stl/colors.stl", "ply/little_endian.ply", "ply/big_endian.ply", "ply/text.ply",
        "off/binary.off", "off/flat.off", "3mf/archive.3mf"}) {
    const FileBytes file(RASTRUM_SOURCE_DIR "/fuzz/seeds/" + name);
    const std::string_view bytes = AsText(file.bytes());
    EXPECT_EQ(ErrorOf(name.substr(0, 3), bytes), "") << name;
    for (size_t size = 0; size + 1 < bytes.size(); ++size) {
      // The archive ends in three zero bytes, without which all of it can still be read.
      if (name.starts_with("3mf") && size + 3 >= bytes.size()) break;
      EXPECT_THAT(ErrorOf(name.substr(0, 3), std::string(bytes.substr(0, size))),
                  testing::StartsWith("model."))
          << name << " cut to " << size;
    }
  }
}

TEST(Assimp, ReadsAModelAndRefusesACutOne) {
  if (!CanRead("x")) GTEST_SKIP() << "built without Assimp";
  const std::string model = R"(xof 0303txt 0032
Frame Root {
FrameTransformMatrix { 2.0, 0.0, 0.0, 0.0,  0.0, 2.0, 0.0, 0.0,
                       0.0, 0.0, 2.0, 0.0,  5.0, 0.0, 0.0, 1.0;; }
Mesh { 4; 0;0;0;, 1;0;0;, 1;1;0;, 0;1;0;; 1; 4; 0, 1, 2, 3;; }
}
)";
  const SceneStats stats = Measure(Parse("x", model));
  EXPECT_EQ(stats.triangles, 2);
  EXPECT_DOUBLE_EQ(stats.surface_area, 4);
  EXPECT_EQ(stats.bounds.value_or(Bounds{}).max, glm::dvec3(7, 2, 0));
  EXPECT_THAT(ErrorOf("x", model.substr(0, 110)),
              testing::HasSubstr("model.x: Assimp could not read it"));
}

}  // namespace
}  // namespace rastrum
