// The command line, checked and turned into values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rastrum/batch.h"
#include "rastrum/compare.h"
#include "rastrum/framing.h"
#include "rastrum/model_io.h"
#include "rastrum/render.h"
#include "rastrum/sequence_io.h"

namespace rastrum::cli {

struct Arguments;
using Command = void (*)(const Arguments&);

struct GoldenArguments {
  std::vector<std::string> pictures{};  // the two that `compare` is given
  std::optional<std::string> reference{};
  std::optional<std::string> diff{};
  CompareOptions options{};

  bool compares() const { return reference || !pictures.empty(); }
};

struct GivenOption {
  std::string name;
  std::optional<std::string> value;  // a flag has none
  bool places_camera;
};

struct Arguments {
  Command command = nullptr;  // null after --help and --version
  bool json = false;
  int threads = 0;
  GoldenArguments golden{};
  std::string manual{};  // what `manual` prints

  std::string model{};  // "-" for standard input
  LoadOptions load{};
  std::vector<std::string> models{};  // `render` takes several, of which `model` is the first
  BatchOptions batch{};

  std::optional<std::string> output{};
  std::string output_format{};
  GroundTruthFiles ground_truth{};
  RenderOptions render{};
  std::optional<std::string> panorama{};  // the file for render.environment
  // Unless one of these picks the file's cameras, the framing places one.
  std::optional<size_t> camera{};
  bool all_cameras = false;
  Framing framing{};
  std::vector<std::string> views{};

  std::optional<std::string> animation{};  // a name or a number
  Motion motion{};

  uint64_t repeat = 10;

  std::optional<glm::ivec2> pixel{};  // to explain
  // For `view`: the command line as it came, and the options in it.
  std::vector<std::string> words{};
  std::vector<GivenOption> given{};

  bool saves() const { return output || !ground_truth.empty(); }
};

// Prints what --help and --version ask for. Throws an Error that names the option at fault.
Arguments ParseArguments(int argc, const char* const* argv);

}  // namespace rastrum::cli
