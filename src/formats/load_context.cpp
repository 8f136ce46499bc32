#include "formats/load_context.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "core/parallel.h"
#include "formats/ascii.h"
#include "formats/image_size.h"
#include "formats/one_line.h"
#include "rastrum/error.h"
#include "rastrum/image_io.h"

namespace rastrum {

namespace {

constexpr size_t kMostWarnings = 100;

// One distinct image, and its texture for each encoding that is asked for.
struct DecodeJob {
  const NamedBytes* file = nullptr;
  std::array<bool, 2> wanted{};
  std::array<Texture, 2> textures{};
  std::string problem{};

  void Run(uint64_t max_pixels) {
    if (!problem.empty()) return;
    try {
      Image image = DecodeImage(file->bytes, file->name, max_pixels);
      if (wanted[0] && wanted[1]) textures[0] = Texture(image, Encoding{0});
      const int last = wanted[1] ? 1 : 0;
      textures[last] = Texture(std::move(image), static_cast<Encoding>(last));
    } catch (const Error& error) {
      problem = error.what();
    }
  }
};

}  // namespace

LoadContext::LoadContext(std::span<const std::byte> bytes, std::string name,
                         const std::filesystem::path& folder, const LoadOptions& options)
    : file_{bytes, std::move(name)}, options_(options), finder_(folder, options.asset_root) {}

LoadContext::LoadContext(const FileBytes& source, const std::filesystem::path& path,
                         const LoadOptions& options)
    : LoadContext(source.bytes(), path.string(), path.has_parent_path() ? path.parent_path() : ".",
                  options) {
  source_ = &source;
}

std::string_view LoadContext::TextOf(const NamedBytes& file) {
  std::string_view text = AsText(file.bytes);
  const bool marked = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  const bool wide = text.size() >= 4 && (text[0] == 0) != (text[1] == 0) &&
                    (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0);
  if (marked || wide) {
    throw Error(OneLine(file.name) + ": line 1: the text is UTF-16 or UTF-32; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text;
}

void LoadContext::Fail(std::string_view cause) const {
  throw Error(OneLine(fmt::format("{}: {}", name(), cause)));
}

void LoadContext::FailAtLine(size_t line, std::string_view cause) const {
  Fail(fmt::format("line {}: {}", line, cause));
}

void LoadContext::FailAtOffset(size_t offset, std::string_view cause) const {
  Fail(fmt::format("offset {}: {}", offset, cause));
}

void LoadContext::Warn(std::string_view message) {
  if (!options_.on_warning || warnings_.size() > kMostWarnings) return;
  if (!warnings_.emplace(message).second) return;
  if (warnings_.size() > kMostWarnings) message = "further warnings are not shown";
  options_.on_warning(OneLine(fmt::format("{}: {}", name(), message)));
}

void LoadContext::CheckLimit(uint64_t total, uint64_t limit, std::string_view what,
                             std::string_view option) const {
  if (total <= limit) return;
  Fail(fmt::format("{} {} are past the limit of {} ({} raises it)", total, what, limit, option));
}

void LoadContext::CheckPrimitives(uint64_t total) const {
  CheckLimit(total, options_.limits.primitives, "triangles, lines and points", "--max-primitives");
}

void LoadContext::CheckObjects(uint64_t total) const {
  CheckLimit(total, options_.limits.objects, "objects", "--max-objects");
}

void LoadContext::CheckUnpackedBytes(uint64_t total) const {
  CheckLimit(total, options_.limits.unpacked_bytes, "unpacked bytes", "--max-unpacked-bytes");
}

void LoadContext::CheckNesting(uint64_t total) const {
  CheckLimit(total, options_.limits.nesting, "levels of nesting", "--max-nesting");
}

void LoadContext::AddTexturePixels(uint64_t pixels) {
  texture_pixels_ += pixels;
  CheckLimit(texture_pixels_, options_.limits.texture_pixels, "texture pixels",
             "--max-texture-pixels");
}

NamedBytes LoadContext::ReadSideFile(std::string_view kind, std::string_view reference,
                                     const std::filesystem::path& folder) {
  const SideFileFinder::Result found = finder_.Find(reference, folder);
  if (found.path.empty()) {
    throw Error(fmt::format("{} {} {}", kind, Quoted(reference), found.problem));
  }
  if (options_.on_side_file && !side_files_.contains(found.path)) options_.on_side_file(found.path);
  return {side_files_.try_emplace(found.path, found.path).first->second.bytes(),
          found.path.string()};
}

NamedBytes LoadContext::RequireSideFile(std::string_view kind, std::string_view reference) {
  try {
    return ReadSideFile(kind, reference, {});
  } catch (const Error& error) {
    Fail(error.what());
  }
}

std::optional<NamedBytes> LoadContext::OptionalSideFile(std::string_view kind,
                                                        std::string_view reference,
                                                        const std::filesystem::path& folder) {
  try {
    return ReadSideFile(kind, reference, folder);
  } catch (const Error& error) {
    Warn(error.what());
    return std::nullopt;
  }
}

std::vector<Texture> LoadContext::LoadTextures(std::span<const TextureSource> sources) {
  std::vector<Texture> textures(sources.size());
  if (options_.geometry_only) return textures;

  // Find the distinct images, and count their pixels from their headers.
  std::vector<DecodeJob> jobs;
  std::vector<std::pair<size_t, size_t>> source_and_job;
  std::map<std::pair<const std::byte*, size_t>, size_t> job_of_bytes;
  for (size_t source = 0; source < sources.size(); ++source) {
    const NamedBytes& file = sources[source].file;
    if (file.bytes.empty() && file.name.empty()) continue;
    const auto [known, is_new] =
        job_of_bytes.try_emplace({file.bytes.data(), file.bytes.size()}, jobs.size());
    if (is_new) jobs.push_back({.file = &file});
    jobs[known->second].wanted[static_cast<size_t>(sources[source].encoding)] = true;
    source_and_job.emplace_back(source, known->second);
  }
  for (DecodeJob& job : jobs) {
    std::pair<int, int> size;
    try {
      size = ImageSize(job.file->bytes, job.file->name);
    } catch (const Error& error) {
      job.problem = error.what();
    }
    AddTexturePixels(static_cast<uint64_t>(size.first) * static_cast<uint64_t>(size.second));
  }

  ParallelFor(jobs.size(),
              [&](size_t job, int /*worker*/) { jobs[job].Run(options_.limits.texture_pixels); });

  for (const auto& [source, job] : source_and_job) {
    if (!jobs[job].problem.empty()) Warn("texture left out: " + jobs[job].problem);
    textures[source] = jobs[job].textures[static_cast<size_t>(sources[source].encoding)];
  }
  return textures;
}

}  // namespace rastrum
