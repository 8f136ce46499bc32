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

int main(int argc, char** argv) {
  namespace cli = rastrum::cli;
  // Whole lines, so that the messages of commands that run side by side do not mix.
  std::setvbuf(stderr, nullptr, _IOLBF, BUFSIZ);
  int status_on_error = cli::kExitBadArguments;
  try {
    const cli::Arguments arguments = cli::ParseArguments(argc, argv);
    // As with diff, 1 is kept for pictures that differ.
    if (!arguments.golden.compares()) status_on_error = cli::kExitFailure;
    return cli::Run(arguments);
  } catch (const std::exception& error) {
    cli::PrintError(error.what());
    return status_on_error;
  }
}
