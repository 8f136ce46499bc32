#include "formats/batch/workers.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <list>
#include <system_error>
#include <utility>
#include <vector>

#include "formats/child_process.h"
#include "rastrum/error.h"
#include "rastrum/threads.h"

namespace rastrum {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kTickMilliseconds = 50;

struct Request {
  uint64_t task = 0;
  uint64_t threads = 1;
};

// A lost peer must not raise SIGPIPE.
ssize_t SendQuietly(int socket, const char* bytes, size_t size) {
  return send(socket, bytes, size, MSG_NOSIGNAL);
}

template <class T>
bool Send(int socket, const T* values, size_t count = 1) {
  return Transfer(SendQuietly, socket, reinterpret_cast<const char*>(values), count * sizeof(T));
}

template <class T>
bool Receive(int socket, T* values, size_t count = 1) {
  return Transfer(read, socket, reinterpret_cast<char*>(values), count * sizeof(T));
}

[[noreturn]] void Serve(const Tasks& tasks, int socket, pid_t parent) noexcept {
  EndWith(parent);
  // The parent decides what Ctrl-C means, and a file that grows too large is a failed write.
  for (const int signal : {SIGINT, SIGHUP, SIGXFSZ}) (void)std::signal(signal, SIG_IGN);
  (void)std::signal(SIGTERM, SIG_DFL);
  for (Request request; Receive(socket, &request);) {
    const ThreadLimit threads(static_cast<int>(request.threads));
    const std::string answer = tasks.work(request.task);
    const uint64_t size = answer.size();
    if (!Send(socket, &size) || !Send(socket, answer.data(), size)) break;
  }
  _exit(0);
}

class Worker {
 public:
  explicit Worker(const Tasks& tasks) : tasks_(tasks) {
    std::array<int, 2> ends{-1, -1};
    const pid_t parent = getpid();
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) id_ = fork();
    if (id_ == 0) Serve(tasks, ends[1], parent);
    const int code = errno;
    close(ends[1]);
    socket_ = ends[0];
    if (id_ > 0) return;
    close(socket_);
    throw Error("cannot start a process: " + std::generic_category().message(code));
  }
  ~Worker() {
    Stop();
    close(socket_);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  int socket() const { return socket_; }
  bool is_lost() const { return id_ < 0; }
  std::optional<size_t> task() const { return task_; }
  double weight() const { return task_ ? weight_ : 0; }

  // If the worker is gone, Collect() will find out.
  void Start(const Request& request, double weight) {
    task_ = request.task;
    weight_ = weight;
    start_ = Clock::now();
    Send(socket_, &request);
  }

  // Nothing while the task is still running.
  std::optional<TaskOutcome> Collect() {
    TaskOutcome outcome{.seconds = std::chrono::duration<double>(Clock::now() - start_).count()};
    if (pollfd waiting{socket_, POLLIN, 0}; poll(&waiting, 1, 0) <= 0) {
      if (!tasks_.timeout_seconds || outcome.seconds < *tasks_.timeout_seconds) return std::nullopt;
      Stop();
      outcome.failure = fmt::format("timed out after {} s", *tasks_.timeout_seconds);
    } else if (ReceiveAnswer(outcome.answer)) {
      task_.reset();
    } else {
      const int status = Stop();
      outcome.failure = fmt::format("crashed its worker: {}",
                                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "Exited");
    }
    return outcome;
  }

  int MillisecondsToWait() const {
    if (!task_ || !tasks_.timeout_seconds) return kTickMilliseconds;
    const std::chrono::duration<double> taken = Clock::now() - start_;
    const double left = (*tasks_.timeout_seconds - taken.count()) * 1000;
    return static_cast<int>(std::clamp<double>(left + 1, 0, kTickMilliseconds));
  }

 private:
  bool ReceiveAnswer(std::string& answer) const {
    uint64_t size = 0;
    if (!Receive(socket_, &size)) return false;
    answer.resize(size);
    return Receive(socket_, answer.data(), size);
  }

  // Returns the process's exit status.
  int Stop() {
    int status = 0;
    if (is_lost()) return status;
    const pid_t id = std::exchange(id_, -1);
    kill(id, SIGKILL);
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    if (task_) tasks_.on_abandoned(*std::exchange(task_, std::nullopt), id);
    return status;
  }

  const Tasks& tasks_;
  pid_t id_ = -1;
  int socket_ = -1;
  std::optional<size_t> task_;
  double weight_ = 0;
  Clock::time_point start_;
};

class Crew {
 public:
  explicit Crew(const Tasks& tasks) : tasks_(tasks) {}

  void Run() {
    while (finished_ < tasks_.count) {
      while (StartNext()) {
      }
      Wait();
      tasks_.on_tick();
      for (Worker& worker : workers_) {
        const std::optional<size_t> task = worker.task();
        const std::optional<TaskOutcome> outcome = task ? worker.Collect() : std::nullopt;
        if (!outcome) continue;
        ++finished_;
        tasks_.on_outcome(*task, *outcome);
      }
      workers_.remove_if([](const Worker& worker) { return worker.is_lost(); });
    }
  }

 private:
  bool StartNext() {
    const size_t running = started_ - finished_;
    if (started_ == tasks_.count || running == threads_) return false;
    const double weight = tasks_.weight(started_);
    double total_weight = weight;
    for (const Worker& worker : workers_) total_weight += worker.weight();
    if (running > 0 && total_weight > 1) return false;

    // Where few tasks can run side by side, each gets several threads.
    const auto most = static_cast<double>(std::min(threads_, tasks_.count - finished_));
    const auto side_by_side = static_cast<size_t>(std::clamp(1 / weight, 1.0, most));
    const auto idle = std::ranges::find_if(workers_, [](auto& worker) { return !worker.task(); });
    Worker& worker = idle == workers_.end() ? workers_.emplace_back(tasks_) : *idle;
    worker.Start({started_++, threads_ / side_by_side}, weight);
    return true;
  }

  void Wait() const {
    std::vector<pollfd> busy;
    int milliseconds = kTickMilliseconds;
    for (const Worker& worker : workers_) {
      if (worker.task()) busy.push_back({worker.socket(), POLLIN, 0});
      milliseconds = std::min(milliseconds, worker.MillisecondsToWait());
    }
    poll(busy.data(), busy.size(), milliseconds);
  }

  const Tasks& tasks_;
  const size_t threads_ = static_cast<size_t>(ThreadCount());
  std::list<Worker> workers_;
  size_t started_ = 0;
  size_t finished_ = 0;
};

}  // namespace

void RunInWorkers(const Tasks& tasks) { Crew(tasks).Run(); }

}  // namespace rastrum
