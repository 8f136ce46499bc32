#include "rastrum/sequence_io.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <set>
#include <system_error>
#include <utility>

#include "formats/ascii.h"
#include "formats/frame_writer.h"
#include "rastrum/error.h"
#include "rastrum/image_io.h"

namespace rastrum {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kViewField = "{view}";
constexpr std::string_view kFrameField = "{frame}";

bool IsStandardOutput(const Output& output) { return output.name == "-"; }
bool HasField(std::string_view name, std::string_view field) {
  return name.find(field) != std::string_view::npos;
}

// In one pass, so that a value is never taken for a field.
std::string Filled(std::string_view name, const std::map<std::string, std::string>& fields) {
  std::string filled;
  while (!name.empty()) {
    const auto field = std::ranges::find_if(fields, [name](const auto& entry) {
      return !entry.first.empty() && name.starts_with(entry.first);
    });
    filled += field == fields.end() ? name.substr(0, 1) : field->second;
    name.remove_prefix(field == fields.end() ? 1 : field->first.size());
  }
  return filled;
}

[[noreturn]] void Refuse(const std::string& name, const std::string& cause) {
  throw Error(fmt::format("output '{}': {}", name, cause));
}

std::string FormatOf(const Output& output, size_t frame_count) {
  if (output.format.empty() && IsStandardOutput(output)) return frame_count > 1 ? "raw" : "png";
  const std::string extension =
      output.format.empty() ? fs::path(output.name).extension().string() : "." + output.format;
  const std::vector<std::string> formats = OutputFormats();
  for (const std::string& format : formats) {
    if (Matches(extension, "." + format)) return format;
  }
  Refuse(output.name,
         fmt::format("the {} must be one of {}", output.format.empty() ? "extension" : "format",
                     fmt::join(formats, ", ")));
}

void CheckFolderOf(const fs::path& file) {
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored)) {
    Refuse(file.string(), "there is no folder '" + folder.string() + "'");
  }
}

void CheckFile(const fs::path& file, const Output& output) {
  std::error_code ignored;
  if (!fs::exists(file, ignored)) return CheckFolderOf(file);
  if (fs::is_directory(file, ignored)) Refuse(file.string(), "is a folder");
  for (const fs::path& input : output.inputs) {
    if (fs::equivalent(file, input, ignored)) {
      Refuse(file.string(),
             "is the input, or one of the textures or other side files that are read");
    }
  }
}

struct TruthFile {
  std::string name;
  std::string format;
  bool Outputs::*output;
};

std::vector<TruthFile> TruthFilesOf(const Output& output) {
  std::vector<TruthFile> files;
  const auto add = [&files](const std::string& name, bool Outputs::*kind) {
    if (name.empty()) return;
    for (const std::string format : {"npy", "exr", "png"}) {
      if (Matches(fs::path(name).extension().string(), "." + format)) {
        return files.push_back({name, format, kind});
      }
    }
    Refuse(name, "the extension must be one of npy, exr, png");
  };
  add(output.ground_truth.depth, &Outputs::depth);
  add(output.ground_truth.normal, &Outputs::normal);
  add(output.ground_truth.instance, &Outputs::instance);
  add(output.ground_truth.face, &Outputs::face);
  return files;
}

std::vector<std::byte> Encode(const GroundTruth& truth, const TruthFile& file, double depth_scale) {
  const auto encode = [&](const auto& grid, PngCoding coding) {
    try {
      return EncodeArray(ArrayOf(grid), file.format, coding, depth_scale);
    } catch (const Error& error) {
      Refuse(file.name, error.what());
    }
  };
  if (file.output == &Outputs::depth) return encode(truth.depth, PngCoding::kDepth);
  if (file.output == &Outputs::normal) return encode(truth.normal, PngCoding::kNormal);
  if (file.output == &Outputs::face) return encode(truth.face, PngCoding::kFace);
  return encode(truth.instance, PngCoding::kUnsigned);
}

bool HasPicture(const Output& output) {
  return !output.name.empty() || output.ground_truth.empty();
}

class SequenceSaver {
 public:
  SequenceSaver(const Sequence& sequence, RenderOptions options, const Output& output)
      : sequence_(sequence),
        options_(std::move(options)),
        output_(output),
        format_(HasPicture(output) ? FormatOf(output, sequence.frame_count()) : ""),
        truth_files_(TruthFilesOf(output)),
        tracks_(HasField(output.name, kViewField) || !truth_files_.empty() ? sequence.views().size()
                                                                           : 1),
        frames_per_file_(HasField(output.name, kFrameField) ? 1 : sequence.frame_count()) {}

  void CheckFiles() const {
    if (!truth_files_.empty()) CheckTruthFiles();
    if (IsStandardOutput(output_) || !HasPicture(output_)) return;
    if (frames_per_file_ > 1 && !HoldsManyFrames(format_)) {
      Refuse(output_.name, fmt::format("{} frames need {} in the name, or a .webp or .gif file",
                                       frames_per_file_, kFrameField));
    }
    for (const std::string& file : Files()) CheckFile(file, output_);
  }

  std::vector<std::string> Files() const {
    std::vector<std::string> files;
    for (size_t frame = 0; frame < sequence_.frame_count(); frame += frames_per_file_) {
      for (size_t track = 0; track < tracks_; ++track) files.push_back(NameOf(track, frame));
    }
    return files;
  }

  void Save() {
    std::deque<OutputFile> files;
    std::deque<FrameWriter> writers;
    for (size_t frame = 0; frame < sequence_.frame_count(); ++frame) {
      if (frame % frames_per_file_ == 0) writers.clear();
      const Sequence::Frame content = sequence_.At(frame);
      for (size_t track = 0; track < tracks_; ++track) {
        Image picture = Picture(content, track, frame, files);
        if (!HasPicture(output_)) continue;
        if (writers.size() == track) {
          OutputFile& file = IsStandardOutput(output_) ? files.emplace_back()
                                                       : files.emplace_back(NameOf(track, frame));
          writers.emplace_back(file, format_, frames_per_file_, sequence_.fps());
        }
        writers[track].Add(std::move(picture));
      }
      if (output_.on_progress) output_.on_progress(frame + 1, sequence_.frame_count());
    }
    for (OutputFile& file : files) file.Commit();
  }

 private:
  void CheckTruthFiles() const {
    std::set<fs::path> taken;
    const auto take = [&](const std::string& name) {
      if (taken.insert(fs::weakly_canonical(fs::absolute(name))).second) return;
      Refuse(name, "with ground truth, each output, {view} and {frame} needs a name of its own");
    };
    for (size_t frame = 0; frame < sequence_.frame_count(); ++frame) {
      for (size_t track = 0; track < tracks_; ++track) {
        if (HasPicture(output_) && frame % frames_per_file_ == 0) take(NameOf(track, frame));
        for (const TruthFile& file : truth_files_) {
          take(NameOf(track, frame, file.name));
          CheckFile(NameOf(track, frame, file.name), output_);
        }
      }
    }
  }

  std::string NameOf(size_t track, size_t frame) const {
    return NameOf(track, frame, output_.name);
  }
  std::string NameOf(size_t track, size_t frame, const std::string& pattern) const {
    std::map<std::string, std::string> fields = output_.fields;
    fields.emplace(kFrameField, fmt::format("{:04}", frame));
    fields.emplace(kViewField, sequence_.views()[track].name);
    return Filled(pattern, fields);
  }

  // Adds its ground truth to `files`.
  Image Picture(const Sequence::Frame& content, size_t track, size_t frame,
                std::deque<OutputFile>& files) {
    RenderOptions options = options_;
    if (options_.on_warning) {
      options.on_warning = [&](const std::string& warning) {
        if (!warned_.emplace(track, warning).second) return;
        options_.on_warning(NameOf(track, frame) + ": " + warning);
      };
    }
    const std::span<const Camera> all = content.cameras;
    if (truth_files_.empty()) {
      return RenderSheet(content.scene, tracks_ > 1 ? all.subspan(track, 1) : all, options);
    }

    Outputs outputs{.color = HasPicture(output_),
                    .normal_space = output_.ground_truth.normal_space};
    for (const TruthFile& wanted : truth_files_) outputs.*wanted.output = true;
    GroundTruth truth = RenderGroundTruth(content.scene, all[track], outputs, options);
    for (const TruthFile& wanted : truth_files_) {
      OutputFile& file = files.emplace_back(NameOf(track, frame, wanted.name));
      file.Write(Encode(truth, wanted, output_.ground_truth.depth_scale));
      file.Close();
    }
    return std::move(truth.color);
  }

  const Sequence& sequence_;
  const RenderOptions options_;
  const Output& output_;
  const std::string format_;
  const std::vector<TruthFile> truth_files_;
  // A track is the frames of one view, or of the sheet of all views.
  const size_t tracks_;
  const size_t frames_per_file_;
  std::set<std::pair<size_t, std::string>> warned_;
};

}  // namespace

std::vector<std::string> OutputFormats() {
  std::vector<std::string> formats = WritableImageFormats();
  formats.insert(formats.end(), {"gif", "raw"});
  return formats;
}

std::string OutputName(const Output& output) { return Filled(output.name, output.fields); }

std::vector<std::string> OutputFiles(const Sequence& sequence, const Output& output) {
  return SequenceSaver(sequence, {}, output).Files();
}

void CheckOutput(const Output& output) {
  TruthFilesOf(output);
  if (!HasPicture(output)) return;
  FormatOf(output, 1);
  const std::string folder = fs::path(output.name).parent_path().string();
  if (IsStandardOutput(output) || HasField(folder, kViewField) || HasField(folder, kFrameField)) {
    return;
  }
  CheckFile(OutputName(output), output);
}

void SaveSequence(const Sequence& sequence, const RenderOptions& options, const Output& output) {
  SequenceSaver saver(sequence, options, output);
  saver.CheckFiles();
  saver.Save();
}

}  // namespace rastrum
