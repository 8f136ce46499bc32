#include "rastrum/file_io.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <optional>
#include <system_error>

#include "rastrum/error.h"

namespace rastrum {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void ThrowErrno(int code = errno) {
  throw std::system_error(code, std::generic_category());
}

void WriteAndClose(int descriptor, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes = bytes.subspan(static_cast<size_t>(written));
    } else if (const int code = errno; code != EINTR) {
      close(descriptor);
      ThrowErrno(code);
    }
  }
  if (close(descriptor) != 0) ThrowErrno();
}

// The regular file, old or new, that `path` leads to. Nothing for a device or a pipe, nor for an
// open descriptor: /dev/stdout leads through /proc to a regular file when it is redirected.
std::optional<fs::path> ReplaceableFile(fs::path path) {
  if (fs::exists(path) && !fs::is_regular_file(path)) return std::nullopt;
  while (fs::is_symlink(path)) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
    if (folder.native().starts_with("/proc/")) return std::nullopt;
    path = folder / fs::read_symlink(path);
  }
  return path;
}

void WriteInPlace(const fs::path& path, std::span<const std::byte> bytes) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) ThrowErrno();
  WriteAndClose(descriptor, bytes);
}

void Replace(const fs::path& path, std::span<const std::byte> bytes) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && access(path.c_str(), W_OK) != 0) ThrowErrno();

  static std::atomic<unsigned> serial = 0;
  fs::path temporary;
  int descriptor = -1;
  while (descriptor < 0) {
    temporary = path.parent_path() / fmt::format(".rastrum-{}-{}.tmp", getpid(), serial++);
    descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno != EEXIST) ThrowErrno();
  }
  try {
    if (exists) fchmod(descriptor, old.st_mode & 0777);
    WriteAndClose(descriptor, bytes);
    fs::rename(temporary, path);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

void WriteFileAtomically(const fs::path& path, std::span<const std::byte> bytes) {
  try {
    if (const std::optional<fs::path> file = ReplaceableFile(path)) {
      Replace(*file, bytes);
    } else {
      WriteInPlace(path, bytes);
    }
  } catch (const std::system_error& error) {
    throw Error(fmt::format("{}: cannot write: {}", path.string(), error.code().message()));
  }
}

}  // namespace rastrum
