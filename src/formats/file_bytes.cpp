#include "formats/file_bytes.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "formats/one_line.h"
#include "rastrum/error.h"
#include "rastrum/memory.h"

namespace rastrum {

FileBytes::FileBytes(const std::filesystem::path& path) {
  const auto fail = [&path] {
    throw Error(
        fmt::format("{}: {}", OneLine(path.string()), std::generic_category().message(errno)));
  };
  const std::unique_ptr<std::FILE, void (*)(std::FILE*)> file(
      std::fopen(path.c_str(), "rbe"), [](std::FILE* open) { (void)std::fclose(open); });
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) fail();

  if (S_ISREG(status.st_mode) && status.st_size > 0) {
    const auto size = static_cast<size_t>(status.st_size);
    void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
    if (memory == MAP_FAILED) fail();
    owner_ = std::shared_ptr<void>(memory, [size](void* mapped) { munmap(mapped, size); });
    bytes_ = {static_cast<const std::byte*>(memory), size};
    mapped_ = true;
    return;
  }

  const auto buffer = std::make_shared<BulkVector<std::byte>>();
  size_t size = 0;
  while (size == buffer->size()) {
    buffer->resize(2 * size + 65536);
    size += std::fread(buffer->data() + size, 1, buffer->size() - size, file.get());
  }
  if (std::ferror(file.get()) != 0) fail();
  owner_ = buffer;
  bytes_ = {buffer->data(), size};
}

void FileBytes::Evict() const {
  if (mapped_) madvise(const_cast<std::byte*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

}  // namespace rastrum
