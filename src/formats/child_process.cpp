#include "formats/child_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>

#include "rastrum/error.h"

namespace rastrum {
namespace {

// The child's answer: this, and then `size` bytes of its result or its error message.
struct Header {
  uint64_t size = 0;
  uint64_t failed = 0;
};

template <class Resource>
void Lower(Resource resource, uint64_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min<rlim_t>(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

void Confine(unsigned cpu_seconds, uint64_t more_memory_bytes) {
  Lower(RLIMIT_CORE, 0);
  Lower(RLIMIT_CPU, cpu_seconds);
  if (uint64_t pages = 0; std::ifstream("/proc/self/statm") >> pages) {
    Lower(RLIMIT_AS, pages * getpagesize() + std::min(more_memory_bytes, UINT64_MAX / 2));
  }
  // The host's handlers are not for this process. The alarm ends a wait that takes no CPU time.
  for (const int signal : {SIGALRM, SIGSEGV, SIGABRT, SIGBUS, SIGFPE})
    (void)std::signal(signal, SIG_DFL);
  alarm(20 * cpu_seconds);
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
}

[[noreturn]] void Answer(const std::function<std::string()>& work, int pipe) noexcept {
  Header header;
  std::string answer;
  try {
    answer = work();
  } catch (const std::exception& error) {
    header.failed = 1;
    answer = error.what();
  }
  header.size = answer.size();
  Transfer(write, pipe, reinterpret_cast<const char*>(&header), sizeof(header));
  Transfer(write, pipe, answer.data(), answer.size());
  _exit(0);
}

// Closes the pipe, which also stops a child that is still writing, and collects the child.
struct Child {
  pid_t id;
  int pipe;

  ~Child() {
    close(pipe);
    while (id > 0 && waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
    }
  }
};

}  // namespace

void EndWith(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
}

std::string RunInChildProcess(const std::function<std::string()>& work, unsigned cpu_seconds,
                              uint64_t more_memory_bytes) {
  const auto fail = [] {
    throw Error("cannot start a process: " + std::generic_category().message(errno));
  };
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail();
  const pid_t parent = getpid();
  const Child child{fork(), ends[0]};
  if (child.id == 0) {
    close(ends[0]);
    EndWith(parent);
    Confine(cpu_seconds, more_memory_bytes);
    Answer(work, ends[1]);
  }
  close(ends[1]);
  if (child.id < 0) fail();

  Header header;
  std::string answer;
  const bool began = Transfer(read, child.pipe, reinterpret_cast<char*>(&header), sizeof(header));
  if (began) answer.resize(header.size);
  if (!began || !Transfer(read, child.pipe, answer.data(), answer.size())) {
    throw Error(fmt::format("it crashed or took more than {} seconds", cpu_seconds));
  }
  if (header.failed != 0) throw Error(answer);
  return answer;
}

}  // namespace rastrum
