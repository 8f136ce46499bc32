#include "rastrum/file_io.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <libdeflate.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <optional>
#include <system_error>
#include <utility>

#include "formats/output_file.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

namespace fs = std::filesystem;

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

// A temporary file is named .rastrum-DESTINATION-PROCESS-SERIAL.tmp, the first being a checksum.
constexpr std::string_view kTemporaryStart = ".rastrum-";

std::string TemporaryStart(const fs::path& destination) {
  const std::string name = destination.filename().string();
  return fmt::format("{}{:08x}", kTemporaryStart, libdeflate_crc32(0, name.data(), name.size()));
}

std::set<std::string> TemporariesIn(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with(kTemporaryStart) && name.ends_with(".tmp")) names.insert(name);
  }
  return names;
}

}  // namespace

OutputFile::OutputFile()
    : name_("standard output"), descriptor_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
  if (descriptor_ < 0) Fail(errno);
}

OutputFile::OutputFile(const fs::path& path) : name_(path.string()) {
  try {
    destination_ = ReplaceableFile(path).value_or("").string();
  } catch (const std::system_error& error) {
    Fail(error.code().value());
  }
  if (is_in_place()) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor_ < 0) Fail(errno);
  } else {
    OpenTemporary();
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::OpenTemporary() {
  struct stat old {};
  const bool exists = stat(destination_.c_str(), &old) == 0;
  if (exists && access(destination_.c_str(), W_OK) != 0) Fail(errno);

  static std::atomic<unsigned> serial = 0;
  const fs::path folder = fs::path(destination_).parent_path();
  const std::string start = TemporaryStart(destination_);
  while (descriptor_ < 0) {
    temporary_ = (folder / fmt::format("{}-{}-{}.tmp", start, getpid(), serial++)).string();
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno != EEXIST) Fail(errno);
  }
  if (exists) fchmod(descriptor_, old.st_mode & 0777);
}

void OutputFile::Write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes = bytes.subspan(static_cast<size_t>(written));
    } else if (errno != EINTR) {
      Fail(errno);
    }
  }
}

void OutputFile::Rewind() {
  if (lseek(descriptor_, 0, SEEK_SET) != 0) Fail(errno);
}

void OutputFile::Close() {
  if (close(std::exchange(descriptor_, -1)) != 0) Fail(errno);
}

void OutputFile::Commit() {
  if (is_in_place()) return;
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) Fail(errno);
  temporary_.clear();
}

void OutputFile::Fail(int code) const {
  throw Error(fmt::format("{}: cannot write: {}", name_, std::generic_category().message(code)));
}

void Leftovers::Remove(const fs::path& file) {
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  const auto [listing, is_new] = folders_.try_emplace(folder);
  std::set<std::string>& names = listing->second;
  if (is_new) names = TemporariesIn(folder);
  const std::string start = TemporaryStart(file);
  for (auto name = names.lower_bound(start); name != names.end() && name->starts_with(start);) {
    unlink((folder / *name).c_str());
    name = names.erase(name);
  }
}

void RemoveLeftoversOf(pid_t process, const fs::path& folder) {
  const size_t offset = TemporaryStart({}).size();
  const std::string mark = fmt::format("-{}-", process);
  for (const std::string& name : TemporariesIn(folder)) {
    if (name.find(mark) == offset) unlink((folder / name).c_str());
  }
}

void WriteFileAtomically(const fs::path& path, std::span<const std::byte> bytes) {
  OutputFile file(path);
  file.Write(bytes);
  file.Close();
  file.Commit();
}

}  // namespace rastrum
