// The only file that includes CLI11, which is slow to compile.
#include "arguments.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <utility>
#include <vector>

#include "commands.h"
#include "manual.h"
#include "rastrum/error.h"
#include "rastrum/sequence_io.h"
#include "rastrum/shading_mode.h"
#include "rastrum/threads.h"
#include "rastrum/version.h"
#include "values.h"

namespace rastrum::cli {
namespace {

using Text = const std::string&;

constexpr std::array<std::pair<const char*, Edges>, 4> kEdgeNames{
    {{"none", Edges::kNone},
     {"feature", Edges::kFeature},
     {"all", Edges::kAll},
     {"wireframe", Edges::kWireframe}}};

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

  CLI::Option* AddFlag(Text name, Text help, bool& flag) {
    return command_.add_flag(name, flag, help)->option_text(" ")->group(heading_);
  }

  // An option that takes one of a few names.
  template <class T, class Target>
  void AddChoice(Text name, Text help, Target set,
                 const std::vector<std::pair<const char*, T>>& choices) {
    std::string names;
    for (const auto& choice : choices)
      names += (names.empty() ? "" : "|") + std::string(choice.first);
    Add(name, names, fmt::format("{} (default: {})", help, choices.front().first),
        [set, choices, names](Text text) {
          const auto is_named = [lower = LowerCase(text)](const auto& choice) {
            return lower == choice.first;
          };
          const auto chosen = std::find_if(choices.begin(), choices.end(), is_named);
          if (chosen == choices.end()) throw Error("expected one of " + names);
          set(chosen->second);
        });
  }

 private:
  CLI::App& command_;
  const char* heading_;
};

void AddInputOptions(CLI::App& command, Arguments& arguments) {
  CLI::Option* operand =
      command.get_name() == "render"
          ? command.add_option("MODELS", arguments.models,
                               "Model files and folders, or - for standard input")
          : command.add_option("MODEL", arguments.model, "The model file, or - for standard input");
  operand->option_text(" ")->required();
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
  group.Add("--variant", "NAME", "One of a glTF file's material variants",
            [&](Text text) { load.variant = text; });
  const auto add_limit = [&group](Text name, Text what, uint64_t& limit) {
    group.Add(name, "N", fmt::format("Limit on {} (default: {})", what, limit),
              [&limit](Text text) { limit = ParseCount(text, 1); });
  };
  add_limit("--max-primitives", "primitives after instancing", load.limits.primitives);
  add_limit("--max-objects", "objects after instancing", load.limits.objects);
  add_limit("--max-texture-pixels", "the pixels of all textures", load.limits.texture_pixels);
  add_limit("--max-unpacked-bytes", "unpacked archives and buffers", load.limits.unpacked_bytes);
  add_limit("--max-nesting", "the depth of nodes", load.limits.nesting);
  OptionGroup(command, "Options")
      .Add("--threads", "N", "How many threads to use (default: one for each CPU)", [&](Text text) {
        arguments.threads = static_cast<int>(ParseCount(text, 1, kMaxThreads));
      });
}

void AddPictureOptions(CLI::App& command, Arguments& arguments) {
  RenderOptions& render = arguments.render;
  OptionGroup group(command, "Picture");
  group.Add(
      "-o,--output", "FILE",
      "An image or animation, or - for a pipe; may hold {view}, {frame}, {path}, {name}, {ext}",
      [&](Text text) { arguments.output = text; });
  group.Add("--output-format", "NAME", "Such as png, gif or raw (default: from the extension)",
            [&](Text text) {
              arguments.output_format = LowerCase(text);
              CheckOutput({.name = "-", .format = text});
            });
  group.Add("--size", "N|WxH", "In pixels (default: 512)", [&](Text text) {
    const glm::ivec2 size = ParseSize(text);
    render.width = size.x;
    render.height = size.y;
  });
  group.AddChoice<int>("--samples", "Anti-aliasing samples a pixel",
                       [&](int samples) { render.samples = samples; },
                       {{"4", 4}, {"1", 1}, {"8", 8}});
  group.Add("--supersample", "N", "Draw N times as wide and high, and average (default: 1)",
            [&](Text text) {
              render.supersample = static_cast<int>(ParseCount(text, 1, kMaxSupersample));
            });
  group.Add("--background", "COLOUR", "A name, hex, environment, or transparent (the default)",
            [&](Text text) {
              render.show_environment = LowerCase(text) == "environment";
              if (!render.show_environment) render.background = ParseColor(text);
            });
  group.Add("--color", "COLOUR", "For geometry with no material or colours (default: blue-grey)",
            [&](Text text) { render.color = ParseColor(text); });
  group.AddChoice<Edges>("--edges", "Lines over the model, or alone; the value may be left out",
                         [&](Edges edges) { render.edges = edges; },
                         {kEdgeNames.begin(), kEdgeNames.end()});
  std::string modes;
  for (const ShadingMode& mode : ShadingMode::All()) modes += std::string("|") + mode.name;
  group.Add("--shading", modes.substr(1),
            "How surfaces are drawn, or a stage's view (default: pbr)",
            [&](Text text) { ShadingMode::Named(LowerCase(text)).ApplyTo(render); });
  group.Add("--anisotropy", "N", "Keeps slanted textures sharp, up to 16 (default: 1)",
            [&](Text text) { render.anisotropy = static_cast<int>(ParseCount(text, 1, 16)); });
  OptionGroup(command, "Options")
      .Add("--isa", "NAME", "The instruction set (default: the fastest); see 'rastrum version'",
           [&](Text text) { render.isa = IsaFromName(LowerCase(text)); });
}

void AddLightOptions(CLI::App& command, Arguments& arguments) {
  RenderOptions& render = arguments.render;
  OptionGroup group(command, "Light");
  group.Add("--lighting", "studio|file|PANORAMA",
            "Soft boxes (the default), the model's lights, or an .hdr or .exr file",
            [&](Text text) {
              const std::string name = LowerCase(text);
              if (name == "file") render.lighting = LightSource::kScene;
              if (name == "file" || name == "studio") return;
              std::error_code ignored;
              if (!std::filesystem::exists(text, ignored)) {
                throw Error("expected studio, file, or an .hdr or .exr file that exists");
              }
              arguments.panorama = text;
            });
  group.AddFlag("--shadows", "Cast shadows, and a soft one on the floor", render.shadows);
  group.AddFlag("--ambient-occlusion", "Darken creases and hollows", render.ambient_occlusion);
  group.Add("--exposure", "FACTOR", "Multiplies all light (default: 1)",
            [&](Text text) { render.exposure = static_cast<float>(ParseNumber(text, 1e-9, 1e9)); });
  group.AddChoice<ToneMap>("--tonemap", "How bright light is compressed",
                           [&](ToneMap tone_map) { render.tone_map = tone_map; },
                           {{"neutral", ToneMap::kNeutral}, {"none", ToneMap::kNone}});
}

std::vector<std::string> ParseViews(Text text) {
  std::vector<std::string> names;
  for (const std::string_view part : Split(text, ',')) {
    const std::string name = NamedView(LowerCase(part)).name;
    if (std::find(names.begin(), names.end(), name) != names.end()) throw Error("repeats " + name);
    names.push_back(name);
  }
  return names;
}

void AddGroundTruthOptions(CLI::App& command, GroundTruthFiles& files) {
  OptionGroup group(command, "Ground truth, to .npy, .exr or .png");
  const auto add_file = [&group](Text name, Text help, std::string& file) {
    group.Add(name, "FILE", help, [&file](Text text) {
      if (text.empty()) throw Error("expected the name of a file");
      file = text;
    });
  };
  add_file("--depth", "Distance along the camera's axis; 0 for the background", files.depth);
  add_file("--normal", "Unit normals", files.normal);
  add_file("--instance", "The object at each pixel, from 1", files.instance);
  add_file("--face", "The triangle of that object, from 0; -1 for the background", files.face);
  group.Add("--depth-scale", "UNITS", "The depth of one step of a 16-bit PNG (default: 0.001)",
            [&](Text text) { files.depth_scale = ParseNumber(text, 1e-30, 1e30); });
  group.AddChoice<Space>("--normal-space", "The frame of the normals",
                         [&](Space space) { files.normal_space = space; },
                         {{"camera", Space::kCamera}, {"world", Space::kWorld}});
}

void AddCameraOptions(CLI::App& command, Arguments& arguments) {
  Framing& framing = arguments.framing;
  OptionGroup group(command, "Camera");
  CLI::Option* camera =
      group.Add("--camera", "N|all", "The file's cameras, from 0; excludes the options below",
                [&](Text text) {
                  arguments.all_cameras = LowerCase(text) == "all";
                  if (!arguments.all_cameras) arguments.camera = ParseCount(text, 0);
                });
  const auto add = [&](Text name, Text value_name, Text help,
                       const std::function<void(Text)>& read) {
    return group.Add(name, value_name, help, read)->excludes(camera);
  };
  CLI::Option* eye = add("--eye", "X,Y,Z", "Where the camera stands (default: fitted to the model)",
                         [&](Text text) { framing.eye = ParsePoint(text); });
  add("--target", "X,Y,Z", "What it looks at (default: the model's middle)", [&](Text text) {
    framing.target = ParsePoint(text);
    if (framing.target == framing.eye) throw Error("must be apart from --eye");
  });
  add("--up", "AXIS", "Such as y, -z or X,Y,Z (default: z for STL and 3MF, otherwise y)",
      [&](Text text) { arguments.render.up = framing.up = ParseDirection(text); });
  CLI::Option* views =
      add("--views", "NAME,...", "Of front, back, left, right, top, bottom and iso",
          [&](Text text) { arguments.views = ParseViews(text); })
          ->excludes(eye);
  add("--turntable", "N", "Go once around the model in N frames",
      [&](Text text) { arguments.motion.turntable = ParseCount(text, 1, kMaxFrames); });
  add("--azimuth", "DEGREES", "Around the model: 0 is in front, 90 on its +X side", [&](Text text) {
    framing.azimuth_degrees = ParseNumber(text);
  })->excludes(eye, views);
  add("--elevation", "DEGREES", "From -90, below the model, to 90, above it", [&](Text text) {
    framing.elevation_degrees = ParseNumber(text, -90, 90);
  })->excludes(eye, views);
  add("--fov", "DEGREES", "The vertical field of view (default: 30)",
      [&](Text text) { framing.vertical_fov_degrees = ParseNumber(text, 0.001, 179.9); });
  add("--zoom", "FACTOR", "Magnifies the picture (default: 1)",
      [&](Text text) { framing.zoom = ParseNumber(text, 0.001, 100000); });
  group.AddFlag("--ortho", "Project orthographically", framing.orthographic)->excludes(camera);
}

void AddJsonFlag(CLI::App& command, Arguments& arguments) {
  command.add_flag("--json", arguments.json, "Print JSON");
}

// For `compare`, and for `render`, where they need --reference.
void AddGoldenOptions(CLI::App& command, Arguments& arguments) {
  GoldenArguments& golden = arguments.golden;
  OptionGroup group(command, "Comparison");
  CLI::Option* reference = nullptr;
  if (command.get_name() == "render") {
    reference = group.Add("--reference", "FILE",
                          "Compare the picture with this one, and exit as compare does",
                          [&](Text text) { golden.reference = text; });
  } else {
    command.add_option("PICTURES", golden.pictures, "Two image files")
        ->option_text(" ")
        ->expected(2)
        ->required();
  }
  const auto add = [&](Text name, Text value_name, Text help,
                       const std::function<void(Text)>& read) {
    CLI::Option* option = group.Add(name, value_name, help, read);
    if (reference != nullptr) option->needs(reference);
  };
  add("--tolerance", "N", "How far a channel may be off, of 255 (default: 0)", [&](Text text) {
    golden.options.tolerance = static_cast<int>(ParseCount(text, 0, UINT16_MAX));
  });
  add("--max-differing", "N", "How many pixels may be further off (default: 0)",
      [&](Text text) { golden.options.max_differing_pixels = ParseCount(text, 0); });
  add(reference != nullptr ? "--diff" : "-o,--diff", "FILE",
      "Write a picture that marks the differences in red", [&](Text text) {
        golden.diff = text;
        golden.options.draw_difference = true;
      });
  AddJsonFlag(command, arguments);
}

void AddBatchOptions(CLI::App& command, BatchOptions& batch) {
  OptionGroup group(command, "Batch");
  group.Add("--timeout", "SECONDS", "Give up on a file after this long",
            [&](Text text) { batch.timeout_seconds = ParseNumber(text, 0.000001, 1e9); });
  group.Add("--shard", "I/N", "Draw only part I, from 0, of N parts of the files", [&](Text text) {
    const std::vector<std::string_view> parts = Split(text, '/');
    if (parts.size() != 2) throw Error("expected two numbers, as in 0/4");
    batch.shard_count = static_cast<uint32_t>(ParseCount(parts[1], 1, UINT32_MAX));
    batch.shard = static_cast<uint32_t>(ParseCount(parts[0], 0, batch.shard_count - 1));
  });
  command.add_flag("--skip-existing", batch.skip_existing, "Keep the pictures that are there")
      ->group("Batch");
  command.add_flag("--dry-run", batch.dry_run, "Only list the files and their outputs, as JSON")
      ->group("Batch");
}

void AddAnimationOptions(CLI::App& command, Arguments& arguments) {
  OptionGroup group(command, "Animation");
  group.Add("--animation", "NAME|N", "Play one of the file's animations, counted from 0",
            [&](Text text) { arguments.animation = text; });
  group.Add("--time", "SECONDS", "Hold that animation, or the first, at this moment",
            [&](Text text) { arguments.motion.seconds = ParseNumber(text, 0, 1e9); });
  group.Add("--fps", "N", "Frames a second (default: 30)",
            [&](Text text) { arguments.motion.fps = ParseNumber(text, 0.01, 1000); });
}

void AddDrawingOptions(CLI::App& command, Arguments& arguments) {
  AddPictureOptions(command, arguments);
  AddLightOptions(command, arguments);
  AddCameraOptions(command, arguments);
  AddAnimationOptions(command, arguments);
  AddInputOptions(command, arguments);
}

void DeclareRender(CLI::App& render, Arguments& arguments) {
  AddDrawingOptions(render, arguments);
  AddBatchOptions(render, arguments.batch);
  AddGoldenOptions(render, arguments);
  AddGroundTruthOptions(render, arguments.ground_truth);
}

void DeclareInfo(CLI::App& info, Arguments& arguments) {
  AddInputOptions(info, arguments);
  AddJsonFlag(info, arguments);
}

void DeclareBench(CLI::App& bench, Arguments& arguments) {
  AddDrawingOptions(bench, arguments);
  AddJsonFlag(bench, arguments);
  OptionGroup(bench, "Options")
      .Add("--repeat", "N", "Frames to draw of each view; the best counts (default: 10)",
           [&](Text text) { arguments.repeat = ParseCount(text, 1); });
}

// `view` and `explain` take the options of one picture, but write something else than `render`
// does.
void AddInspectionOptions(CLI::App& command, Arguments& arguments) {
  AddDrawingOptions(command, arguments);
  for (const char* name : {"--output-format", "--turntable"}) {
    command.remove_option(command.get_option(name));
  }
}

void DeclareView(CLI::App& view, Arguments& arguments) {
  AddInspectionOptions(view, arguments);
  view.get_option("--output")->description("Where screenshots go (default: rastrum-N.png)");
}

void DeclareExplain(CLI::App& explain, Arguments& arguments) {
  AddInspectionOptions(explain, arguments);
  explain.get_option("--output")
      ->description("An .html page that walks the frame through the stages")
      ->group("Options");
  OptionGroup(explain, "Options")
      .Add("--pixel", "X,Y", "The pixel to explain, from 0,0 at the top left", [&](Text text) {
        const std::vector<std::string_view> parts = Split(text, ',');
        if (parts.size() != 2) throw Error("expected X,Y");
        arguments.pixel.emplace(ParseCount(parts[0], 0, kMaxImageSide),
                                ParseCount(parts[1], 0, kMaxImageSide));
      });
  explain.add_flag("--json", arguments.json, "Print the pixel's explanation as JSON");
}

std::vector<GivenOption> GivenOptions(const CLI::App& command) {
  std::vector<GivenOption> given;
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() == 0 || option->get_positional()) continue;
    given.push_back({option->get_name(), std::nullopt, option->get_group() == "Camera"});
    if (option->get_expected_min() > 0) given.back().value = option->results().back();
  }
  return given;
}

// Last to first, as CLI11 takes them. A bare --edges gets its value here, or it would swallow the
// model's name.
std::vector<std::string> Words(int argc, const char* const* argv) {
  std::vector<std::string> words;
  for (int i = argc - 1; i > 0; --i) {
    const auto follows = [&words](const auto& edges) {
      return !words.empty() && LowerCase(words.back()) == edges.first;
    };
    const bool is_bare = std::string_view(argv[i]) == "--edges" &&
                         std::none_of(kEdgeNames.begin(), kEdgeNames.end(), follows);
    words.emplace_back(is_bare ? "--edges=feature" : argv[i]);
  }
  return words;
}

Help HelpOf(const CLI::App& app) {
  Help help{.text = app.get_description(), .examples = app.get_footer()};
  for (const CLI::App* command : app.get_subcommands({})) {
    CommandHelp& entry = help.commands.emplace_back();
    entry = {command->get_name(), command->get_description()};
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr() || option->get_group().empty()) continue;
      OptionHelp& line = entry.options.emplace_back();
      line.text = option->get_description();
      if (option->get_positional()) {
        line.value = option->get_name(true);
        continue;
      }
      line.group = option->get_group() == "OPTIONS" ? "Options" : option->get_group();
      if (option->get_items_expected_max() > 0) line.value = option->get_option_text();
      for (Text name : option->get_snames()) line.names.push_back("-" + name);
      for (Text name : option->get_lnames()) line.names.push_back("--" + name);
    }
  }
  return help;
}

void DeclareManual(CLI::App& command, Arguments& arguments) {
  const auto write = [&](Text kind) {
    using Writer = std::pair<std::string_view, std::string (*)(const Help&)>;
    for (const auto& [name, writer] :
         {Writer("man", ManPage), Writer("bash", BashCompletion), Writer("zsh", ZshCompletion),
          Writer("fish", FishCompletion)}) {
      if (kind == name) arguments.manual = writer(HelpOf(*command.get_parent()));
    }
    if (arguments.manual.empty())
      throw Error("manual '" + kind + "': expected man, bash, zsh or fish");
  };
  command.add_option_function<std::string>("KIND", write, "man, bash, zsh or fish")
      ->option_text(" ")
      ->required();
}

constexpr const char* kExamples = R"(Examples:
  rastrum render model.glb -o model.png
  rastrum render part.stl -o part.png --size 1920x1080 --background white --azimuth 120
  rastrum render room.gltf -o 'view{view}.png' --camera all --lighting file
  rastrum render part.stl -o sheet.png --views front,top,right,iso --ortho --edges
  rastrum render model.glb -o spin.webp --turntable 90
  rastrum render models -o 'thumbs/{path}.png' --size 256 --skip-existing
  rastrum info model.obj --json

'rastrum SUBCOMMAND --help' lists a subcommand's options.)";

}  // namespace

Arguments ParseArguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Rastrum draws 3D models on the CPU.", "rastrum");
  app.set_version_flag("--version", fmt::format("rastrum {}", Version()));
  app.require_subcommand(0, 1);
  // Declaring every subcommand's options would take a quarter of a thumbnail's time.
  const auto is_given = [=](std::string_view word) {
    return std::find(argv, argv + argc, word) != argv + argc;
  };
  const auto add_command = [&](Text name, Text help, Command run,
                               void (*declare)(CLI::App&, Arguments&)) {
    CLI::App* command =
        app.add_subcommand(name, help)->callback([&, run] { arguments.command = run; });
    if (is_given(name) || is_given("manual")) declare(*command, arguments);
    return command;
  };
  add_command("render", "Draw a model into an image file", RunRender, DeclareRender);
  add_command("info", "Print a model's counts, area and bounds", RunInfo, DeclareInfo);
  add_command("bench", "Time loading, preparing and drawing a model", RunBench, DeclareBench);
  add_command("version", "Print the version and what it can do", RunVersion, AddJsonFlag);
  add_command("compare", "Tell whether two pictures differ", RunCompare, AddGoldenOptions);
  add_command("manual", "Print the man page or a shell's completions", RunManual, DeclareManual);
  const CLI::App* explain =
      add_command("explain", "Tell why a pixel has its colour, or show every stage", RunExplain,
                  DeclareExplain);
  const CLI::App* view = add_command("view", "Look at a model in a window", RunView, DeclareView);
  app.footer(kExamples);

  try {
    app.parse(Words(argc, argv));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return {};
  }
  if (arguments.command == nullptr) {
    throw Error("expected a subcommand: render, view, explain or info, among others; see --help");
  }
  if (arguments.command == RunRender && !arguments.saves() && !arguments.golden.reference) {
    throw Error("--output is required, as in: rastrum render MODEL -o picture.png");
  }
  if (!arguments.models.empty()) arguments.model = arguments.models.front();
  if ((*explain || *view) && (arguments.all_cameras || arguments.views.size() > 1)) {
    throw Error("explain and view look at one picture; choose one camera or view");
  }
  if (arguments.command == RunExplain) CheckExplainArguments(arguments);
  arguments.words.assign(argv, argv + argc);
  arguments.given = GivenOptions(*view);
  arguments.load.geometry_only = arguments.command == RunInfo;
  return arguments;
}

}  // namespace rastrum::cli
