// The command line, checked and turned into values.
#pragma once

#include <string>

#include "rastrum/model_io.h"

namespace rastrum::cli {

struct Arguments;
using Command = void (*)(const Arguments&);

struct Arguments {
  Command command = nullptr;  // null after --help and --version
  bool json = false;
  int threads = 0;

  std::string model{};  // "-" for standard input
  LoadOptions load{};
};

// Prints what --help and --version ask for. Throws an Error that names the option at fault.
Arguments ParseArguments(int argc, const char* const* argv);

}  // namespace rastrum::cli
