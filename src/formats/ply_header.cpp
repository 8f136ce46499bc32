#include "formats/ply_header.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "formats/ascii.h"
#include "formats/scanner.h"

namespace rastrum::ply {
namespace {

// In the order of the enumerations, each with its names between spaces.
constexpr std::array<std::string_view, 3> kStorageNames = {" ascii ", " binary_little_endian ",
                                                           " binary_big_endian "};
constexpr std::array<std::string_view, 10> kTypeNames = {
    " char int8 ",      " uchar uint8 byte bool ", " short int16 ", " ushort uint16 ",
    " int int32 long ", " uint uint32 ulong ",     " int64 ",       " uint64 ",
    " float float32 ",  " double float64 "};
constexpr std::array<std::string_view, 4> kKindNames = {" vertex vertices ", " face faces polygon ",
                                                        " tristrips ", " edge "};
constexpr std::array<std::string_view, kUnused> kRoleNames = {" x ",
                                                              " y ",
                                                              " z ",
                                                              " nx normal_x ",
                                                              " ny normal_y ",
                                                              " nz normal_z ",
                                                              " red r diffuse_red f_dc_0 ",
                                                              " green g diffuse_green f_dc_1 ",
                                                              " blue b diffuse_blue f_dc_2 ",
                                                              " s u texture_u texture_s ",
                                                              " t v texture_v texture_t ",
                                                              " texnumber ",
                                                              " rgb rgba ",
                                                              " vertex1 ",
                                                              " vertex2 ",
                                                              " vertex_indices vertex_index ",
                                                              " texcoord texcoords "};

template <class Enum>
std::optional<Enum> Find(std::span<const std::string_view> names, std::string_view word) {
  const std::string key = fmt::format(" {} ", ToLower(word));
  for (size_t index = 0; index < names.size(); ++index) {
    if (names[index].find(key) != std::string_view::npos) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

template <class Enum>
Enum Require(Scanner& scanner, std::span<const std::string_view> names, std::string_view what) {
  const std::optional<Enum> found = Find<Enum>(names, scanner.PeekWord());
  if (!found) scanner.FailExpecting(what);
  scanner.Word();
  return *found;
}

Element ReadElement(Scanner& scanner) {
  Element element{.name = std::string(scanner.Word())};
  element.kind = Find<Element::Kind>(kKindNames, element.name).value_or(Element::Kind::kUnused);
  const int64_t count = scanner.Integer();
  if (count < 0) scanner.Fail("a count is negative");
  element.count = count;
  return element;
}

void ReadProperty(Scanner& scanner, Element& element) {
  Property property{.is_list = Matches(scanner.PeekWord(), "list")};
  if (property.is_list) {
    scanner.Word();
    property.length_type = Require<Type>(scanner, kTypeNames, "a type");
  }
  property.type = Require<Type>(scanner, kTypeNames, "a type");
  const std::string_view name = scanner.Word();
  Role role = Find<Role>(kRoleNames, name).value_or(kUnused);
  if (role == kPackedColor && property.type != Type::kUint32) role = kUnused;
  if (role != kUnused && property.is_list == (role >= kIndexList) && !element.Has(role)) {
    property.role = role;
  }
  element.properties.push_back(property);

  if (property.role != kRed) return;
  if (Matches(name, "f_dc_0")) {  // a Gaussian splat's constant spherical harmonic
    element.color_scale = 0.28209479F;
    element.color_offset = 0.5F;
  } else if (property.type == Type::kUint8) {
    element.color_scale = 1.F / 255;
  }
}

// Binary data may itself start with a line feed, so the first line shows what ends a line.
std::string_view BodyAfter(Scanner scanner, std::string_view text) {
  const size_t first_end = text.find_first_of("\r\n");  // there is one, after "ply"
  const bool returns_alone = text.substr(first_end, 2) != "\r\n" && text[first_end] == '\r';
  scanner.SkipLine();
  if (!scanner.Take('\r') || !returns_alone) scanner.Take('\n');
  return scanner.rest();
}

void CheckElements(const Header& header, const Scanner& scanner) {
  size_t room = header.body.size() + 1;
  int vertex_elements = 0;
  for (const Element& element : header.elements) {
    size_t least_bytes = 0;
    for (const Property& property : element.properties) {
      const Type first = property.is_list ? property.length_type : property.type;
      least_bytes += header.storage == Storage::kText ? 2 : SizeOf(first);
    }
    if (least_bytes > 0 && element.count > room / least_bytes) {
      scanner.Fail(
          fmt::format("the file is too short for the {} {} elements that its header declares",
                      element.count, Quoted(element.name)));
    }
    room -= element.count * least_bytes;

    if (element.kind == Element::Kind::kVertex) {
      ++vertex_elements;
      if (!element.Has(kX) || !element.Has(kY)) scanner.Fail("the vertices have no x and y");
    }
    const bool faces =
        element.kind == Element::Kind::kFace || element.kind == Element::Kind::kStrips;
    if (faces && element.count > 0 && !element.Has(kIndexList)) {
      scanner.Fail("the faces have no list named vertex_indices");
    }
  }
  if (vertex_elements != 1) scanner.Fail("the header must declare one 'vertex' element");
}

}  // namespace

bool Element::Has(Role role) const {
  return std::any_of(properties.begin(), properties.end(),
                     [role](const Property& property) { return property.role == role; });
}

Header ReadHeader(const LoadContext& context) {
  constexpr size_t kMostProperties = 4096;
  const std::string_view text = context.Text();
  Scanner scanner(context, text);
  scanner.SeekWord();
  if (!Matches(scanner.PeekWord(), "ply")) scanner.FailExpecting("the keyword 'ply'");

  // Lines of other kinds are comments that lack the keyword.
  Header header;
  bool has_format = false;
  while (true) {
    scanner.SkipLine();
    if (!scanner.SeekWord()) scanner.Fail("the file ends before 'end_header'");
    const std::string keyword = ToLower(scanner.Word());
    if (keyword == "end_header") break;
    if (keyword == "format") {
      header.storage = Require<Storage>(scanner, kStorageNames,
                                        "ascii, binary_little_endian or binary_big_endian");
      has_format = true;
    } else if (keyword == "element") {
      header.elements.push_back(ReadElement(scanner));
    } else if (keyword == "property") {
      if (header.elements.empty()) scanner.Fail("a property comes before any element");
      ReadProperty(scanner, header.elements.back());
      if (header.elements.back().properties.size() > kMostProperties) {
        scanner.Fail(fmt::format("an element has more than {} properties", kMostProperties));
      }
    } else if (keyword == "comment" && Matches(scanner.Word(), "texturefile")) {
      header.texture_files.push_back(scanner.RestOfLine());
    }
  }
  if (!has_format) scanner.Fail("the header has no 'format' line");
  header.body = BodyAfter(scanner, text);
  CheckElements(header, scanner);
  std::erase_if(header.elements, [](const Element& element) { return element.properties.empty(); });
  return header;
}

}  // namespace rastrum::ply
