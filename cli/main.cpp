#include "main.h"

#include <cerrno>
#include <cstdio>
#include <exception>
#include <new>
#include <system_error>

#include "arguments.h"
#include "commands.h"
#include "console.h"
#include "input.h"
#include "rastrum/error.h"
#include "rastrum/threads.h"

namespace rastrum::cli {
namespace {

constexpr int kExitFailure = 1;
constexpr int kExitBadArguments = 2;

int Run(const Arguments& arguments) {
  int status = 0;
  const ThreadLimit threads(arguments.threads);
  try {
    if (arguments.command != nullptr) arguments.command(arguments);
  } catch (const Unsuccessful&) {
    status = kExitFailure;
  } catch (const std::bad_alloc&) {
    throw Error(ModelName(arguments) + ": out of memory");
  }
  if (std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
  }
  return status;
}

}  // namespace
}  // namespace rastrum::cli

int rastrum::cli::Main(int argc, const char* const* argv) {
  // Whole lines, so that the messages of commands that run side by side do not mix.
  std::setvbuf(stderr, nullptr, _IOLBF, BUFSIZ);
  int status_on_error = kExitBadArguments;
  try {
    const Arguments arguments = ParseArguments(argc, argv);
    // As with diff, 1 is kept for pictures that differ.
    if (!arguments.golden.compares()) status_on_error = kExitFailure;
    return Run(arguments);
  } catch (const std::exception& error) {
    PrintError(error.what());
    return status_on_error;
  }
}
