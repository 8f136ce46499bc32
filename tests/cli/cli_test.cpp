#include <gif_lib.h>
#include <webp/demux.h>

#include <cstring>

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
      {"--edges --size 99", {.width = 99, .height = 99, .edges = Edges::kFeature}},
      {"--edges wireframe --color red", {.edges = Edges::kWireframe, .color = kRed}},
      {"--shadows --ambient-occlusion --exposure 2 --anisotropy 8 --background environment",
       {.show_environment = true,
        .shadows = true,
        .ambient_occlusion = true,
        .exposure = 2,
        .anisotropy = 8}},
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

TEST_F(Command, WritesViewsAsFilesOrAsOneSheet) {
  const std::string views = " globe.glb --size 40x30 --views front,top,left,iso";
  ASSERT_EQ(Run("render -o '{view}.png'" + views).status, 0);
  const Image left = LoadImage(Path("left.png"));
  EXPECT_TRUE(left == Picture("--azimuth -90 --elevation 0 --size 40x30 globe.glb"));
  const Image sheet = Picture(views);
  ASSERT_EQ(sheet.width(), 80);
  ASSERT_EQ(sheet.height(), 60);
  for (int y = 0; y < 30; ++y)
    EXPECT_TRUE(std::equal(left.Row(y), left.Row(y + 1), sheet.Row(30 + y)));
  EXPECT_EQ(Run("render -o -" + views).out, Read("out.png"));
  EXPECT_TRUE(Picture("--edges t.obj") == Picture("t.obj --edges=feature"));
}

class Turntable : public Command {
 protected:
  static constexpr size_t kFrames = 3;
  static constexpr size_t kPixels = size_t{96} * 64;

  std::string Spin(const std::string& output) const {
    const Result result = Run("render globe.glb --size 96x64 --turntable 3 -o " + output);
    EXPECT_EQ(result.err, "");
    return result.out;
  }
  Image Frame(size_t frame) const {
    Spin("'f{frame}.png'");
    return LoadImage(Path("f000" + std::to_string(frame) + ".png"));
  }
};

TEST_F(Turntable, PipesRawFrames) {
  const std::string raw = Spin("-");
  ASSERT_EQ(raw.size(), kFrames * kPixels * 4);
  EXPECT_EQ(std::memcmp(&raw[2 * kPixels * 4], Frame(2).Row(0), kPixels * 4), 0);
  EXPECT_FALSE(Frame(2) == Frame(1));
}

TEST_F(Turntable, WritesLosslessWebp) {
  Spin("spin.webp");
  const std::string file = Read("spin.webp");
  EXPECT_TRUE(Spin("- --output-format webp --threads 1") == file);
  const WebPData data{reinterpret_cast<const uint8_t*>(file.data()), file.size()};
  WebPAnimDecoder* decoder = WebPAnimDecoderNew(&data, nullptr);
  ASSERT_NE(decoder, nullptr);
  std::vector<int> ends;
  uint8_t* pixels = nullptr;
  for (int end = 0; WebPAnimDecoderGetNext(decoder, &pixels, &end) != 0; ends.push_back(end)) {
    EXPECT_EQ(std::memcmp(pixels, Frame(ends.size()).Row(0), kPixels * 4), 0);
  }
  WebPAnimDecoderDelete(decoder);
  EXPECT_THAT(ends, testing::ElementsAre(33, 67, 100));
}

TEST_F(Turntable, WritesAGifWithCloseColours) {
  Spin("spin.gif");
  GifFileType* gif = DGifOpenFileName(Path("spin.gif").c_str(), nullptr);
  ASSERT_NE(gif, nullptr);
  ASSERT_EQ(DGifSlurp(gif), GIF_OK);
  ASSERT_EQ(gif->ImageCount, 3);
  GraphicsControlBlock control{};
  DGifSavedExtensionToGCB(gif, 1, &control);
  EXPECT_EQ(control.DelayTime, 4);
  const Image expected = Frame(1);
  const SavedImage& frame = gif->SavedImages[1];
  for (size_t i = 0; i < kPixels; ++i) {
    const Rgba8 pixel = expected.values()[i];
    EXPECT_EQ(frame.RasterBits[i] == control.TransparentColor, pixel.a < 128);
    if (pixel.a < 128) continue;
    EXPECT_NEAR(frame.ImageDesc.ColorMap->Colors[frame.RasterBits[i]].Green, pixel.g, 16);
  }
  DGifCloseFile(gif, nullptr);
}

TEST_F(Turntable, LeavesNothingAfterAFailureOrAnInterruption) {
  Write("f0000.png", "old");
  fs::create_symlink("/dev/full", Path("f0002.png"));
  ExpectRefusal("render t.obj --turntable 3 -o 'f{frame}.png'", "f0002.png");
  EXPECT_EQ(Read("f0000.png"), "old");

  const std::set<fs::path> before = Files();
  Run("render globe.glb --turntable 5000 -o long.gif & "
      "while kill -0 $! && ! ls -A | grep -q tmp; do sleep 0.01; done; kill $!; wait");
  EXPECT_EQ(Files(), before);
}

TEST_F(Command, LightsWithAPanoramaThatStandsUpright) {
  FloatImage panorama(64, 32, kGreen);
  std::fill(panorama.Row(0), panorama.Row(16), kBlue);
  SaveImage(panorama, Path("sky.exr"));
  const Image picture = Picture(
      "t.obj --up z --elevation 5 --fov 90 --lighting sky.exr --background environment --tonemap "
      "none --color white");
  EXPECT_EQ(picture(0, 0), (Rgba8{0, 0, 255, 255}));
  EXPECT_EQ(picture(0, 511), (Rgba8{0, 255, 0, 255}));
  ExpectRefusal("render t.obj --lighting sky.exr -o sky.exr", "is the input");
  ExpectRefusal("render t.obj --lighting globe.glb -o out.exr", "globe.glb");
  ASSERT_EQ(Run("render t.obj -o out.exr --background red").status, 0);
  EXPECT_EQ(LoadFloatImage(Path("out.exr"))(0, 0), kRed);
}

TEST_F(Command, NoOutputReplacesThePanoramaOrTheReference) {
  const Image kept(8, 4, {1, 2, 3, 255});
  for (const char* name : {"t.png", "t-top.png", "golden0000.png"}) SaveImage(kept, Path(name));
  fs::create_symlink("t.png", Path("link.html"));
  for (const char* arguments :
       {"render t.obj globe.glb --lighting t.png -o '{name}.png'",
        "render t.obj --lighting link.html -o t.png --json",
        "render t.obj --lighting t.png --depth t.png",
        "render t.obj --lighting t.png --reference golden0000.png --diff t.png",
        "render t.obj --reference golden0000.png --normal golden0000.png",
        "render t.obj --reference golden0000.png -o 'golden{frame}.png'",
        "bench t.obj --lighting t.png -o t.png", "explain t.obj --lighting t.png -o link.html"}) {
    ExpectRefusal(arguments + std::string(" --size 8x4"), "the input");
  }
  ExpectRefusal("render t.obj --reference t.png --normal n.png --diff n.png", "ground truth");
  EXPECT_THAT(Run("render t.obj globe.glb --size 8 --views top --lighting t-top.png "
                  "-o '{name}-{view}.png'")
                  .err,
              HasSubstr("1 rendered, 0 skipped, 1 failed"));
  for (const char* name : {"t.png", "t-top.png", "golden0000.png"}) {
    EXPECT_TRUE(LoadImage(Path(name)) == kept) << name;
  }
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
                                   "--exposure -1",
                                   "--anisotropy 17",
                                   "--color blurple",
                                   "--edges=some",
                                   "--views front,side",
                                   "--views top,top",
                                   "--views top --azimuth 3",
                                   "--turntable 0",
                                   "--turntable 3 --camera 0",
                                   "--fps 0",
                                   "--time -1",
                                   "--output-format avi",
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
           {"render t.obj -o out.png --turntable 3", "{frame}"},
           {"render t.obj -o out.gif --turntable 3 --fps 60", "at most 50"},
           {"render t.obj -o out.gif --animation 0", "no animations"},
           {"render t.obj -o - >/dev/full", "standard output"},
           {"render t.obj -o out.png --views top,iso --size 9000", "16384"},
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
  ExpectRefusal("render inner/t.obj --asset-root . -o inner/t.mtl --output-format png",
                "side files");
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
