// Runs the command as a user would, from a shell, in a new folder.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>

#include "rastrum/image_io.h"

namespace rastrum {

namespace fs = std::filesystem;

inline constexpr const char* kTriangle = "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";

// The triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), a camera that sees it and one that does not.
inline constexpr const char* kTwoCameras = R"({
  "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1, 2]}],
  "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 1]},
            {"camera": 1, "translation": [0, 0, -1]}],
  "cameras": [
    {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9}},
    {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                 "min": [0, 0, 0], "max": [1, 1, 0]}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "buffers": [{"byteLength": 36, "uri":
    "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";

class Command : public testing::Test {
 protected:
  struct Result {
    int status;
    std::string out;
    std::string err;
  };

  void SetUp() override {
    std::string name = testing::TempDir() + "rastrum_XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    root_ = name;
    fs::create_directory(Path(""));
    Write("t.obj", kTriangle);
    Write("cameras.gltf", kTwoCameras);
    fs::copy_file(RASTRUM_SAMPLE, Path("globe.glb"));
  }
  void TearDown() override { fs::remove_all(root_); }

  fs::path Path(const std::string& name) const { return root_ / "work" / name; }
  void Write(const std::string& name, const std::string& text) const {
    std::ofstream(Path(name)) << text;
  }
  std::string Read(const std::string& name) const {
    std::ifstream file(Path(name));
    return {std::istreambuf_iterator<char>(file), {}};
  }
  std::set<fs::path> Files() const { return {fs::recursive_directory_iterator(Path("")), {}}; }

  // `setup` is shell code that runs first.
  Result Run(const std::string& arguments, const std::string& setup = "") const {
    const std::string line = "cd '" + Path("").string() + "' || exit; " + setup +
                             " </dev/null >../out 2>../err '" RASTRUM_COMMAND "' " + arguments;
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, Read("../out"), Read("../err")};
  }

  Image Picture(const std::string& arguments) const {
    const Result result = Run("render -o out.png " + arguments);
    EXPECT_EQ(result.status, 0) << arguments;
    EXPECT_EQ(result.out + result.err, "") << arguments;
    return LoadImage(Path("out.png"));
  }

  void ExpectRefusal(const std::string& arguments, const std::string& cause,
                     const std::string& setup = "") const {
    SCOPED_TRACE(arguments);
    const std::set<fs::path> before = Files();
    const Result result = Run(arguments, setup);
    EXPECT_THAT(result.status, testing::AnyOf(1, 2));
    EXPECT_THAT(result.err, testing::MatchesRegex("rastrum: error: [^\n]*\n"));
    EXPECT_THAT(result.err, testing::HasSubstr(cause));
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(Files(), before);
  }

 private:
  fs::path root_;
};

}  // namespace rastrum
