// The features of each format, files as they are really saved, and bad files.
#include <fmt/core.h>

#include <bit>
#include <random>

#include "formats/loading.h"
#include "formats/plain_number.h"
#include "formats/zip_writer.h"

namespace rastrum {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)
using testing::HasSubstr;

template <class... Values>
std::string Bytes(Values... values) {
  return (std::string(reinterpret_cast<const char*>(&values), sizeof(values)) + ...);
}

std::string Replace(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string BinaryStl(std::string header, uint32_t count, uint16_t word = 0, float x = 1) {
  header.resize(80, ' ');
  return header + Bytes(count, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F, x, 0.F, 0.F, 0.F, 1.F, 0.F, word);
}

std::string Ply(const std::string& faces, const std::string& body,
                const std::string& format = "ascii") {
  return "ply\nformat " + format +
         " 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" + faces +
         "end_header\n" + body;
}

std::string ThreeMf(const std::string& resources, int built = 1,
                    const std::string& attributes = "") {
  return Zip(
      {{"3D/3dmodel.model",
        fmt::format(
            R"(<model {}><resources>{}</resources><build><item objectid="{}"/></build></model>)",
            attributes, resources, built)}});
}

std::string MeshObject(const std::string& triangle = R"(v3="2")") {
  return R"(<object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
      <vertex x="0" y="1" z="0"/></vertices><triangles><triangle v1="0" v2="1" )" +
         triangle + "/></triangles></mesh></object>";
}

// Object n places object n - 1 `copies` times.
std::string Nested(int levels, int copies) {
  std::string resources = MeshObject();
  for (int id = 2; id <= levels; ++id) {
    resources += fmt::format(R"(<object id="{}"><components>)", id);
    for (int copy = 0; copy < copies; ++copy)
      resources += fmt::format(R"(<component objectid="{}"/>)", id - 1);
    resources += "</components></object>";
  }
  return ThreeMf(resources, levels);
}

const std::string kFace = "element face 1\nproperty list uchar int vertex_indices\n";
const std::string kCorners = "0 0 0\n1 0 0\n0 1 0\n";
const std::string kBinaryCorners = Bytes(0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F);
const std::string kFacet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";

struct File {
  std::string format;
  std::string bytes;
  std::string expected{};
};

void ExpectHalfSquare(const File& file) {
  SCOPED_TRACE(file.bytes);
  ASSERT_EQ(ErrorOf(file.format, file.bytes), "");
  for (const bool geometry_only : {false, true}) {
    const SceneStats stats =
        Measure(Parse(file.format, file.bytes, {.geometry_only = geometry_only}));
    EXPECT_EQ(stats.triangles, 1);
    EXPECT_EQ(stats.surface_area, 0.5);
    EXPECT_EQ(stats.bounds.value_or(Bounds{}).max, glm::dvec3(1, 1, 0));
  }
}

TEST(Readers, TextIsReadHoweverItIsSaved) {
  for (const File& file : std::vector<File>{{"obj", kTriangleVertices + "f 1 2 3\n"},
                                            {"stl", "solid a\n" + kFacet + "endsolid a\n"},
                                            {"ply", Ply(kFace, kCorners + "3 0 1 2\n")},
                                            {"off", "OFF\n3 1 0\n" + kCorners + "3 0 1 2\n"}}) {
    const std::string& text = file.bytes;
    std::string upper = text;
    for (char& c : upper) c = static_cast<char>(std::toupper(c));
    for (const std::string& saved :
         {text, upper, "\xEF\xBB\xBF" + text, "\n \n" + text, text + "\x1A",
          text + std::string(200, '\0'), text.substr(0, text.size() - 1),
          Replace(text, "\n", "\r\n"), Replace(text, "\n", "\r"), Replace(text, "\n", " \r\r\n\t"),
          Replace(text, "\n", " # note\n"), Replace(text, " ", " \t "),
          Replace(text, " ", "\u00A0"), Replace(text, "1 0 0", "1,0 0,00 0,0e+00"),
          Replace(text, "1 0 0", "+.1E1, -0., 0")}) {
      ExpectHalfSquare({file.format, saved});
    }
    for (const std::string mark : {"", "\xFF\xFE"}) {
      std::string wide = mark;
      for (const char c : text) wide += {c, '\0'};
      EXPECT_THAT(ErrorOf(file.format, wide), HasSubstr("UTF-16")) << file.format;
    }
  }
}

TEST(Readers, SloppyAndUnusualFiles) {
  const std::vector<File> files = {
      {"obj", "f 1 2 3\n" + kTriangleVertices},
      {"obj", kTriangleVertices + "f 1 \\\r\n 2 \\\n3\n"},
      {"obj", "# C:\\models\\\n" + kTriangleVertices + "f 1/1/1 2/2/2 3/3/3\n"},
      {"obj", kTriangleVertices + "vn -1.#IND00 1.#QNAN0 nan\nvt 0.5\nf 1/0/1 2/1/1 3//1\n"},
      {"obj", kTriangleVertices + "f 1.0 2.000000e+00 3.\n"},
      {"obj", kTriangleVertices + "f 1, 2, 3\n"},
      {"obj", "v \u22120,0 0 0\nv 10,0E\u221201 0 0\nv 0 1 0\nvn \u221E NaN 0\nf 1 2 3\n"},
      {"stl", Replace(kFacet, "1 0 0", "0.1D+01 0 0") + "endsolid"},
      {"stl", Replace(kFacet, "1 0 0", "0.1E+01-0.0E+00-0.0E+00") + "endsolid"},
      {"stl", "solid a\0\0\0\n"s + kFacet + "endsolid a\0\0\0\n"s},
      {"stl", kFacet + "endsolid\nMade with a trial version\n"},
      {"ply",
       Ply(Replace(kFace, "int", "long") + "property bool seen\n", kCorners + "3 0 1 2 1\n")},
      {"3mf", ThreeMf(MeshObject(R"(v3="+2")"))},
      {"3mf",
       Zip({{"first", "?"},
            {"3D/3dmodel.model", "<model><resources>" + MeshObject() +
                                     R"(</resources><build><item objectid="1"/></build></model>)"}},
           /*wide=*/true)},
      {"3mf", Zip({{"part/_rels/.rels", R"(<R><R Type="x/3dmodel" Target="/3D/a.model"/></R>)"},
                   {"__MACOSX/part/_rels/.rels", "?"},
                   {"part/3D/a.model",
                    "<model><resources>" + MeshObject() +
                        R"(</resources><build><item objectid="1"/></build></model>)"}})},
      {"stl", Replace("solid two words\n" + kFacet + "endsolid", "\n", " ")},
      {"stl", Replace(kFacet, "0 0 1", "-1.#IND00 nan nan") + "end solid"},
      {"stl", BinaryStl("solid", 1) + std::string(100, '\0')},
      {"stl", BinaryStl("", 0)},
      {"ply", Ply(kFace, "0 0 0 1 0 0 0 1 0 3\n0 1 2")},
      {"ply", Ply(kFace, "0 0\n0\n1 0\n0\n0 1\n0\n3.0 0.0 1.0 2.0\n")},
      {"ply",
       Ply("element other 1\nproperty list char double a\n" + kFace,
           kBinaryCorners + Bytes('\1', 7.0, '\3', 0, 1, 2) + "\r\n", "binary_little_endian")},
      {"ply", Ply("element tristrips 1\nproperty list ushort char vertex_index\n",
                  kBinaryCorners + "\6\0\1\2\xFF\0\1\2"s, "binary_little_endian")},
      {"off", "OFF3 1 0\n" + kCorners + "3 0 1 2 7\n"},
      {"off", "3 1\n" + kCorners + "3 0 1 2\n"},
      {"off", "4OFF 3 1 0 0 0 0 1 2 0 0 2 0 4 0 4 3 0 1 2"},
      {"off", "nOFF\n2\n3 1 0\n0 0\n1 0\n0 1\n3 0 1 2\n"},
      {"3mf", Zip({{"_rels\\.rels", R"(<R><R Type="x/3dmodel" Target="/3D/My%20Part.model"/></R>)"},
                   {"3d/my part.model",
                    "<c:model><c:resources>" + MeshObject() +
                        R"(</c:resources><c:build><c:item objectid="1"/></c:build></c:model>)"}})},
      {"unknown", "OFF\n3 1 0\n" + kCorners + "3 0 1 2\n"},
  };
  for (const File& file : files) ExpectHalfSquare(file);
}

TEST(Readers, BadFilesNameThePlaceAndTheCause) {
  const std::vector<File> files = {
      {"obj", "", "the file is empty"},
      {"obj", "# nothing\n", "the model is empty"},
      {"obj", kTriangleVertices + "f 1 2 4\n", "line 4: vertex index 4 is out of range"},
      {"obj", kTriangleVertices + "\rf 0 1 2\n", "line 5: vertex index 0"},
      {"obj", kTriangleVertices + "f -4 1 2\n", "line 4: vertex index -4"},
      {"obj", kTriangleVertices + "vt 0 0\nf 1/2 2/1 3/1\n", "line 5: texture coordinate index 2"},
      {"obj", kTriangleVertices + "f 1 2 99999999999999999999\n", "line 4"},
      {"obj", kTriangleVertices + "f 1 2 3\nf 1 2", "line 5: the file ends inside a face"},
      {"obj", kTriangleVertices + "f 1 2 3\n1 2\n", "line 5: a line starts with a number"},
      {"obj", kTriangleVertices + "vt 0 0\n", "seems cut"},
      {"obj", kTriangleVertices + "surf 0 1 0 1 1 2 3\n", "free-form"},
      {"obj", "v 0 0 0\nv 1 0", "line 2: expected a number but the file ends"},
      {"obj", "v 1,2,3\n", "line 1: expected a number but found '1,2,3'"},
      {"obj", "v 1.234,5 0 0\n", "found '1.234,5'"},
      {"obj", kTriangleVertices + "f 1 2 2.5\n", "expected a vertex index but found '2.5'"},
      {"obj", kTriangleVertices + "f 1 2 3,0\n", "expected a vertex index but found '3,0'"},
      {"obj", "v 1-2 0 0\n", "found '1-2'"},
      {"obj", "v \xFF\x7F\u00E9\xC2\x9B\u2028\xED\xA0\x80\xE2\x82",
       "'??\u00E9" + std::string(10, '?') + "'"},
      {"stl", kFacet + "endsolid\n" + kFacet.substr(19), "line 10: expected 'solid'"},
      {"obj", "v 1e999 0 0\n", "line 1: a vertex is not a finite"},
      {"stl", "solid\n" + kFacet, "line 8: the file ends without 'endsolid'"},
      {"stl", "solid\n" + kFacet.substr(0, 43), "ends inside a facet"},
      {"stl", "solid\n" + Replace(kFacet, "vertex 1 0 0\n", "") + "endsolid", "fewer than three"},
      {"stl", "solid a\nendsolid a\n", "the model is empty"},
      {"stl", BinaryStl("", 0xFFFFFFFF), "offset 134: the file is shorter"},
      {"stl", BinaryStl("", 1) + BinaryStl("", 1).substr(84), "count is 1, but the file holds 2"},
      {"stl", BinaryStl("", 1, 0, std::bit_cast<float>(0x7FC00000)), "offset 108: a vertex is not"},
      {"ply", Ply(kFace, kCorners + "3 0 1 3\n"), "line 13: vertex index 3 is out of range"},
      {"ply", Ply(kFace, kCorners + "3 0 1 2\n3 0 1 2\n"), "line 14: the file goes on"},
      {"ply", Ply(kFace, "0 0 nan\n1 0 0\n0 1 0\n3 0 1 2\n"), "vertex 0 (counted from 0) is not"},
      {"ply", Ply(Replace(kFace, "1", "4000000000"), kCorners), "too short for the 4000000000"},
      {"ply", Ply(Replace(kFace, "uchar", "word"), kCorners), "line 8: expected a type"},
      {"ply", Ply(kFace, kBinaryCorners + Bytes('\3', 0, -1, 2), "binary_little_endian"),
       "index -1"},
      {"off", "OFF\n3 1 0\n" + kCorners + "3 0 1 3\n", "line 6: vertex index 3"},
      {"off", "OFF\n3 2 0\n" + kCorners + "3 0 1 2\n",
       "ends before it has the 3 vertices and 2 faces"},
      {"off", "OFF\n2000000000 1 0\n", "line 2: the file is too short"},
      {"3mf", ThreeMf(MeshObject(R"(v3="3")")), "vertex index 3 is out of range"},
      {"3mf", ThreeMf(MeshObject(), 2), "has no object 2"},
      {"3mf", ThreeMf("<object>"), "bad XML"},
      {"3mf", Replace(ThreeMf(MeshObject()), "x=\"1", "x=\"2"), "is damaged"},
      {"3mf",
       ThreeMf(R"(<object id="1"><components><component objectid="1"/></components></object>)"),
       "cycle"},
      {"3mf", ThreeMf(MeshObject(), 1, R"(xmlns:b="x/beamlattice/" requiredextensions="b")"),
       "'x/beamlattice/' is not"},
      {"3mf", Nested(80, 2), "--max-primitives"},
      {"3mf", Nested(23, 2), "--max-objects"},
      {"3mf", Nested(1025, 1), "--max-nesting"},
      {"unknown", "text", "--format"},
  };
  for (const File& file : files) {
    EXPECT_THAT(ErrorOf(file.format, file.bytes),
                testing::AllOf(testing::StartsWith("model." + file.format + ": "),
                               HasSubstr(file.expected)));
  }
}

TEST(Readers, LimitsCanBeChanged) {
  EXPECT_EQ(ErrorOf("3mf", Nested(1025, 1), {.limits = {.nesting = 1025}}), "");
  EXPECT_EQ(ErrorOf("3mf", Nested(4, 2), {.limits = {.primitives = 8}}), "");
  EXPECT_THAT(ErrorOf("3mf", Nested(4, 2), {.limits = {.primitives = 7}}), HasSubstr("limit of 7"));
  EXPECT_EQ(ErrorOf("3mf", Nested(4, 2), {.limits = {.objects = 8}}), "");
  EXPECT_THAT(ErrorOf("3mf", Nested(4, 2), {.limits = {.objects = 7}}), HasSubstr("8 objects"));
  EXPECT_THAT(ErrorOf("3mf", Nested(1, 1), {.limits = {.unpacked_bytes = 99}}),
              HasSubstr("limit of 99"));
}

TEST(Readers, ColorsAreDecodedFromSrgb) {
  const std::string rgb = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  const std::string orange_group = R"(<colorgroup id="2"><color color="#FF8400"/></colorgroup>)";
  const std::vector<File> orange = {
      {"obj", Replace(kTriangleVertices, "\n", " 1 0.516 0\n") + "f 1 2 3\n"},
      {"obj", Replace(kTriangleVertices, "\n", " 255 132 0 255\n") + "f 1 2 3\n"},
      {"obj",
       "# ZBrush\n" + kTriangleVertices + "#MRGB ffff8400ffff8400\n#MRGB 00ff8400\nf 1 2 3\n"},
      {"ply", Ply("property uint rgba\n", Replace(kCorners, "\n", " 4294935552\n"))},
      {"off", "COFF\n3 1 0\n" + kCorners + "3 0 1 2 255 132 0\n"},
      {"3mf", ThreeMf(orange_group + MeshObject(R"(v3="2" pid="2")"))},
      {"3mf", ThreeMf(orange_group + MeshObject(R"(v3="2" pid="2" p1="0" p2="-1" p3="-1")"))},
      {"stl", BinaryStl("COLOR=\1\1\1\xFF", 1, 31 | 16 << 5)},
      {"stl", BinaryStl("COLOR=\xFF\x84\0\xFF"s, 1, 0x8000)},
      {"stl", BinaryStl("", 1, 0x8000 | 31 << 10 | 16 << 5)},
      {"ply", Ply(rgb, Replace(kCorners, "\n", " 255 132 0\n"))},
      {"ply", Ply(Replace(rgb, "uchar", "ushort"), Replace(kCorners, "\n", " 65535 33825 0\n"))},
      {"ply", Ply(kFace + rgb, kCorners + "3 0 1 2 255 132 0\n")},
      {"off", "CNOFF\n3 1 0\n" + Replace(kCorners, "\n", " 0 0 1 255 132 0 255\n") + "3 0 1 2\n"},
      {"off", "OFF\n3 1 0\n" + Replace(kCorners, "\n", " 255 132 0\n") + "3 0 1 2\n"},
      {"off", "OFF\n3 1 0\n" + Replace(kCorners, "\n", " 1 0.516 0\n") + "3 0 1 2\n"},
      {"off", "OFF\n3 0 0\n" + Replace(kCorners, "\n", " 255 132 0 255\n")},
      {"off", "NOFF\n3 1 0\n" + Replace(kCorners, "\n", " 0 0 1 255 132 0\n") + "3 0 1 2\n"},
      {"off", "STOFF\n3 1 0\n" + Replace(kCorners, "\n", " 255 132 0 0.5 0.5\n") + "3 0 1 2\n"},
      {"off", "OFF\n3 1 0\n" + kCorners + "3 0 1 2 1.0 0.516 0.0 1.0\n"},
      {"3mf",
       ThreeMf(
           R"(<m:colorgroup id="2"><m:color color="#000000"/><m:color color="#FF840000"/></m:colorgroup>)" +
           MeshObject(R"(v3="2" pid="2" p1="1")"))},
      {"3mf",
       ThreeMf(
           R"(<basematerials id="2"><base displaycolor="#FF0000"/><base displaycolor="#FFFF00"/></basematerials>
          <compositematerials id="3" matid="2" matindices="0 1"><composite values="0.242 0.258"/></compositematerials>)" +
           MeshObject(R"(v3="2" pid="3" p1="0")"))},
  };
  for (const File& file : orange) {
    SCOPED_TRACE(file.bytes);
    const Color color = At(Parse(file.format, file.bytes), &MeshData::colors, 0);
    EXPECT_NEAR(color.r, 1, 1e-5);
    EXPECT_NEAR(color.g, 0.23, 0.002);
    EXPECT_EQ(color.b, 0);
    EXPECT_EQ(color.a, 1);
  }
  EXPECT_FALSE(Parse("stl", BinaryStl("", 1, 0x2020)).objects[0].mesh.attributes().colors);
}

TEST(Readers, UndeclaredOffColorsStayWithTheirVertices) {
  constexpr size_t kPoints = 9000;  // several blocks, of which only the last rules out normals
  std::string text = fmt::format("OFF\n{} 0 0\n", kPoints);
  for (size_t i = 0; i < kPoints; ++i) text += fmt::format("{} 0 0 1 {:d} 0\n", i, i >= 8500);
  const Scene scene = Parse("off", text);
  EXPECT_EQ(At(scene, &MeshData::colors, 8499), kRed);
  EXPECT_EQ(At(scene, &MeshData::colors, 8500), Color(1, 1, 0, 1));
}

TEST(Readers, UndeclaredOffNumbersThatMayNotBeColorsAreAWarning) {
  for (const std::string& vertices :
       {Replace(kCorners, "\n", " 0 0.707 0.707\n"), Replace(kCorners, "\n", " 0 -2 2\n"),
        Replace(kCorners, "\n", " 0 0 2.5\n"), Replace(kCorners, "\n", " 0 0 1 255 132 0\n"),
        "0 0 0\n1 0 0 255 132 0\n0 1 0\n"s}) {
    SCOPED_TRACE(vertices);
    std::string warnings;
    const Scene scene = Parse("off", "OFF\n3 1 0\n" + vertices + "3 0 1 2\n",
                              {.on_warning = [&](const std::string& text) { warnings += text; }});
    EXPECT_FALSE(scene.objects.at(0).mesh.attributes().colors);
    EXPECT_THAT(warnings, HasSubstr("COFF declares colours"));
  }
}

TEST(Readers, GroupsAndSolidsBecomeNamedObjects) {
  const Scene obj =
      Parse("obj", kTriangleVertices + "o a\nf 1 2 3\ng b c\nf 1 2 3\nl 1 2 3\no a\nf 3 2 1\n");
  ASSERT_EQ(obj.objects.size(), 3);
  EXPECT_EQ(obj.objects[0].mesh.primitive_count(), 2);
  EXPECT_EQ(obj.objects[1].name, "b c");
  EXPECT_EQ(obj.objects[2].mesh.data().topology, Topology::kLines);
  EXPECT_FALSE(obj.objects[0].material);

  const Scene stl =
      Parse("stl", "solid a\n" + kFacet + "endsolid\nsolid b\n" + kFacet + "endsolid");
  ASSERT_EQ(stl.objects.size(), 2);
  EXPECT_EQ(stl.objects[1].name, "b");
  EXPECT_EQ(stl.up, glm::dvec3(0, 0, 1));
}

TEST(Readers, LongListsIn3mfAreReadInSlices) {
  constexpr int kCount = 1000;
  std::string vertices;
  std::string triangles;
  for (int i = 0; i < kCount; ++i) {
    vertices += fmt::format(R"(<vertex x="{}" y="{}" z="0"/>)", i / 2, i % 2);
    if (i < 2) continue;
    triangles += fmt::format("<triangle v1='{}' v2='{}' v3='{}' />\n", i - 2, i - 1, i);
  }
  const std::string object = fmt::format(
      R"(<object id="1"><mesh><vertices>{}</vertices><triangles>{}</triangles></mesh></object>)",
      vertices, triangles);
  for (const std::string& saved : {object, Replace(object, "\n", "<!-- </triangles> -->"),
                                   Replace(object, " />", "></triangle>")}) {
    EXPECT_EQ(Measure(Parse("3mf", ThreeMf(saved))).surface_area, (kCount - 2) / 2);
  }
  const std::string latin =
      "<?xml version='1.0' encoding='ISO-8859-1'?><model a='\xE9'><resources>" + object +
      "</resources><build><item objectid='1'/></build></model>";
  EXPECT_EQ(Measure(Parse("3mf", Zip({{"3D/3dmodel.model", latin}}))).triangles, kCount - 2);

  // Offsets, inside a list and after it, are those in the part.
  const size_t start = std::string("<model ><resources>").size() + 1;
  EXPECT_THAT(ErrorOf("3mf", ThreeMf(Replace(object, "'999'", "'1000'"))),
              HasSubstr(fmt::format("offset {}: vertex", start + object.rfind("<triangle "))));
  EXPECT_THAT(ErrorOf("3mf", ThreeMf(object + "<object id='x'/>")),
              HasSubstr(fmt::format("offset {}: 'object'", start + object.size())));
}

TEST(Readers, PlainNumbersAreRoundedCorrectly) {
  std::mt19937 random(1);
  const auto digits = [&](size_t count) {
    std::string text;
    while (text.size() < count) text += static_cast<char>('0' + random() % 10);
    return text;
  };
  int read = 0;
  for (int i = 0; i < 20000; ++i) {
    std::string text = (i % 2 == 0 ? "-" : "") + digits(1 + random() % 10);
    if (i % 5 != 0) text += "." + digits(random() % 18);
    if (i % 3 == 0) text += fmt::format("e{:+03}", static_cast<int>(random() % 60) - 30);
    const std::string line = text + std::string(kPlainNumberRoom, '\n');
    double number = 0;
    const char* end = ReadPlainNumber(line.data(), number);
    if (end == nullptr) continue;
    ++read;
    ASSERT_EQ(end, line.data() + text.size()) << text;
    ASSERT_EQ(number, std::stod(text)) << text;
  }
  EXPECT_GT(read, 8000);
}

TEST(Readers, AQuadAmongPlyTrianglesIsKept) {
  const Scene scene =
      Parse("ply", Ply(Replace(kFace, "1", "3"), kCorners + "3 0 1 2\n4 0 1 2 2\n3 2 1 0\n"));
  EXPECT_EQ(Measure(scene).triangles, 4);
  EXPECT_EQ(Measure(scene).surface_area, 1.5);
}

TEST(Readers, AClosedStlNeedsNoLastLine) {
  EXPECT_EQ(Measure(Parse("stl", "solid\n" + kFacet + kFacet)).triangles, 2);
}

TEST(Readers, MissingPointsOfAScanAreLeftOut) {
  EXPECT_EQ(Measure(Parse("ply", Ply("", "0 0 0\nnan nan nan\n0 1 0\n"))).points, 2);
}

}  // namespace
}  // namespace rastrum
