// rastrum view: hands over to the viewer, which is a program of its own.
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "commands.h"
#include "rastrum/error.h"

namespace rastrum::cli {

void RunView(const Arguments& arguments) {
  constexpr const char* kViewer = "rastrum-view";
  std::vector<std::string> words = arguments.words;
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  // First beside this program, then on the PATH. Neither call returns if it succeeds.
  std::error_code unknown;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", unknown);
  if (!unknown) execv((self.parent_path() / kViewer).c_str(), argv.data());
  if (unknown || errno == ENOENT) execvp(kViewer, argv.data());
  throw Error(errno == ENOENT
                  ? "rastrum-view is not installed; it is built from source where SDL2 is found "
                    "(Debian's libsdl2-dev)"
                  : "cannot start rastrum-view: " + std::generic_category().message(errno));
}

}  // namespace rastrum::cli
