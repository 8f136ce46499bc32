// Drawing many model files, in worker processes, so that a bad file costs only itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rastrum/model_io.h"
#include "rastrum/sequence_io.h"

namespace rastrum {

struct BatchItem {
  std::filesystem::path input{};
  Output output{};
  std::string problem{};  // if not empty, why the input cannot be read
};

// Lists the files among `inputs`, and the models in its folders at any depth. In the output's name,
//   {path}  is a model's path below its folder, or below the folder that holds all the named files,
//   {name}  is its own name, both without the extension, and
//   {ext}   is the extension, without the dot.
// Throws if there are no models, if two would share an output, or if an output is a model or one
// of `output.inputs`.
std::vector<BatchItem> PlanBatch(const std::vector<std::filesystem::path>& inputs,
                                 const Output& output);

struct BatchResult {
  enum class Status { kOk, kSkipped, kFailed, kPlanned };

  std::filesystem::path input{};
  Status status = Status::kFailed;
  std::vector<std::string> outputs{};
  std::string error{};  // one line that names the input
  std::vector<std::string> warnings{};
  double seconds = 0;

  // One line. Bytes that are not UTF-8 become lone surrogates, as in Python's file names.
  std::string Json() const;
};

struct BatchOptions {
  // Their callbacks are not called; warnings go into the results.
  LoadOptions load{};
  RenderOptions render{};
  // Chooses the views and frames of a model, in the worker. If unset, there is one framed picture.
  std::function<Sequence(const PreparedScene&, const std::filesystem::path&)> plan_sequence{};

  bool skip_existing = false;
  bool dry_run = false;                     // every result is kPlanned, and nothing is written
  std::optional<double> timeout_seconds{};  // for each file
  // Fewer files are drawn at once where their estimated needs would pass this. If unset, it is half
  // of the machine's or the container's memory.
  std::optional<uint64_t> memory_bytes{};
  // Runs that differ only in `shard`, from 0, draw each file once between them.
  uint32_t shard = 0;
  uint32_t shard_count = 1;

  // Both are called in the calling process, and may throw to stop the work. Results come as files
  // finish. Progress comes after each, and several times a second.
  std::function<void(const BatchResult&)> on_result{};
  std::function<void(size_t files_done, size_t file_count)> on_progress{};
};

// Forks up to ThreadCount() workers, and makes the outputs' folders. It replaces no input, nor a
// side file of one, and removes what a killed run left of the outputs.
void RenderBatch(const std::vector<BatchItem>& items, const BatchOptions& options = {});

}  // namespace rastrum
