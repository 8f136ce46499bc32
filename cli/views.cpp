#include "views.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "input.h"
#include "rastrum/error.h"
#include "rastrum/image_io.h"
#include "values.h"

namespace rastrum::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kViewField = "{view}";

fs::path FileOfView(std::string name, size_t view) {
  for (size_t at = name.find(kViewField); at != std::string::npos; at = name.find(kViewField)) {
    name.replace(at, kViewField.size(), std::to_string(view));
  }
  return name;
}

void CheckFile(const fs::path& file, const Arguments& arguments) {
  const auto fail = [&file](const std::string& cause) {
    throw Error(fmt::format("--output '{}': {}", file.string(), cause));
  };
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) fail("is a folder");
  if (fs::equivalent(file, arguments.model, ignored)) fail("is the input file");

  const std::vector<std::string> formats = WritableImageFormats();
  const auto matches = [extension = LowerCase(file.extension().string())](const std::string& name) {
    return extension == "." + name;
  };
  if (std::none_of(formats.begin(), formats.end(), matches)) {
    fail(fmt::format("the extension must be one of .{}", fmt::join(formats, ", .")));
  }

  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  if (!fs::is_directory(folder, ignored)) fail("there is no folder '" + folder.string() + "'");
}

// "render room.obj -o room.png" must not replace the room's texture.
void CheckIsNoTexture(const fs::path& file, const Scene& scene) {
  std::vector<const Image*> textures;
  for (const Material& material : scene.materials) {
    for (const TextureMap* map :
         {&material.base_color_map, &material.metallic_roughness_map, &material.normal_map,
          &material.occlusion_map, &material.emissive_map}) {
      if (*map) textures.push_back(&map->texture.image());
    }
  }
  std::error_code ignored;
  if (textures.empty() || !fs::is_regular_file(file, ignored)) return;
  Image existing;
  try {
    existing = LoadImage(file);
  } catch (const Error&) {
    return;  // what is no image is no texture
  }
  if (std::any_of(textures.begin(), textures.end(),
                  [&](const Image* texture) { return *texture == existing; })) {
    throw Error(fmt::format("--output '{}': is one of the model's textures", file.string()));
  }
}

std::vector<OutputView> FileViews(const Arguments& arguments, const std::vector<Camera>& cameras) {
  const std::string model = ModelName(arguments);
  if (cameras.empty()) throw Error(fmt::format("--camera: {} has no cameras", model));
  const size_t first = arguments.camera.value_or(0);
  if (first >= cameras.size()) {
    throw Error(fmt::format("--camera '{}': the cameras of {} are numbered from 0 to {}", first,
                            model, cameras.size() - 1));
  }
  const size_t count = arguments.all_cameras ? cameras.size() : 1;
  if (count > 1 && arguments.output && arguments.output->find(kViewField) == std::string::npos) {
    throw Error(fmt::format("--output '{}': the name needs {}, as {} has {} cameras",
                            *arguments.output, kViewField, model, count));
  }
  std::vector<OutputView> views;
  for (size_t view = first; view < first + count; ++view) {
    views.push_back({cameras[view], FileOfView(arguments.output.value_or(""), view)});
  }
  return views;
}

}  // namespace

void CheckOutput(const Arguments& arguments) {
  if (!arguments.output) return;
  CheckFile(FileOfView(*arguments.output, arguments.camera.value_or(0)), arguments);
}

std::vector<OutputView> PlanViews(const Arguments& arguments, const PreparedScene& scene) {
  std::vector<OutputView> views;
  if (arguments.camera || arguments.all_cameras) {
    views = FileViews(arguments, scene.scene().cameras);
  } else {
    views.push_back({FrameScene(scene, arguments.render.aspect(), arguments.framing),
                     FileOfView(arguments.output.value_or(""), 0)});
  }
  if (!arguments.output) return views;
  for (const OutputView& view : views) {
    CheckFile(view.file, arguments);
    CheckIsNoTexture(view.file, scene.scene());
  }
  return views;
}

}  // namespace rastrum::cli
