// Finding side files without leaving the model's folder, and the materials in them.
#include <sys/stat.h>

#include <cstdlib>
#include <fstream>

#include "formats/child_process.h"
#include "formats/loading.h"
#include "rastrum/image_io.h"

namespace rastrum {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class SideFiles : public testing::Test {
 public:
  void SetUp() override {
    std::string name = testing::TempDir() + "rastrum-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    root = name;
    fs::create_directories(root / "model/Maps");
    fs::create_directories(root / "model-other");
    SaveImage(Image(4, 4, {255, 0, 0, 255}), root / "model/Maps/Red paint.png");
    SaveImage(Image(4, 4, {0, 0, 255, 255}), root / "model-other/blue.png");
  }
  void TearDown() override { fs::remove_all(root); }

  Material Load(const std::string& statements, const std::string& library = "m.mtl") {
    std::ofstream(root / "model/m.mtl") << "newmtl Paint #1\n"
                                        << statements << "\nnewmtl unused\nmap_Kd no.png";
    std::ofstream(root / "model/m.obj") << "mtllib " << library << "\nusemtl Paint #1\n"
                                        << kTriangleVertices << "f 1 2 3\n";
    warnings.clear();
    options.on_warning = [this](const std::string& warning) { warnings.push_back(warning); };
    return LoadModel(root / "model/m.obj", options).materials.at(0);
  }

  fs::path root;
  LoadOptions options;
  std::vector<std::string> warnings;
};

TEST_F(SideFiles, TexturesAreFoundHoweverTheyAreNamed) {
  for (const char* name :
       {R"(.\maps\RED PAINT.PNG)", R"(C:\Users\me\Maps\Red paint.png)",
        "/home/me/maps/red paint.png", "\"Maps/Red paint.png\"", "file:///D:/Maps/Red paint.png",
        "file:///D:/Maps/Red%20paint.png", "'Maps/Red paint.png'", "Red paint.png",
        "Maps/Red paint.png -s 1 1 1 -bm 2", "../model/Maps/Red paint.png # red"}) {
    EXPECT_TRUE(Load(std::string("map_Kd ") + name).base_color_map) << name;
    EXPECT_THAT(warnings, testing::IsEmpty());
  }
}

TEST_F(SideFiles, NamesMatchInEitherUnicodeForm) {
  uint8_t red = 0;
  for (const auto& [on_disk, in_model] : std::vector<std::pair<fs::path, std::string>>{
           {"cafe\u0301.png", "caf\u00e9.png"},
           {"m\u00fcr.png", "mu\u0308r.png"},
           {"\u1112\u1161\u11ab/\u304b\u3099.png", "\ud55c\\\u304c.png"},
           {"e\u0301te\u0301.png", "%C3%89T%C3%89.PNG"},
           {"latin\xe9.png", "LATIN\xe9.png"},
           // Where both forms exist, each is itself.
           {"\u00f1.png", "\u00f1.png"},
           {"n\u0303.png", "n\u0303.png"}}) {
    fs::create_directories((root / "model" / on_disk).parent_path());
    SaveImage(Image(1, 1, {++red, 0, 0, 255}), root / "model" / on_disk);
    const TextureMap map = Load("map_Kd " + in_model).base_color_map;
    ASSERT_TRUE(map) << in_model;
    EXPECT_EQ(map.texture.image()(0, 0).r, red) << in_model;
  }
  EXPECT_FALSE(Load("map_Kd cafe.png").base_color_map);
}

TEST_F(SideFiles, NothingOutsideTheFolderIsReadUnlessTheRootIsWidened) {
  fs::create_symlink(root / "model-other/blue.png", root / "model/link.png");
  fs::create_directory_symlink(root / "model-other", root / "model/linked");
  for (const std::string& name : std::vector<std::string>{
           "../model-other/blue.png", root / "model-other/blue.png", "%2E%2E/model-other/blue.png",
           "link.png", "LINK.png", "Linked/blue.png"}) {
    options.asset_root.clear();
    EXPECT_FALSE(Load("map_Kd " + name).base_color_map) << name;
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("--asset-root")));
    options.asset_root = root;
    EXPECT_TRUE(Load("map_Kd " + name).base_color_map) << name;
  }
}

TEST_F(SideFiles, WhatCannotBeReadIsAWarningThatNamesIt) {
  ASSERT_EQ(mkfifo((root / "model/pipe.png").c_str(), 0600), 0);
  std::ofstream(root / "model/text.png") << "not an image";
  for (const std::string name : {"missing.png", "pipe.png", "text.png", "Maps"}) {
    EXPECT_GT(Load("Kd 0 0 0\nmap_Kd " + name).base_color.r, 0.5);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(name)));
  }
  EXPECT_EQ(Load("Kd 0 1 0", "gone.mtl M.MTL").base_color, kGreen);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("'gone.mtl' was not found")));
}

TEST_F(SideFiles, TexturePixelsAreCountedOverAllDistinctImages) {
  SaveImage(Image(4, 4), root / "model/other.png");
  options.limits.texture_pixels = 31;
  EXPECT_TRUE(Load("map_Kd Maps/Red paint.png\nmap_Ke maps/red paint.png").emissive_map);
  EXPECT_THAT([&] { Load("map_Kd Maps/Red paint.png\nmap_Ke other.png"); },
              testing::ThrowsMessage<Error>(HasSubstr("32 texture pixels")));
}

TEST_F(SideFiles, AMaterialIsFoundWhenTheModelNamesItLoosely) {
  std::ofstream(root / "model/m.mtl") << "newmtl green_paint\nKd 0 1 0\n";
  for (const char* start :
       {"mtllib m.mtl\n", "usemtl green_paint\n", "mtllib m.mtl\nusemtl Green  paint\n"}) {
    std::ofstream(root / "model/m.obj") << start << kTriangleVertices << "f 1 2 3\n";
    const Scene scene = LoadModel(root / "model/m.obj");
    EXPECT_EQ(scene.objects.at(0).material, 0) << start;
    EXPECT_EQ(scene.materials.at(0).base_color, kGreen);
  }
}

TEST_F(SideFiles, MtlValues) {
  const Material material = Load("KD 1 0,5 0\nKe 1\nNs 30\nTr 0.25\nPm 1");
  EXPECT_EQ(material.base_color, Color(1, SrgbToLinear(0.5F), 0, 0.75));
  EXPECT_EQ(material.alpha_mode, AlphaMode::kBlend);
  EXPECT_EQ(material.emissive, glm::vec3(1));
  EXPECT_EQ(material.roughness, 0.5);
  EXPECT_EQ(material.metallic, 1);
  EXPECT_EQ(Load("d 0.5\nTr 0.9").base_color.a, 0.5);
  EXPECT_EQ(Load("Tr 1").alpha_mode, AlphaMode::kOpaque);
  EXPECT_EQ(Load("Ns 30\nPr 0.25").roughness, 0.25);
}

TEST_F(SideFiles, MtlMaps) {
  const TextureMap map =
      Load("map_Kd -blendu off -s 2 4 1 -o 0.5 0.25 -clamp on Maps/Red paint.png").base_color_map;
  EXPECT_EQ(map.uv_transform * glm::vec3(1, 1, 1),
            glm::vec2(2.5, 0.75));  // the bottom right corner
  EXPECT_EQ(map.sampler.wrap_v, Wrap::kClamp);

  // Brighter to the right and towards the bottom.
  Image ramp(8, 8);
  for (int i = 0; i < 64; ++i) {
    const auto grey = static_cast<uint8_t>(18 * (i % 8 + i / 8));
    ramp.values()[i] = {grey, grey, grey, 255};
  }
  SaveImage(ramp, root / "model/ramp.png");
  const Material masked = Load("map_Kd Maps/Red paint.png\nmap_d ramp.png\nbump ramp.png -bm 2");
  ASSERT_TRUE(masked.base_color_map && masked.normal_map);
  EXPECT_EQ(masked.base_color_map.texture.image()(3, 2), (Rgba8{255, 0, 0, 90}));
  EXPECT_EQ(masked.alpha_mode, AlphaMode::kBlend);
  EXPECT_LT(masked.normal_map.texture.image()(3, 3).r, 128);
  EXPECT_GT(masked.normal_map.texture.image()(3, 3).g, 127);
  EXPECT_EQ(masked.normal_scale, 2);

  SaveImage(Image(2, 2, {100, 150, 250, 255}), root / "model/normals.png");
  const Material mapped = Load("map_Bump normals.png\nmap_Pr ramp.png");
  ASSERT_TRUE(mapped.normal_map && mapped.metallic_roughness_map);
  EXPECT_EQ(mapped.normal_map.texture.image()(0, 0), (Rgba8{100, 150, 250, 255}));
  EXPECT_EQ(mapped.metallic_roughness_map.texture.image()(3, 2).g, 90);
}

TEST(ChildProcess, ReturnsItsAnswerOrSurvivesItsCrash) {
  EXPECT_EQ(RunInChildProcess([] { return std::string(300'000, 'a'); }, 5, 1 << 30),
            std::string(300'000, 'a'));
  EXPECT_THAT([] { RunInChildProcess([]() -> std::string { std::abort(); }, 5, 1 << 30); },
              testing::ThrowsMessage<Error>(HasSubstr("crashed")));
}

}  // namespace
}  // namespace rastrum
