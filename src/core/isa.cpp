#include "rastrum/isa.h"

#include <hwy/targets.h>

#include <array>
#include <string>

#include "rastrum/error.h"

namespace rastrum {

const std::vector<Isa>& SupportedIsas() {
  static const std::vector<Isa> kSupported = [] {
    std::vector<Isa> isas;
    const auto add_if = [&isas, cpu = hwy::SupportedTargets()](Isa isa, int64_t target) {
      if ((cpu & target) != 0) isas.push_back(isa);
    };
    RASTRUM_IF_SSE4(add_if(Isa::kSse4, HWY_SSE4));
    RASTRUM_IF_AVX2(add_if(Isa::kAvx2, HWY_AVX2));
    RASTRUM_IF_AVX512(add_if(Isa::kAvx512, HWY_AVX3));
    RASTRUM_IF_NEON(add_if(Isa::kNeon, HWY_NEON));
    return isas;
  }();
  if (kSupported.empty()) throw Error("this CPU has none of the instruction sets of this build");
  return kSupported;
}

std::string_view IsaName(Isa isa) {
  constexpr std::array<std::string_view, 4> kNames = {"sse4", "avx2", "avx512", "neon"};
  return kNames.at(static_cast<size_t>(isa));
}

Isa IsaFromName(std::string_view name) {
  std::string choices;
  for (const Isa isa : SupportedIsas()) {
    if (IsaName(isa) == name) return isa;
    choices += (choices.empty() ? "" : ", ") + std::string(IsaName(isa));
  }
  throw Error("instruction set '" + std::string(name) + "' is not available; this CPU runs " +
              choices);
}

}  // namespace rastrum
