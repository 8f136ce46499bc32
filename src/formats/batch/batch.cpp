#include "rastrum/batch.h"

#include <fmt/core.h>
#include <libdeflate.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <new>
#include <set>
#include <sstream>
#include <system_error>

#include "formats/batch/file_set.h"
#include "formats/batch/workers.h"
#include "formats/output_file.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

namespace fs = std::filesystem;
using Status = BatchResult::Status;

// A worker's answer is a run of notes, each its kind, its text and a NUL.
enum class Note : char { kWritten, kSkipped, kWarning, kError, kSideFile };

void AddNote(std::string& answer, Note kind, const std::string& text) {
  answer.append(1, static_cast<char>(kind)).append(text, 0, text.find('\0')).append(1, '\0');
}

template <class Visit>
void ForEachNote(const std::string& answer, const Visit& visit) {
  std::istringstream notes(answer);
  char kind = 0;
  for (std::string text; notes.get(kind) && std::getline(notes, text, '\0');) {
    visit(static_cast<Note>(kind), text);
  }
}

uint64_t DefaultMemoryBytes() {
  auto bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (uint64_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes / 2;
}

bool IsWritten(const std::string& file) {
  std::error_code error;
  return fs::file_size(file, error) > 0 && !error;
}

// Whether the names of its files are known only once the model is loaded.
bool HasManyFiles(const Output& output) {
  return output.name.find("{view}") != std::string::npos ||
         output.name.find("{frame}") != std::string::npos;
}

fs::path RealFolderOf(const fs::path& file) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(file, ignored).parent_path(), ignored);
}

class Batch {
 public:
  Batch(const std::vector<BatchItem>& items, const BatchOptions& options)
      : all_(items),
        options_(options),
        memory_bytes_(static_cast<double>(options.memory_bytes.value_or(DefaultMemoryBytes()))) {
    for (const BatchItem& item : items) {
      const std::string& name = item.input.native();
      if (libdeflate_crc32(0, name.data(), name.size()) % options.shard_count == options.shard) {
        shard_.push_back(&item);
      }
    }
  }

  void List() {
    for (const BatchItem* item : shard_) {
      Report({.input = item->input,
              .status = Status::kPlanned,
              .outputs = {OutputName(item->output)}});
    }
  }

  void Run() {
    std::vector<const BatchItem*> pending;
    for (const BatchItem* item : shard_) {
      const std::string name = OutputName(item->output);
      if (!item->problem.empty()) {
        Report({.input = item->input, .error = item->problem});
      } else if (options_.skip_existing && !HasManyFiles(item->output) && IsWritten(name)) {
        leftovers_.Remove(name);
        Report({.input = item->input, .status = Status::kSkipped, .outputs = {name}});
      } else {
        pending.push_back(item);
      }
    }
    FindFilesToKeep(pending);

    Tasks tasks = TasksFor(pending, &Batch::Draw);
    tasks.on_outcome = [&](size_t task, const TaskOutcome& outcome) {
      Report(ResultOf(*pending[task], outcome));
    };
    tasks.on_abandoned = [&](size_t task, pid_t worker) {
      RemoveLeftoversOf(worker, RealFolderOf(OutputName(pending[task]->output)));
    };
    RunInWorkers(tasks);
  }

 private:
  using Step = void (Batch::*)(const BatchItem&, std::string& answer);

  Tasks TasksFor(const std::vector<const BatchItem*>& items, Step step) {
    const auto work = [this, &items, step](size_t task) {
      std::string answer;
      try {
        (this->*step)(*items[task], answer);
      } catch (const std::bad_alloc&) {
        AddNote(answer, Note::kError, "out of memory");
      } catch (const std::exception& error) {
        AddNote(answer, Note::kError, error.what());
      }
      return answer;
    };
    return {.count = items.size(),
            .work = work,
            .timeout_seconds = options_.timeout_seconds,
            .weight = [this, &items](size_t task) { return Weight(*items[task]); },
            .on_tick = [this] { ShowProgress(); }};
  }

  // A guess: a model takes several times its file's size, and a picture is held with its encoding.
  double Weight(const BatchItem& item) const {
    std::error_code error;
    const uintmax_t file_size = fs::file_size(item.input, error);
    const double pixels = static_cast<double>(options_.render.width) * options_.render.height;
    return (8 * static_cast<double>(error ? 0 : file_size) + 8 * pixels) / memory_bytes_;
  }

  // One model's output may be another's texture. Only loading tells, so this loads the models that
  // can see a folder in which something would be replaced.
  void FindFilesToKeep(const std::vector<const BatchItem*>& pending) {
    std::set<fs::path> at_risk;
    for (const BatchItem* item : pending) {
      const std::string name = OutputName(item->output);
      std::error_code ignored;
      if (HasManyFiles(item->output)) {
        const std::string start =
            name.substr(0, std::min(name.find("{view}"), name.find("{frame}")));
        const fs::path folder = RealFolderOf(start + "_");
        if (fs::exists(folder, ignored)) at_risk.insert(folder);
      } else if (fs::exists(name, ignored)) {
        at_risk.insert(fs::canonical(name, ignored).parent_path());
      }
    }
    if (at_risk.empty()) return;

    const auto sees_risk = [&](const fs::path& folder) {
      const auto next = at_risk.lower_bound(folder);
      return next != at_risk.end() && IsWithin(*next, folder);
    };
    const fs::path& assets = options_.load.asset_root;
    const bool all_see_it = !assets.empty() && sees_risk(RealFolderOf(assets / "_"));
    std::vector<const BatchItem*> near;
    for (const BatchItem& item : all_) {
      kept_.Add(item.input);
      if (item.problem.empty() && (all_see_it || sees_risk(RealFolderOf(item.input)))) {
        near.push_back(&item);
      }
    }
    Tasks tasks = TasksFor(near, &Batch::ListSideFiles);
    tasks.on_outcome = [&](size_t /*task*/, const TaskOutcome& outcome) {
      ForEachNote(outcome.answer, [&](Note kind, const std::string& file) {
        if (kind == Note::kSideFile) kept_.Add(file);
      });
    };
    RunInWorkers(tasks);
  }

  void ListSideFiles(const BatchItem& item, std::string& answer) {
    LoadOptions load = options_.load;
    load.on_warning = nullptr;
    load.on_side_file = [&](const fs::path& file) { AddNote(answer, Note::kSideFile, file); };
    LoadModel(item.input, load);
  }

  void Draw(const BatchItem& item, std::string& answer) {
    // Load the model, and name its files.
    LoadOptions load = options_.load;
    RenderOptions render = options_.render;
    Output output = item.output;
    load.on_side_file = [&](const fs::path& file) { output.inputs.push_back(file); };
    load.on_warning = [&](const std::string& text) { AddNote(answer, Note::kWarning, text); };
    render.on_warning = load.on_warning;
    const PreparedScene scene = LoadModel(item.input, load);
    const Sequence sequence = options_.plan_sequence ? options_.plan_sequence(scene, item.input)
                                                     : Sequence(scene, render.aspect());
    const std::vector<std::string> files = OutputFiles(sequence, output);

    // Make way for them.
    const bool skips = options_.skip_existing && std::ranges::all_of(files, IsWritten);
    for (const std::string& file : files) {
      if (!skips && kept_.Contains(file)) {
        throw Error(fmt::format("output '{}': is an input, or a side file of one", file));
      }
      std::error_code error;
      const fs::path folder = fs::path(file).parent_path();
      if (!folder.empty()) fs::create_directories(folder, error);
      if (error) throw Error(fmt::format("cannot make {}: {}", folder.string(), error.message()));
      leftovers_.Remove(file);
    }

    if (!skips) SaveSequence(sequence, render, output);
    for (const std::string& file : files) {
      AddNote(answer, skips ? Note::kSkipped : Note::kWritten, file);
    }
  }

  static BatchResult ResultOf(const BatchItem& item, const TaskOutcome& outcome) {
    BatchResult result{.input = item.input, .error = outcome.failure, .seconds = outcome.seconds};
    if (!outcome.failure.empty()) return result;
    ForEachNote(outcome.answer, [&](Note kind, const std::string& text) {
      if (kind == Note::kError) {
        result.error = text;
      } else if (kind == Note::kWarning) {
        result.warnings.push_back(text);
      } else {
        result.outputs.push_back(text);
        result.status = kind == Note::kSkipped ? Status::kSkipped : Status::kOk;
      }
    });
    return result;
  }

  void Report(BatchResult result) {
    const std::string named = result.input.string() + ':';
    if (result.status == Status::kFailed && !result.error.starts_with(named)) {
      result.error = named + ' ' + result.error;
    }
    ++done_;
    if (options_.on_result) options_.on_result(result);
    ShowProgress();
  }

  void ShowProgress() const {
    if (options_.on_progress) options_.on_progress(done_, shard_.size());
  }

  const std::vector<BatchItem>& all_;
  const BatchOptions& options_;
  const double memory_bytes_;
  std::vector<const BatchItem*> shard_;
  FileSet kept_;
  Leftovers leftovers_;
  size_t done_ = 0;
};

}  // namespace

void RenderBatch(const std::vector<BatchItem>& items, const BatchOptions& options) {
  CheckImageSize(options.render.width, options.render.height);
  if (options.shard >= options.shard_count) throw Error("the shard must be below their count");
  Batch batch(items, options);
  if (options.dry_run) return batch.List();
  batch.Run();
}

}  // namespace rastrum
