#pragma once

#include <libdeflate.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace rastrum {

// A ZIP archive of the given names and contents, stored without compression. If `wide`, its
// sizes and offsets are in ZIP64 fields.
inline std::string Zip(const std::vector<std::pair<std::string, std::string>>& members,
                       bool wide = false) {
  const auto number = [](uint64_t value, int size) {
    std::string bytes;
    for (int byte = 0; byte < size; ++byte) bytes += static_cast<char>(value >> (8 * byte));
    return bytes;
  };
  const auto narrow = [&](uint64_t value, int size) { return number(wide ? ~0ULL : value, size); };
  std::string archive;
  std::string directory;
  for (const auto& [name, contents] : members) {
    const std::string extra = wide ? number(24 << 16 | 1, 4) + number(contents.size(), 8) +
                                         number(contents.size(), 8) + number(archive.size(), 8)
                                   : "";
    const std::string sizes = number(45, 2) + number(0, 8) +
                              number(libdeflate_crc32(0, contents.data(), contents.size()), 4) +
                              narrow(contents.size(), 4) + narrow(contents.size(), 4) +
                              number(name.size(), 2) + number(extra.size(), 2);
    directory.append("PK\1\2").append(number(45, 2)).append(sizes).append(10, '\0');
    directory.append(narrow(archive.size(), 4)).append(name).append(extra);
    archive.append("PK\3\4").append(sizes).append(name).append(extra).append(contents);
  }
  const std::string wide_end = "PK\6\6" + number(44, 8) + number(45 << 16 | 45, 4) + number(0, 8) +
                               number(members.size(), 8) + number(members.size(), 8) +
                               number(directory.size(), 8) + number(archive.size(), 8) + "PK\6\7" +
                               number(0, 4) + number(archive.size() + directory.size(), 8) +
                               number(1, 4);
  return archive + directory + (wide ? wide_end : "") + "PK\5\6" + number(0, 4) +
         narrow(members.size(), 2) + narrow(members.size(), 2) + narrow(directory.size(), 4) +
         narrow(archive.size(), 4) + number(0, 2);
}

}  // namespace rastrum
