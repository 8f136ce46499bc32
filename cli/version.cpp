// rastrum version: what this build can do on this CPU.
#include "rastrum/version.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.h"
#include "rastrum/isa.h"

namespace rastrum::cli {

void RunVersion(const Arguments& arguments) {
  std::vector<std::string_view> isas;
  for (const Isa isa : SupportedIsas()) isas.push_back(IsaName(isa));
  const std::vector<std::string> formats = ModelFormats();

  if (arguments.json) {
    constexpr std::string_view kBetween = R"(", ")";
    fmt::print(R"({{"version": "{}", "isas": ["{}"], "formats": ["{}"]}})"
               "\n",
               Version(), fmt::join(isas, kBetween), fmt::join(formats, kBetween));
  } else {
    fmt::print("rastrum {}\ninstruction sets: {}\nmodel formats: {}\n", Version(),
               fmt::join(isas, " "), fmt::join(formats, " "));
  }
}

}  // namespace rastrum::cli
