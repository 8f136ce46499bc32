// Writing a sequence: as pictures, sheets, numbered frames, an animation or a stream.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "rastrum/ground_truth.h"
#include "rastrum/ground_truth_io.h"
#include "rastrum/sequence.h"

namespace rastrum {

// The .npy, .exr or .png files of the ground truth that is wanted. Each holds one view of one
// frame, so several need "{view}" or "{frame}" in the name.
struct GroundTruthFiles {
  std::string depth{};
  std::string normal{};
  std::string instance{};
  std::string face{};
  double depth_scale = kDefaultDepthScale;
  Space normal_space = Space::kCamera;

  bool empty() const { return depth.empty() && normal.empty() && instance.empty() && face.empty(); }
};

struct Output {
  // A file, or "-" for standard output. "{view}" in it becomes the view's name; without that,
  // several views make one sheet. "{frame}" becomes the frame's number, from 0000; without that,
  // several frames need WebP, GIF, raw or standard output.
  std::string name{};
  // One of OutputFormats(); "raw" is rows of RGBA bytes with no header. If empty, the extension
  // decides, and standard output gets PNG, or raw if there are several frames.
  std::string format{};
  // Further fields of the name, such as "{path}", and their values, which are taken as plain text.
  std::map<std::string, std::string> fields{};
  // Files that must not be replaced, such as the model and its side files.
  std::vector<std::filesystem::path> inputs{};
  // Called after each frame. It may throw to stop the work.
  std::function<void(size_t frames_done, size_t frame_count)> on_progress{};
  // With any of these, `name` may be empty.
  GroundTruthFiles ground_truth{};
};

std::vector<std::string> OutputFormats();

// The name with its further fields filled in.
std::string OutputName(const Output& output);
// The files that SaveSequence() would write.
std::vector<std::string> OutputFiles(const Sequence& sequence, const Output& output);

// Throws if the output cannot be written, as far as that can be told without the sequence.
void CheckOutput(const Output& output);

// Draws and writes every frame. The files take their names together at the end, so a failure leaves
// none, and replaces none. Each warning is given once for a view, after its file's name.
void SaveSequence(const Sequence& sequence, const RenderOptions& options, const Output& output);

}  // namespace rastrum
