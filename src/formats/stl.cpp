// STL, binary and text. Facet normals are ignored: they are often zero or wrong, and say nothing
// that the corners do not.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "formats/ascii.h"
#include "formats/binary.h"
#include "formats/raw_mesh.h"
#include "formats/readers.h"
#include "formats/scanner.h"
#include "formats/weld.h"

namespace rastrum {
namespace {

constexpr size_t kCommentBytes = 80;
constexpr size_t kHeaderBytes = 84;
constexpr size_t kFacetBytes = 50;
constexpr size_t kTextChunkBytes = size_t{256} << 10;

Scene BuildScene(LoadContext& context, size_t triangles, const ReadTriangles& read, RawMesh raw) {
  Scene scene{.up = {0, 0, 1}};
  // Welding serves only normals and drawing.
  if (context.options().geometry_only && raw.parts.size() == 1 && raw.colors.values.empty()) {
    MeshData soup;
    ResizeLarge(soup.positions, 3 * triangles);
    ParallelForRanges(triangles, kLoopGrain, [&](size_t begin, size_t end) {
      read(begin, std::span(soup.positions).subspan(3 * begin, 3 * (end - begin)));
    });
    scene.objects.push_back({Mesh(std::move(soup)), raw.to_world, {}, raw.parts[0].name});
    return scene;
  }
  WeldTriangles(triangles, read, raw);
  context.DoneWithFile();
  scene.objects = BuildObjects(context, std::move(raw));
  return scene;
}

// Binary.

// Many binary files start with "solid" too. Their count either fits the size or has a zero byte.
bool IsBinary(std::string_view file) {
  if (file.size() >= kHeaderBytes &&
      file.size() == kHeaderBytes + kFacetBytes * LoadValue<uint32_t>(&file[kCommentBytes])) {
    return true;
  }
  const std::string_view start = file.substr(0, kHeaderBytes + kFacetBytes);
  // Some writers of text pad the name with zeros.
  const std::string_view first_facet = file.substr(0, 512);
  if (file.starts_with("solid") && first_facet.find("outer loop") != std::string_view::npos &&
      first_facet.find("vertex ") != std::string_view::npos) {
    return false;
  }
  const bool utf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") ||
                     start.substr(0, 6).find(std::string_view("s\0o\0l", 5)) != std::string::npos;
  // Zeros that only pad the end of a text do not count.
  const size_t zero = start.find('\0');
  return !utf16 && zero != std::string_view::npos &&
         (zero < kHeaderBytes || file.find_first_not_of('\0', zero) != std::string_view::npos);
}

size_t CountFacets(LoadContext& context, std::string_view file) {
  if (file.size() < kHeaderBytes) context.FailAtOffset(file.size(), "the file ends in its header");
  const size_t declared = LoadValue<uint32_t>(&file[kCommentBytes]);
  const size_t room = (file.size() - kHeaderBytes) / kFacetBytes;
  const size_t end = kHeaderBytes + declared * kFacetBytes;
  if (declared > room) {
    context.FailAtOffset(file.size(), fmt::format("the file is shorter than its triangle count "
                                                  "requires: {} triangles take {} bytes",
                                                  declared, end));
  }
  if (declared == room || IsPadding(file.substr(end))) return declared;
  if ((file.size() - kHeaderBytes) % kFacetBytes == 0) {
    if (declared == 0) return room;  // a writer that could not go back to fill the count in
    context.FailAtOffset(
        kCommentBytes,
        fmt::format("the triangle count is {}, but the file holds {}", declared, room));
  }
  context.Warn(fmt::format("{} bytes after the last triangle are ignored", file.size() - end));
  return declared;
}

// Materialise marks its files with "COLOR=", has red in the low bits and clears the top bit of a
// facet that has its own colour. VisCAM and SolidView have blue there, and set the top bit.
std::vector<glm::vec3> ReadFacetColors(std::string_view file, size_t facets) {
  const auto word = [&](size_t facet) {
    return LoadValue<uint16_t>(&file[kHeaderBytes + facet * kFacetBytes + 48]);
  };
  std::atomic<unsigned> bits_used = 0;
  ParallelForRanges(facets, kLoopGrain, [&](size_t begin, size_t end) {
    unsigned bits = 0;
    for (size_t facet = begin; facet < end; ++facet) bits |= word(facet);
    bits_used |= bits;
  });

  constexpr unsigned kTopBit = 0x8000;
  const size_t mark = file.substr(0, kCommentBytes - 4).find("COLOR=");
  const bool materialise = mark != std::string_view::npos;
  if (!materialise && bits_used < kTopBit) return {};
  glm::vec3 plain = kNoColor;
  if (materialise) {
    const auto color = LoadValue<Rgba8>(&file[mark + 6]);
    if (color.a > ' ') plain = glm::vec3(color.r, color.g, color.b) / 255.F;
  }
  if (bits_used == 0 && plain == kNoColor) return {};
  return Tabulate(facets, [&, all_zero = bits_used == 0](size_t facet) {
    const unsigned bits = word(facet);
    if (all_zero || (bits >= kTopBit) == materialise) return plain;
    const glm::vec3 color = glm::vec3(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.F;
    return materialise ? color : glm::vec3(color.b, color.g, color.r);
  });
}

Scene ReadBinary(LoadContext& context, std::string_view file) {
  const size_t facets = CountFacets(context, file);
  CheckMeshSize(context, 0, facets);
  const auto offset_of = [](size_t facet, size_t corner) {
    return kHeaderBytes + facet * kFacetBytes + 12 * (corner + 1);
  };
  const auto position_at = [file](size_t offset) {
    const char* place = &file[offset];
    return glm::dvec3(LoadValue<float>(place), LoadValue<float>(place + 4),
                      LoadValue<float>(place + 8));
  };
  const LocalFrame frame(3 * facets,
                         [&](size_t i) { return position_at(offset_of(i / 3, i % 3)); });
  const auto read = [&](size_t first, std::span<glm::vec3> corners) {
    if (std::endian::native == std::endian::little && frame.IsWorld()) {
      for (size_t facet = 0; 3 * facet < corners.size(); ++facet) {
        std::memcpy(&corners[3 * facet], &file[offset_of(first + facet, 0)], 3 * sizeof(glm::vec3));
      }
      if (AllFinite(corners)) return;
    }
    for (size_t facet = 0; 3 * facet < corners.size(); ++facet) {
      for (size_t corner = 0; corner < 3; ++corner) {
        const size_t offset = offset_of(first + facet, corner);
        const glm::vec3 position = frame.ToLocal(position_at(offset));
        if (!IsFinite(position)) context.FailAtOffset(offset, "a vertex is not a finite position");
        corners[3 * facet + corner] = position;
      }
    }
  };
  return BuildScene(
      context, facets, read,
      {.to_world = frame.ToWorld(), .colors = {Binding::kTriangle, ReadFacetColors(file, facets)}});
}

// Text.

struct TextChunk {
  struct Solid {
    std::string_view name;
    size_t first_corner;
  };

  std::string_view text{};
  std::vector<glm::vec3> corners{};
  std::vector<Solid> solids{};
  bool has_words = false;
  bool ends_solid = false;
};

// Cuts after the word "endfacet".
std::vector<TextChunk> CutIntoChunks(const LoadContext& context, std::string_view text) {
  std::vector<TextChunk> chunks;
  while (!text.empty()) {
    Scanner scanner(context, text.substr(std::min(kTextChunkBytes, text.size())));
    scanner.SkipLine();
    while (scanner.SeekWord() && !Matches(scanner.Word(), "endfacet")) scanner.SkipLine();
    chunks.push_back({.text = text.substr(0, text.size() - scanner.rest().size())});
    text = scanner.rest();
  }
  return chunks;
}

// The rest of the line, unless the whole file is on it.
std::string_view ReadName(Scanner& scanner) {
  scanner.AtLineEnd();
  const char* start = scanner.position();
  for (Scanner ahead = scanner; !ahead.AtLineEnd(); scanner = ahead) {
    if (Matches(ahead.Word(), "facet") && Matches(ahead.PeekWord(), "normal")) break;
  }
  return Trimmed({start, static_cast<size_t>(scanner.position() - start)});
}

// From the vertices that follow evenly spaced places in the text.
LocalFrame ChooseFrame(const LoadContext& context, std::string_view text) {
  constexpr size_t kPlaces = 250;
  constexpr size_t kReach = 1024;
  std::vector<glm::dvec3> samples;
  for (size_t place = 0; place < text.size(); place += 1 + text.size() / kPlaces) {
    Scanner scanner(context, text.substr(place, kReach));
    while (scanner.SeekWord() && !Matches(scanner.Word(), "vertex")) {
    }
    glm::dvec3 sample(0);
    int axis = 0;
    while (axis < 3 && scanner.SeekWord() && scanner.TryNumber(sample[axis])) ++axis;
    if (axis == 3 && !scanner.rest().empty()) samples.push_back(sample);
  }
  return {samples.size(), [&](size_t index) { return samples[index]; }};
}

[[gnu::always_inline]] inline void ReadVertex(Scanner& scanner, const LocalFrame& frame,
                                              std::vector<glm::vec3>& corners) {
  const auto number = [&scanner]() __attribute__((always_inline)) {
    if (double plain = 0; scanner.TakePlainNumber(plain)) return plain;
    scanner.SeekWord();
    return scanner.Number();
  };
  const double x = number();
  const double y = number();
  const double z = number();
  const glm::vec3 local = frame.ToLocal({x, y, z});
  if (local.x * 0 + local.y * 0 + local.z * 0 != 0) {
    scanner.Fail(IsFinite({x, y, z}) ? "a vertex is too far from all the others"
                                     : "a vertex is not a finite position");
  }
  corners.emplace_back() = local;
}

// From after the word "facet". A loop of more than three vertices becomes a fan.
void ReadFacet(Scanner& scanner, const LocalFrame& frame, std::vector<glm::vec3>& corners) {
  const size_t first = corners.size();

  // Nearly every facet is laid out the usual way, and is read without looking at each word.
  Scanner usual = scanner;
  usual.SkipLine();
  if (usual.TakeWords("outer loop")) {
    while (corners.size() < first + 3 && usual.TakeWords("vertex")) {
      ReadVertex(usual, frame, corners);
    }
    scanner = usual;
    if (corners.size() == first + 3 && scanner.TakeWords("endloop") &&
        scanner.TakeWords("endfacet"))
      return;
  }

  while (true) {
    if (!scanner.SeekWord()) scanner.Fail("the file ends inside a facet");
    const Scanner before = scanner;
    const std::string_view word = scanner.Word();
    if (Matches(word, "vertex")) {
      if (corners.size() >= first + 3)
        corners.insert(corners.end(), {corners[first], corners.back()});
      ReadVertex(scanner, frame, corners);
    } else if (Matches(word, "endfacet") ||
               (Matches(word, "end") && Matches(scanner.Word(), "facet"))) {
      break;
    } else if (corners.size() == first ? Matches(word, "facet")
                                       : !Matches(word, "endloop") && !Matches(word, "end")) {
      before.FailExpecting("'vertex' or 'endfacet'");
    }
  }
  if (corners.size() < first + 3) scanner.Fail("a facet has fewer than three vertices");
}

void ReadChunk(const LoadContext& context, const LocalFrame& frame, TextChunk& chunk) {
  constexpr size_t kUsualBytesPerCorner = 48;
  std::vector<glm::vec3> corners;
  corners.reserve(chunk.text.size() / kUsualBytesPerCorner);
  bool has_words = false;
  bool ends_solid = false;
  for (Scanner scanner(context, chunk.text); scanner.SeekWord();) {
    const Scanner before = scanner;
    const std::string_view word = scanner.TakeWords("facet") ? "facet" : scanner.Word();
    has_words = true;
    const bool after_solid = std::exchange(ends_solid, false);
    if (Matches(word, "facet")) {
      ReadFacet(scanner, frame, corners);
    } else if (Matches(word.substr(0, 5), "solid")) {
      chunk.solids.push_back({ReadName(scanner), corners.size()});
    } else if (Matches(word.substr(0, 8), "endsolid") || Matches(word, "end") ||
               (after_solid && !Matches(word, "vertex"))) {  // or a signature after it
      ends_solid = true;
      ReadName(scanner);
    } else if (Matches(word, "color")) {
      ReadName(scanner);
    } else {
      before.FailExpecting("'solid', 'facet' or 'endsolid'");
    }
  }
  chunk.corners = std::move(corners);
  chunk.has_words = has_words;
  chunk.ends_solid = ends_solid;
}

// Whether every edge is used an even number of times.
bool IsClosed(const std::vector<TextChunk>& chunks) {
  uint64_t unpaired = 0;
  for (const TextChunk& chunk : chunks) {
    const std::vector<glm::vec3>& corners = chunk.corners;
    for (size_t corner = 0; corner < corners.size(); ++corner) {
      const size_t next = corner % 3 == 2 ? corner - 2 : corner + 1;
      unpaired ^= (HashPosition(corners[corner]) | 1) * (HashPosition(corners[next]) | 1);
    }
  }
  return unpaired == 0;
}

Scene ReadText(LoadContext& context, std::string_view text) {
  const LocalFrame frame = ChooseFrame(context, text);
  std::vector<TextChunk> chunks = CutIntoChunks(context, text);
  ParallelFor(chunks.size(),
              [&](size_t chunk, int /*worker*/) { ReadChunk(context, frame, chunks[chunk]); });

  RawMesh raw{.to_world = frame.ToWorld()};
  std::vector<size_t> starts = {0};
  bool ended = false;
  for (const TextChunk& chunk : chunks) {
    for (const TextChunk::Solid& solid : chunk.solids) {
      if (const size_t first = starts.back() + solid.first_corner;
          first > raw.runs.back().corners) {
        raw.runs.push_back({.part = raw.parts.size(), .corners = first});
        raw.parts.emplace_back();
      }
      raw.parts.back().name = solid.name;
    }
    starts.push_back(starts.back() + chunk.corners.size());
    if (chunk.has_words) ended = chunk.ends_solid;
  }
  CheckMeshSize(context, 0, starts.back() / 3);
  context.DoneWithFile();

  // Some writers leave the last line out. Only a closed surface shows that nothing else is missing.
  if (!ended && !IsClosed(chunks)) {
    context.FailAtLine(LineAt(text, text.size()),
                       "the file ends without 'endsolid', so it seems cut");
  }
  const auto read = [&](size_t first, std::span<glm::vec3> some) {
    size_t chunk = std::ranges::upper_bound(starts, 3 * first) - starts.begin() - 1;
    for (size_t skip = 3 * first - starts[chunk]; !some.empty(); ++chunk, skip = 0) {
      const size_t count = std::min(some.size(), chunks[chunk].corners.size() - skip);
      std::copy_n(chunks[chunk].corners.data() + skip, count, some.begin());
      some = some.subspan(count);
    }
  };
  return BuildScene(context, starts.back() / 3, read, std::move(raw));
}

}  // namespace

Scene ReadStl(LoadContext& context) {
  const std::string_view file = AsText(context.bytes());
  return IsBinary(file) ? ReadBinary(context, file) : ReadText(context, context.Text());
}

}  // namespace rastrum
