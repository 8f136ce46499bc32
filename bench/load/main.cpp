// Times loading against Assimp, and measures peak memory. See README.md.
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <chrono>
#include <cmath>
#include <sstream>

#include "formats/child_process.h"
#include "rastrum/error.h"
#include "rastrum/model_io.h"
#include "rastrum/threads.h"
#include "torus_files.h"

namespace rastrum::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kRounds = 3;
constexpr unsigned kMostSeconds = 3600;

struct Cost {
  double milliseconds = INFINITY;
  double peak_bytes = 0;
};

double PeakBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

// Keeps the best time and the worst peak. A fresh process has no warm heap and no earlier peak.
void Measure(const std::function<size_t()>& load, size_t triangles, Cost& cost) {
  const auto work = [&] {
    const double before = PeakBytes();
    const auto start = std::chrono::steady_clock::now();
    if (load() != triangles) throw Error("the number of triangles is wrong");
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    return fmt::format("{} {}", time.count(), PeakBytes() - before);
  };
  Cost run;
  std::istringstream(RunInChildProcess(work, kMostSeconds, UINT64_MAX)) >> run.milliseconds >>
      run.peak_bytes;
  cost = {std::min(cost.milliseconds, run.milliseconds), std::max(cost.peak_bytes, run.peak_bytes)};
}

// Neither is timed freeing what it has loaded.
size_t LoadWithRastrum(const fs::path& path, bool ready) {
  static const Scene kScene = LoadModel(path, {.geometry_only = !ready});
  return kScene.objects.at(0).mesh.primitive_count();
}

size_t LoadWithAssimp(const fs::path& path, bool ready) {
  static Assimp::Importer importer;
  const unsigned steps = ready ? aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices : 0;
  const aiScene* scene = importer.ReadFile(path, aiProcess_Triangulate | steps);
  if (scene == nullptr) throw Error(importer.GetErrorString());
  return scene->mMeshes[0]->mNumFaces;
}

struct TemporaryFile {
  fs::path path;
  ~TemporaryFile() { unlink(path.c_str()); }
};

void Run(const TorusFile& kind, double millions, bool alone) {
  const auto side = static_cast<uint32_t>(std::ceil(std::sqrt(millions * 1e6 / 2)));
  const size_t triangles = size_t{2} * side * side;
  const TemporaryFile file{fs::temp_directory_path() /
                           fmt::format("rastrum-torus-{}.{}", getpid(), kind.extension)};
  const auto write = [&] {
    std::FILE* stream = std::fopen(file.path.c_str(), "wbx");
    if (stream != nullptr) kind.write(stream, side);
    if (stream == nullptr || std::fclose(stream) != 0)
      throw Error("cannot write " + file.path.string());
    return std::string();
  };
  RunInChildProcess(write, kMostSeconds, UINT64_MAX);

  const auto file_bytes = static_cast<double>(fs::file_size(file.path));
  fmt::print("{:<13}{:>6.1f}{:>7.0f}", kind.name, static_cast<double>(triangles) / 1e6,
             file_bytes / 1e6);
  double peak_bytes = 0;
  for (const bool ready : {false, true}) {
    Cost ours;
    Cost theirs;
    for (int round = 0; round < kRounds; ++round) {
      Measure([&] { return LoadWithRastrum(file.path, ready); }, triangles, ours);
      if (!alone) Measure([&] { return LoadWithAssimp(file.path, ready); }, triangles, theirs);
    }
    fmt::print(" |{:>9.1f}", ours.milliseconds);
    alone ? fmt::print("{:16}", "")
          : fmt::print("{:>9.1f}{:>6.1f}x", theirs.milliseconds,
                       theirs.milliseconds / ours.milliseconds);
    peak_bytes = std::max(peak_bytes, ours.peak_bytes);
  }
  fmt::print(" |{:>8.0f}\n", (peak_bytes - file_bytes) / static_cast<double>(triangles));
  (void)std::fflush(stdout);
}

void Main(std::span<char*> arguments) {
  bool alone = false;
  std::vector<double> sizes;
  for (const std::string_view argument : arguments) {
    if (argument == "--alone") {
      alone = true;
      continue;
    }
    sizes.push_back(std::strtod(argument.data(), nullptr));
    if (!(sizes.back() > 0 && sizes.back() <= 100)) {
      throw Error("usage: rastrum_load_bench [--alone] [MILLIONS_OF_TRIANGLES...]");
    }
  }
  if (sizes.empty()) sizes = {1, 10};

  fmt::print("Rastrum on {} threads, Assimp on 1. Times in ms.\n", ThreadCount());
  fmt::print("{:26} |{:^25} |{:^25} | peak beyond the file\n", "", "parsed", "ready to draw");
  fmt::print("{0:<13}{1:>6}{2:>7} |{3:>9}{4:>9}{5:>7} |{3:>9}{4:>9}{5:>7} | bytes a triangle\n",
             "file", "M tri", "MB", "Rastrum", "Assimp", "ratio");
  for (const TorusFile& kind : TorusFiles()) {
    for (const double millions : sizes) Run(kind, millions, alone);
  }
}

}  // namespace
}  // namespace rastrum::bench

int main(int argc, char** argv) {
  try {
    rastrum::bench::Main({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
