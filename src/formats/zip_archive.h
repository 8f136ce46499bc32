#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "formats/load_context.h"
#include "rastrum/memory.h"

namespace rastrum {

// The context's file as a ZIP package. Names match in any letter case, with either kind of slash,
// with or without a leading one, and with or without percent-encoding.
class ZipArchive {
 public:
  explicit ZipArchive(const LoadContext& context);
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;

  static std::string PlainName(std::string_view name);
  bool Contains(std::string_view name) const { return members_.contains(PlainName(name)); }
  // The plain name of a member, or nothing.
  std::string FirstEndingIn(std::string_view end) const;
  // Makes all names relative to a folder, and forgets what is outside it.
  void EnterFolder(std::string_view folder);
  // Unpacks a member the first time. The bytes last as long as the archive.
  std::span<std::byte> Unpack(std::string_view name);
  // Counts what a reader builds from the members against the limit on unpacked bytes too.
  void Charge(uint64_t bytes);

 private:
  struct Member {
    bool encrypted = false;
    uint64_t method = 0;
    uint64_t checksum = 0;
    uint64_t packed_size = 0;
    uint64_t size = 0;
    uint64_t offset = 0;
    bool unpacked = false;
    BulkVector<std::byte> bytes{};
  };

  const LoadContext& context_;
  std::map<std::string, Member> members_;
  uint64_t charged_bytes_ = 0;
};

}  // namespace rastrum
