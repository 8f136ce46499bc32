#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

namespace rastrum {

// WriteFileAtomically() in steps, for a file that is written a piece at a time or must appear
// together with others. Without Commit(), nothing is left behind.
class OutputFile {
 public:
  OutputFile();  // standard output
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const std::string& name() const { return name_; }
  // True of devices and pipes. What they are sent cannot be taken back or written over.
  bool is_in_place() const { return destination_.empty(); }

  void Write(std::span<const std::byte> bytes);
  void Rewind();
  void Close();
  // After Close().
  void Commit();

 private:
  void OpenTemporary();
  [[noreturn]] void Fail(int code) const;

  std::string name_;
  std::string destination_;
  std::string temporary_;
  int descriptor_ = -1;
};

// The temporary files that killed processes left. Each folder is listed once.
class Leftovers {
 public:
  // Removes those that were to become `file`. Others may belong to a run that is still going.
  void Remove(const std::filesystem::path& file);

 private:
  std::map<std::filesystem::path, std::set<std::string>> folders_;
};

// Removes the temporary files of a process that has ended.
void RemoveLeftoversOf(pid_t process, const std::filesystem::path& folder);

}  // namespace rastrum
