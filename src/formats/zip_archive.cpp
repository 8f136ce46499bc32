// minizip finds the members, and libdeflate, which is several times faster, unpacks them.
#include "formats/zip_archive.h"

#include <fmt/core.h>
#include <libdeflate.h>
#include <unzip.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>

#include "formats/ascii.h"

namespace rastrum {
namespace {

constexpr uint64_t kLargestDeflateRatio = 1032;

bool Inflate(std::span<const std::byte> packed, std::span<std::byte> unpacked) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  return libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(),
                                       unpacked.data(), unpacked.size(),
                                       nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace

ZipArchive::ZipArchive(const LoadContext& context) : context_(context), stream_{context.bytes()} {
  zlib_filefunc64_def io{};
  io.opaque = &stream_;
  io.zopen64_file = [](void* opaque, const void* /*name*/, int /*mode*/) { return opaque; };
  io.zclose_file = io.zerror_file = [](void* /*opaque*/, void* /*file*/) { return 0; };
  io.ztell64_file = [](void* opaque, void* /*file*/) -> ZPOS64_T {
    return static_cast<Stream*>(opaque)->offset;
  };
  io.zread_file = [](void* opaque, void* /*file*/, void* buffer, uLong size) -> uLong {
    Stream& stream = *static_cast<Stream*>(opaque);
    const size_t count = std::min<size_t>(size, stream.bytes.size() - stream.offset);
    std::copy_n(stream.bytes.data() + stream.offset, count, static_cast<std::byte*>(buffer));
    stream.offset += count;
    return count;
  };
  io.zseek64_file = [](void* opaque, void* /*file*/, ZPOS64_T offset, int origin) -> long {
    Stream& stream = *static_cast<Stream*>(opaque);
    if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += stream.offset;
    if (origin == ZLIB_FILEFUNC_SEEK_END) offset += stream.bytes.size();
    if (offset > stream.bytes.size()) return -1;
    stream.offset = offset;
    return 0;
  };
  zip_.reset(unzOpen2_64("", &io));
  if (!zip_) {
    context.FailAtOffset(context.bytes().size(),
                         "there is no ZIP directory: the file is cut, or is no archive");
  }

  for (int status = unzGoToFirstFile(zip_.get()); status == UNZ_OK;
       status = unzGoToNextFile(zip_.get())) {
    std::array<char, 1024> name{};
    unzGetCurrentFileInfo64(zip_.get(), nullptr, name.data(), name.size() - 1, nullptr, 0, nullptr,
                            0);
    members_.try_emplace(PlainName(name.data()), Member{unzGetOffset64(zip_.get())});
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

void ZipArchive::Closer::operator()(void* zip) const { unzClose(zip); }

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

  size_t start = member.directory_offset;
  const auto require = [&](bool condition, std::string_view problem) {
    if (!condition) context_.FailAtOffset(start, fmt::format("part {} {}", Quoted(name), problem));
  };
  unz_file_info64 info{};
  void* zip = zip_.get();
  require(unzSetOffset64(zip, member.directory_offset) == UNZ_OK &&
              unzGetCurrentFileInfo64(zip, &info, nullptr, 0, nullptr, 0, nullptr, 0) == UNZ_OK,
          "is damaged");
  const bool stored = info.compression_method == 0;
  require(info.flag % 2 == 0, "is encrypted");
  require(stored || info.compression_method == Z_DEFLATED,
          "is packed by a method other than Deflate");
  Charge(info.uncompressed_size);
  require(unzOpenCurrentFile2(zip, nullptr, nullptr, /*raw=*/1) == UNZ_OK, "is damaged");
  start = unzGetCurrentFileZStreamPos64(zip);
  unzCloseCurrentFile(zip);

  const std::span<const std::byte> file = context_.bytes();
  require(start <= file.size() && info.compressed_size <= file.size() - start, "is cut");
  require(info.uncompressed_size <= info.compressed_size * (stored ? 1 : kLargestDeflateRatio),
          "declares more bytes than it can hold");
  const std::span<const std::byte> packed = file.subspan(start, info.compressed_size);
  member.bytes.resize(info.uncompressed_size);
  if (stored) std::copy_n(packed.begin(), member.bytes.size(), member.bytes.begin());
  require((stored || Inflate(packed, member.bytes)) &&
              libdeflate_crc32(0, member.bytes.data(), member.bytes.size()) == info.crc,
          "is damaged");
  member.unpacked = true;
  return member.bytes;
}

}  // namespace rastrum
