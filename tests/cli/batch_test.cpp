#include "rastrum/batch.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "cli/command.h"
#include "formats/output_file.h"
#include "rastrum/error.h"
#include "rastrum/threads.h"

namespace rastrum {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Batch : public Command {
 protected:
  void SetUp() override {
    Command::SetUp();
    fs::create_directories(Path("in/deep/er"));
    Write("in/a.obj", kTriangle);
    Write("in/deep/b.v2.GLTF", kTwoCameras);
    fs::copy_file(Path("globe.glb"), Path("in/deep/er/a.glb"));
    Write("in/notes.txt", "no model");
    Write("in/._a.obj", "attributes");
    fs::create_directory_symlink("..", Path("in/deep/loop"));
  }

  std::set<std::string> Written() const {
    std::set<std::string> names;
    for (const fs::path& file : Files()) {
      const std::string name = file.lexically_relative(Path("out")).string();
      if (!name.starts_with("../") && !fs::is_directory(file)) names.insert(name);
    }
    return names;
  }

  Result Render(const std::string& arguments, const std::string& setup = "") const {
    return Run("render --size 32 " + arguments, setup);
  }

  // Runs the library's batch, with `meddle` called in the worker that draws in/a.obj.
  std::map<std::string, std::string> Errors(BatchOptions options,
                                            const std::function<void()>& meddle) const {
    std::map<std::string, std::string> errors;
    options.render = {.width = 8, .height = 8};
    options.plan_sequence = [&](const PreparedScene& scene, const fs::path& input) {
      if (input.filename() == "a.obj") meddle();
      return Sequence(scene, 1);
    };
    options.on_result = [&](const BatchResult& result) {
      if (!result.error.empty()) errors[result.input.filename()] = result.error;
    };
    RenderBatch(PlanBatch({Path("in")}, {.name = Path("out/{path}.png")}), options);
    return errors;
  }
};

TEST_F(Batch, DrawsATreeAsSingleRendersDo) {
  Write("in/broken.stl", "solid");
  ASSERT_EQ(mkfifo(Path("in/pipe.obj").c_str(), 0600), 0);
  const Result result =
      Render("in missing.ply -o 'out/{path}.png' --azimuth 10 --threads 3 --json");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(Written(), ElementsAre("a.png", "deep/b.v2.png", "deep/er/a.png"));
  for (const char* line : {"error: in/broken.stl:", "error: in/pipe.obj:", "error: missing.ply:",
                           "3 rendered, 0 skipped, 3 failed\n"}) {
    EXPECT_THAT(result.err, HasSubstr(line));
  }
  EXPECT_EQ(std::ranges::count(result.out, '\n'), 6);
  EXPECT_THAT(result.out,
              HasSubstr(R"({"input": "in/a.obj", "status": "ok", "outputs": )"
                        R"(["out/a.png"], "error": null, "warnings": [], "seconds": )"));
  Render("globe.glb -o single.png --azimuth 10");
  EXPECT_EQ(Read("out/deep/er/a.png"), Read("single.png"));
}

TEST_F(Batch, NamesStayText) {
  Write("in/{view}\"\n\xE9.obj", kTriangle);
  const Result result =
      Render("in/*.obj in/deep/*F -o 'out/{path}-{ext}/{view}.png' --views top,iso --json");
  EXPECT_THAT(result.out, HasSubstr(R"("in/{view}\"\u000a\udce9.obj")"));
  EXPECT_THAT(Written(), ElementsAre("a-obj/iso.png", "a-obj/top.png", "deep/b.v2-GLTF/iso.png",
                                     "deep/b.v2-GLTF/top.png", "{view}\"\n\xE9-obj/iso.png",
                                     "{view}\"\n\xE9-obj/top.png"));
}

TEST_F(Batch, NoNameLeadsOutOfTheOutputFolder) {
  Write("in/...obj", kTriangle);
  Render("in/...obj -o 'out/{name}/picture.png'");
  EXPECT_THAT(Written(), ElementsAre("...obj/picture.png"));
}

TEST_F(Batch, RefusesBeforeAnyWork) {
  ExpectRefusal("render in -o 'out/{name}.png'", "in/a.obj and in/deep/er/a.glb would both");
  ExpectRefusal("render in -o one.png", "put {path}");
  ExpectRefusal("render in -o 'out/{path}.xyz'", "extension");
  ExpectRefusal("render in -o 'in/{path}.{ext}' --output-format png", "is one of the inputs");
  ExpectRefusal("render in -o 'out/{path}{view}.png' --camera all", "set {view} apart");
  ExpectRefusal("render in -o -", "a batch writes files");
  ExpectRefusal("render in -o 'out/{path}.png' --shard 2/2", "--shard");
  fs::create_directory(Path("empty"));
  ExpectRefusal("render empty -o 'out/{path}.png'", "no models");
  Write("in/a.stl", "");
  ExpectRefusal("render in -o 'out/{path}.png'", "{path}.{ext}");
  EXPECT_EQ(Render("in/a.obj ./in/a.obj -o 'out/{path}.png'").status, 0);
}

TEST_F(Batch, KeepsAnotherModelsTexture) {
  SaveImage(Image(2, 2, {1, 2, 3, 255}), Path("in/a.png"));
  const std::string texture = Read("in/a.png");
  Write("in/z.mtl", "newmtl m\nmap_Kd a.png\n");
  Write("in/z.obj", "mtllib z.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT(
        Render("in -o 'in/{path}.png'").err,
        testing::AllOf(HasSubstr("side file"), HasSubstr("3 rendered, 0 skipped, 1 failed")));
  }
  EXPECT_EQ(Read("in/a.png"), texture);
}

TEST_F(Batch, ResumesAndClearsWhatAKilledRunLeft) {
  fs::create_directories(Path("out/deep"));
  Write("out/a.png", "kept");
  Write("out/deep/b.v2.png", "");
  for (const char* name : {"out/a.png", "out/deep/b.v2.png", "out/another run's.png"}) {
    const auto die_writing = [&] {
      const OutputFile file(Path(name));
      _exit(0);
    };
    EXPECT_EXIT(die_writing(), testing::ExitedWithCode(0), "");
  }
  ASSERT_EQ(Written().size(), 5);
  EXPECT_EQ(Render("in -o 'out/{path}.png' --skip-existing").err,
            "rastrum: 2 rendered, 1 skipped, 0 failed\n");
  EXPECT_THAT(Written(),
              ElementsAre(testing::EndsWith(".tmp"), "a.png", "deep/b.v2.png", "deep/er/a.png"));
  EXPECT_EQ(Read("out/a.png"), "kept");

  const std::string frames = "in -o 'out/{path}/{frame}.png' --turntable 2 --skip-existing";
  Render(frames);
  fs::remove(Path("out/a/0001.png"));
  EXPECT_EQ(Render(frames).err, "rastrum: 1 rendered, 2 skipped, 0 failed\n");
}

TEST_F(Batch, AFullDiskOrATimeoutLeavesNothing) {
  const Result full = Render("in/deep/er -o 'out/{path}.png' --size 200", "ulimit -f 1;");
  EXPECT_THAT(full.err, HasSubstr("cannot write"));
  const Result slow = Render("globe.glb -o 'out/{frame}.png' --turntable 99999 --timeout 0.3");
  EXPECT_THAT(slow.err, HasSubstr("globe.glb: timed out after 0.3 s"));
  EXPECT_EQ(full.status + slow.status, 2);
  EXPECT_THAT(Written(), IsEmpty());
}

TEST_F(Batch, ACrashOrAHangCostsOnlyItsFile) {
  const ThreadLimit one_worker(1);
  EXPECT_THAT(Errors({}, [] { std::raise(SIGABRT); }),
              ElementsAre(testing::Pair("a.obj", HasSubstr("crashed its worker: Aborted"))));
  EXPECT_THAT(Written(), ElementsAre("deep/b.v2.png", "deep/er/a.png"));
  fs::remove_all(Path("out"));
  fs::remove(Path("in/deep/er/a.glb"));
  EXPECT_THAT(Errors({.timeout_seconds = 1}, pause),
              ElementsAre(testing::Pair("a.obj", HasSubstr("timed out"))));
  EXPECT_THAT(Written(), ElementsAre("deep/b.v2.png"));
}

TEST_F(Batch, FilesThatNeedAllTheMemoryGetAllTheThreads) {
  const ThreadLimit threads(3);
  const auto report = [] { throw Error("threads " + std::to_string(ThreadCount())); };
  EXPECT_THAT(Errors({}, report)["a.obj"], HasSubstr("threads 1"));
  EXPECT_THAT(Errors({.memory_bytes = 1}, report)["a.obj"], HasSubstr("threads 3"));
}

TEST_F(Batch, ShardsDrawEachFileOnce) {
  const std::string job = "in -o 'out/{path}.png' ";
  EXPECT_EQ(std::ranges::count(Render(job + "--dry-run").out, '\n'), 3);
  EXPECT_FALSE(fs::exists(Path("out")));
  std::string lines;
  for (const char* shard : {"0/3", "1/3", "2/3"})
    lines += Render(job + "--json --shard " + shard).out;
  EXPECT_EQ(std::ranges::count(lines, '\n'), 3);
  EXPECT_EQ(Written().size(), 3);
}

TEST_F(Command, CompletesFromItsOwnOptions) {
  Write("complete.bash", Run("manual bash").out + R"(
    COMP_WORDS=(rastrum "$@"); COMP_CWORD=$#; _rastrum; echo "${COMPREPLY[*]}")");
  const auto complete = [&](const std::string& words) {
    Run("--version", "bash complete.bash " + words + " >words;");
    return Read("words");
  };
  EXPECT_EQ(complete("comp"), "compare\n");
  EXPECT_EQ(complete("render --skip"), "--skip-existing\n");
  EXPECT_EQ(complete("render --lighting st"), "studio\n");
  EXPECT_EQ(complete("render --lighting = st"), "studio\n");
  EXPECT_EQ(complete("info glo"), "globe.glb\n");
  EXPECT_THAT(Run("manual man").out, HasSubstr(R"(\fB\-\-azimuth\fR \fIDEGREES\fR)"));
}

}  // namespace
}  // namespace rastrum
