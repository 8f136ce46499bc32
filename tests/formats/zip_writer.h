#pragma once

#include <libdeflate.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace rastrum {

// A ZIP archive of the given names and contents, stored without compression.
inline std::string Zip(const std::vector<std::pair<std::string, std::string>>& members) {
  const auto number = [](uint64_t value, int size) {
    std::string bytes;
    for (int byte = 0; byte < size; ++byte) bytes += static_cast<char>(value >> (8 * byte));
    return bytes;
  };
  std::string archive;
  std::string directory;
  for (const auto& [name, contents] : members) {
    const std::string sizes = number(20, 2) + number(0, 8) +
                              number(libdeflate_crc32(0, contents.data(), contents.size()), 4) +
                              number(contents.size(), 4) + number(contents.size(), 4) +
                              number(name.size(), 4);
    directory.append("PK\1\2").append(number(20, 2)).append(sizes).append(10, '\0');
    directory.append(number(archive.size(), 4)).append(name);
    archive.append("PK\3\4").append(sizes).append(name).append(contents);
  }
  return archive + directory + "PK\5\6" + number(0, 4) + number(members.size(), 2) +
         number(members.size(), 2) + number(directory.size(), 4) + number(archive.size(), 6);
}

}  // namespace rastrum
