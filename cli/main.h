#pragma once

namespace rastrum::cli {

// The whole command. Returns its exit status.
int Main(int argc, const char* const* argv);

}  // namespace rastrum::cli
