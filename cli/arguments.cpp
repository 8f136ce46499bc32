// The only file that includes CLI11, which is slow to compile.
#include "arguments.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <filesystem>
#include <functional>

#include "commands.h"
#include "rastrum/error.h"
#include "rastrum/threads.h"
#include "rastrum/version.h"
#include "values.h"

namespace rastrum::cli {
namespace {

using Text = const std::string&;

// Adds options under one heading of a subcommand's help.
class OptionGroup {
 public:
  OptionGroup(CLI::App& command, const char* heading) : command_(command), heading_(heading) {}

  // An Error from `read` gets the option's name and value put in front.
  CLI::Option* Add(Text name, Text value_name, Text help, const std::function<void(Text)>& read) {
    const auto read_named = [name, read](Text value) {
      try {
        read(value);
      } catch (const Error& error) {
        throw Error(fmt::format("{} '{}': {}", name, value, error.what()));
      }
    };
    return command_.add_option_function<std::string>(name, read_named, help)
        ->option_text(value_name)
        ->group(heading_)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

 private:
  CLI::App& command_;
  const char* heading_;
};

void AddInputOptions(CLI::App& command, Arguments& arguments) {
  command.add_option("MODEL", arguments.model, "The model file, or - for standard input")
      ->option_text(" ")
      ->required();
  LoadOptions& load = arguments.load;
  OptionGroup group(command, "Input");
  group.Add("--format", "EXTENSION", "The model's format, such as obj, whatever its name",
            [&](Text text) {
              load.format = LowerCase(text.substr(text.starts_with('.') ? 1 : 0));
              const std::vector<std::string> known = ModelFormats();
              if (std::find(known.begin(), known.end(), load.format) == known.end()) {
                throw Error("not a model format; 'rastrum version' lists them");
              }
            });
  group.Add("--asset-root", "FOLDER", "Where side files may be read (default: the model's folder)",
            [&](Text text) {
              std::error_code ignored;
              if (!std::filesystem::is_directory(text, ignored)) throw Error("no such folder");
              load.asset_root = text;
            });
  const auto add_limit = [&group](Text name, Text what, uint64_t& limit) {
    group.Add(name, "N", fmt::format("Limit on {} (default: {})", what, limit),
              [&limit](Text text) { limit = ParseCount(text, 1); });
  };
  add_limit("--max-primitives", "primitives after instancing", load.limits.primitives);
  add_limit("--max-texture-pixels", "the pixels of all textures", load.limits.texture_pixels);
  add_limit("--max-unpacked-bytes", "unpacked archives and buffers", load.limits.unpacked_bytes);
  add_limit("--max-nesting", "the depth of nodes", load.limits.nesting);
  OptionGroup(command, "Options")
      .Add("--threads", "N", "How many threads to use (default: one for each CPU)", [&](Text text) {
        arguments.threads = static_cast<int>(ParseCount(text, 1, kMaxThreads));
      });
}

}  // namespace

Arguments ParseArguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Rastrum draws 3D models on the CPU.", "rastrum");
  app.set_version_flag("--version", fmt::format("rastrum {}", Version()));
  const auto add_command = [&](Text name, Text help, Command run) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&, run] { arguments.command = run; });
  };

  CLI::App& info = add_command("info", "Print a model's counts, area and bounds", RunInfo);
  AddInputOptions(info, arguments);
  CLI::App& version = add_command("version", "Print the version and what it can do", RunVersion);
  for (CLI::App* command : {&info, &version}) {
    command->add_flag("--json", arguments.json, "Print JSON");
  }
  app.require_subcommand(1);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return {};
  }
  arguments.load.geometry_only = arguments.command == RunInfo;
  return arguments;
}

}  // namespace rastrum::cli
