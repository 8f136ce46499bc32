// ZIP and ZIP64 (PKWARE's APPNOTE, sections 4.3 and 4.5.3), unpacked by libdeflate. minizip 1.1
// misreads the 64-bit sizes that some 3MF writers always use.
#include "formats/zip_archive.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <utility>

#include "formats/ascii.h"
#include "formats/binary.h"

namespace rastrum {
namespace {

constexpr uint64_t kDeflate = 8;
constexpr uint64_t kLargestDeflateRatio = 1032;

bool Inflate(std::span<const std::byte> packed, std::span<std::byte> unpacked) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  return libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(),
                                       unpacked.data(), unpacked.size(),
                                       nullptr) == LIBDEFLATE_SUCCESS;
}

// Part of the file, which starts with a signature.
class Record {
 public:
  Record(const LoadContext& context, uint64_t offset, std::string_view signature)
      : context_(context), offset_(offset) {
    if (Text(0, signature.size()) != signature) Fail();
  }

  std::string_view Text(uint64_t place, uint64_t size) const {
    const std::string_view file = AsText(context_.bytes());
    if (offset_ > file.size() || place + size > file.size() - offset_) Fail();
    return file.substr(offset_ + place, size);
  }
  template <class T>
  uint64_t At(uint64_t place) const {
    return LoadValue<T>(Text(place, sizeof(T)).data());
  }

 private:
  [[noreturn]] void Fail() const { context_.FailAtOffset(offset_, "the ZIP archive is damaged"); }

  const LoadContext& context_;
  uint64_t offset_;
};

// Where the directory starts, and how many members it lists.
std::pair<uint64_t, uint64_t> FindDirectory(const LoadContext& context) {
  constexpr size_t kEndBytes = 22;
  constexpr size_t kLocatorBytes = 20;
  const std::string_view file = AsText(context.bytes());
  const size_t first = file.size() - std::min<size_t>(file.size(), kEndBytes + UINT16_MAX);
  const size_t found = file.substr(first).rfind("PK\5\6");
  if (found == std::string_view::npos || file.size() - first - found < kEndBytes) {
    context.FailAtOffset(file.size(),
                         "there is no ZIP directory: the file is cut, or is no archive");
  }
  const size_t end = first + found;
  if (end >= kLocatorBytes && file.substr(end - kLocatorBytes).starts_with("PK\6\7")) {
    const Record wide(context, Record(context, end - kLocatorBytes, "").At<uint64_t>(8), "PK\6\6");
    return {wide.At<uint64_t>(48), wide.At<uint64_t>(32)};
  }
  const Record narrow(context, end, "");
  return {narrow.At<uint32_t>(16), narrow.At<uint16_t>(10)};
}

}  // namespace

ZipArchive::ZipArchive(const LoadContext& context) : context_(context) {
  constexpr size_t kNamePlace = 46;
  for (auto [offset, left] = FindDirectory(context); left > 0; --left) {
    const Record entry(context, offset, "PK\1\2");
    Member member{.encrypted = entry.At<uint16_t>(8) % 2 == 1,
                  .method = entry.At<uint16_t>(10),
                  .checksum = entry.At<uint32_t>(16),
                  .packed_size = entry.At<uint32_t>(20),
                  .size = entry.At<uint32_t>(24),
                  .offset = entry.At<uint32_t>(42)};
    const std::string_view name = entry.Text(kNamePlace, entry.At<uint16_t>(28));

    // The extra field with tag 1 has, in 64 bits, each of these numbers that is all ones.
    const uint64_t end = kNamePlace + name.size() + entry.At<uint16_t>(30);
    for (uint64_t field = kNamePlace + name.size(); field + 4 <= end;
         field += 4 + entry.At<uint16_t>(field + 2)) {
      if (entry.At<uint16_t>(field) != 1) continue;
      uint64_t place = field + 4;
      for (uint64_t* number : {&member.size, &member.packed_size, &member.offset}) {
        if (*number == UINT32_MAX) *number = entry.At<uint64_t>(std::exchange(place, place + 8));
      }
    }
    members_.try_emplace(PlainName(name), std::move(member));
    offset += end + entry.At<uint16_t>(32);
  }
}

std::string ZipArchive::FirstEndingIn(std::string_view end) const {
  for (const auto& [name, member] : members_) {
    if (name.ends_with(end) && !name.starts_with("__macosx/")) return name;
  }
  return {};
}

void ZipArchive::EnterFolder(std::string_view folder) {
  std::map<std::string, Member> inside;
  for (auto& [name, member] : members_) {
    if (name.starts_with(folder))
      inside.emplace(PlainName(name.substr(folder.size())), std::move(member));
  }
  members_ = std::move(inside);
}

std::string ZipArchive::PlainName(std::string_view name) {
  std::string plain;
  for (size_t i = 0; i < name.size(); ++i) {
    auto byte = static_cast<unsigned char>(name[i]);
    if (byte == '%' && i + 2 < name.size()) {
      const char* digits = &name[i + 1];
      unsigned char decoded = 0;
      if (std::from_chars(digits, digits + 2, decoded, 16).ptr == digits + 2) {
        byte = decoded;
        i += 2;
      }
    }
    plain += byte == '\\' ? '/' : ToLower(static_cast<char>(byte));
  }
  return plain.erase(0, plain.find_first_not_of("./"));
}

void ZipArchive::Charge(uint64_t bytes) {
  charged_bytes_ += std::min(bytes, UINT64_MAX - charged_bytes_);
  context_.CheckUnpackedBytes(charged_bytes_);
}

std::span<std::byte> ZipArchive::Unpack(std::string_view name) {
  const auto entry = members_.find(PlainName(name));
  if (entry == members_.end())
    context_.Fail(fmt::format("referenced part {} is missing", Quoted(name)));
  Member& member = entry->second;
  if (member.unpacked) return member.bytes;

  const Record header(context_, member.offset, "PK\3\4");
  const size_t start = member.offset + 30 + header.At<uint16_t>(26) + header.At<uint16_t>(28);
  const auto require = [&](bool condition, std::string_view problem) {
    if (!condition) context_.FailAtOffset(start, fmt::format("part {} {}", Quoted(name), problem));
  };
  const bool stored = member.method == 0;
  require(!member.encrypted, "is encrypted");
  require(stored || member.method == kDeflate, "is packed by a method other than Deflate");
  Charge(member.size);

  const std::span<const std::byte> file = context_.bytes();
  require(start <= file.size() && member.packed_size <= file.size() - start, "is cut");
  require(member.size <= member.packed_size * (stored ? 1 : kLargestDeflateRatio),
          "declares more bytes than it can hold");
  const std::span<const std::byte> packed = file.subspan(start, member.packed_size);
  member.bytes.resize(member.size);
  if (stored) std::copy_n(packed.begin(), member.bytes.size(), member.bytes.begin());
  require((stored || Inflate(packed, member.bytes)) &&
              libdeflate_crc32(0, member.bytes.data(), member.bytes.size()) == member.checksum,
          "is damaged");
  member.unpacked = true;
  return member.bytes;
}

}  // namespace rastrum
