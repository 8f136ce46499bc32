// Runs tasks in forked processes, which may crash or be stopped without harm to the caller.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace rastrum {

struct TaskOutcome {
  std::string answer{};
  std::string failure{};  // if the worker was lost, how
  double seconds = 0;
};

struct Tasks {
  size_t count = 0;
  // Called in a worker, which goes on to further tasks. It must not throw.
  std::function<std::string(size_t task)> work{};
  std::optional<double> timeout_seconds{};
  // The share of the memory that a task may need. Those that run together stay within 1.
  std::function<double(size_t task)> weight{};

  std::function<void(size_t task, const TaskOutcome&)> on_outcome{};
  // A worker has ended in the middle of a task. It must not throw.
  std::function<void(size_t task, pid_t worker)> on_abandoned = [](size_t, pid_t) {};
  // Called several times a second.
  std::function<void()> on_tick{};
};

// Shares ThreadCount() threads among the workers. None outlives the call, or a caller that is
// killed.
void RunInWorkers(const Tasks& tasks);

}  // namespace rastrum
