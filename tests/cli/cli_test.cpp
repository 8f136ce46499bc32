#include "cli/command.h"
#include "rastrum/framing.h"
#include "rastrum/image_io.h"
#include "rastrum/model_io.h"
#include "rastrum/render.h"
#include "rastrum/version.h"

namespace rastrum {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;

TEST_F(Command, PrintsHelpAndVersion) {
  EXPECT_THAT(Run("--help").out, HasSubstr("rastrum render model.glb -o model.png"));
  EXPECT_THAT(Run("render --help").out, HasSubstr("--azimuth DEGREES"));
  EXPECT_EQ(Run("--version").out, "rastrum " + std::string(Version()) + "\n");
  EXPECT_THAT(Run("version --json").out,
              MatchesRegex(R"(\{"version": "[0-9.]+", "isas": \["[a-z0-9]+"(, "[a-z0-9]+")*\], )"
                           R"("formats": \[.*"obj".*\]\}.)"));
}

TEST_F(Command, InfoReadsFilesAndStandardInput) {
  const std::string json = Run("info t.obj --json").out;
  EXPECT_THAT(json,
              testing::StartsWith(R"({"triangles": 1, "lines": 0, "points": 0, "surface_area": 3, )"
                                  R"("bounds": {"min": [0, 0, 0], "max": [2, 3, 0]}, )"));
  EXPECT_EQ(Run("info - --format OBJ --json <t.obj").out, json);
  EXPECT_THAT(Run("info t.obj").out, HasSubstr("surface area  3\n"));
}

TEST_F(Command, OptionsMeanWhatTheLibrarysDo) {
  struct Case {
    std::string arguments;
    RenderOptions options{};
    Framing framing{};
  };
  const std::vector<Case> cases = {
      {""},
      {"--samples 1 --supersample 3 --size 64",
       {.width = 64, .height = 64, .samples = 1, .supersample = 3}},
      {"--samples 4 --threads 3 --shading pbr --lighting studio --tonemap neutral --isa " +
       std::string(IsaName(SupportedIsas().front()))},
      {"--size 90x40 --background '#369'", {90, 40, {0.2F, 0.4F, 0.6F, 1}}},
      {"--size 33 --background Black", {33, 33, kBlack}},
      {"--shading blinn-phong --tonemap none",
       {.shading = Shading::kBlinnPhong, .tone_map = ToneMap::kNone}},
      {"--shading gouraud --background ff000033",
       {.background = {1, 0, 0, 0.2F}, .shading = Shading::kGouraud}},
      {"--shading flat --ortho --zoom 2",
       {.shading = Shading::kFlat},
       {.orthographic = true, .zoom = 2}},
      {"--shading unlit --up -z", {.shading = Shading::kUnlit}, {.up = {{0, 0, -1}}}},
      {"--shading wireframe --azimuth -70 --elevation=-5",
       {.fill = Fill::kWireframe},
       {.azimuth_degrees = -70, .elevation_degrees = -5}},
      {"--shading points --eye=-1,0,.5 --target 0,0.2,0 --fov 45",
       {.fill = Fill::kPoints},
       {.eye = {{-1, 0, 0.5}}, .target = {{0, 0.2, 0}}, .vertical_fov_degrees = 45}},
  };
  const PreparedScene scene = LoadModel(RASTRUM_SAMPLE);
  for (const auto& [arguments, options, framing] : cases) {
    const Image expected = Render(scene, FrameScene(scene, options.aspect(), framing), options);
    EXPECT_TRUE(Picture("globe.glb " + arguments) == expected) << arguments;
  }
}

TEST_F(Command, DrawsTheFilesCamerasAndWarnsOfEmptyPictures) {
  const Result result = Run("render cameras.gltf -o 'v{view}.png' --camera all --size 16");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, MatchesRegex("rastrum: warning: v1.png: the picture is empty: [^\n]*\n"));
  EXPECT_TRUE(LoadImage(Path("v1.png")) == Image(16, 16));
  const Image first = LoadImage(Path("v0.png"));
  EXPECT_EQ(first(8, 7).a, 255);
  EXPECT_EQ(first(7, 7).a + first(8, 8).a, 0);
  EXPECT_TRUE(Picture("cameras.gltf --camera 0 --size 16") == first);
}

TEST_F(Command, FileLightingAddsNoLight) {
  EXPECT_THAT(Run("render globe.glb -o dark.png --lighting file --background black").err,
              HasSubstr("no lights"));
  EXPECT_TRUE(LoadImage(Path("dark.png")) == Image(512, 512, {0, 0, 0, 255}));
}

TEST_F(Command, BenchTimesEachView) {
  EXPECT_THAT(Run("bench cameras.gltf --camera all --repeat 2 --json").out,
              MatchesRegex(R"(\{"load_ms": [0-9.e-]+, "prepare_ms": [0-9.e-]+, )"
                           R"("frame_ms": \[[0-9.e-]+, [0-9.e-]+\]\}.)"));
  Run("bench globe.glb --repeat 3 -o timed.png");
  EXPECT_TRUE(LoadImage(Path("timed.png")) == Picture("globe.glb"));
}

TEST_F(Command, RefusesBadOptionsBeforeReadingTheModel) {
  for (const std::string option : {"--size 0",
                                   "--size -4",
                                   "--size 16385",
                                   "--size 4x",
                                   "--size 1x2x3",
                                   "--size 1.5",
                                   "--samples 2",
                                   "--supersample 9",
                                   "--background mauvish",
                                   "--background 12345",
                                   "--camera -1",
                                   "--eye=1,2",
                                   "--eye=1,2,nan",
                                   "--target=1,1,1 --eye=1,1,1",
                                   "--fov 0",
                                   "--fov 180",
                                   "--fov nan",
                                   "--azimuth inf",
                                   "--azimuth 3 --eye=1,1,1",
                                   "--elevation 91",
                                   "--zoom 0",
                                   "--zoom -1",
                                   "--up 0,0,0",
                                   "--up w",
                                   "--ortho --camera 0",
                                   "--shading toon",
                                   "--lighting sun",
                                   "--tonemap aces",
                                   "--threads 0",
                                   "--threads 999",
                                   "--isa mmx",
                                   "--format docx",
                                   "--asset-root nowhere",
                                   "--max-nesting 0",
                                   "--max-primitives -1",
                                   "--colour red",
                                   "--size"}) {
    ExpectRefusal("render missing.obj -o out.png " + option,
                  option.substr(0, option.find_first_of(" =")));
  }
}

TEST_F(Command, RefusesBadFilesInOneLine) {
  Write("broken.obj", "v 0 0 0\nf 1 2 3\n");
  Write("model.png", kTriangle);
  fs::create_directory(Path("folder.png"));
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "subcommand"},
           {"paint", "paint"},
           {"render t.obj", "--output"},
           {"render -o out.png", "MODEL"},
           {"render missing.obj -o out.png", "missing.obj"},
           {"render broken.obj -o out.png", "broken.obj"},
           {"info 'two\nlines.obj' --json", "lines.obj"},
           {"info - --format obj", "<stdin>"},
           {"info globe.glb --max-primitives 10", "--max-primitives"},
           {"info t.obj >/dev/full", "standard output"},
           {"bench t.obj --repeat 0", "--repeat"},
           {"render missing.obj -o out.tiff", "extension"},
           {"render missing.obj -o nowhere/out.png", "no folder 'nowhere'"},
           {"render t.obj -o folder.png", "is a folder"},
           {"render model.png --format obj -o ./model.png", "is the input"},
           {"render t.obj -o out.png --camera all", "no cameras"},
           {"render t.obj -o out.png --eye=1,1.5,0", "apart from the target"},
           {"render cameras.gltf -o out.png --camera 2", "from 0 to 1"},
           {"render cameras.gltf -o out.png --camera all", "{view}"}}) {
    ExpectRefusal(arguments, cause);
  }
  EXPECT_EQ(Read("model.png"), kTriangle);
}

TEST_F(Command, ReadsSideFilesFromTheAssetRootAndNeverReplacesATexture) {
  fs::create_directory(Path("inner"));
  Write("inner/t.obj",
        "mtllib t.mtl\nusemtl m\nv 0 0 0\nv 2 0 0\nv 0 3 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  Write("inner/t.mtl", "newmtl m\nKd 1 1 1\nmap_Kd ../t.png\n");
  const Image texture(2, 2, {255, 0, 0, 255});
  SaveImage(texture, Path("t.png"));

  EXPECT_THAT(Run("render inner/t.obj -o out.png").err, HasSubstr("--asset-root"));
  EXPECT_EQ(Picture("inner/t.obj --asset-root . --shading unlit")(200, 350), texture(0, 0));
  ExpectRefusal("render inner/t.obj --asset-root . -o t.png", "textures");
  EXPECT_TRUE(LoadImage(Path("t.png")) == texture);
}

TEST_F(Command, RunsOutOfMemoryInOneLine) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under a limit on address space";
#endif
  ExpectRefusal("render t.obj -o out.png --size 16384 --threads 2", "out of memory",
                "ulimit -v 600000;");
}

}  // namespace
}  // namespace rastrum
