#include "rastrum/isa.h"

#include <array>
#include <string>

#include "rastrum/error.h"

namespace rastrum {

const std::vector<Isa>& SupportedIsas() {
  static const std::vector<Isa> kSupported = [] {
    std::vector<Isa> isas;
    // Highway's library can tell as well, but loading it costs every run of a program 3 ms.
#if defined(__x86_64__)
    __builtin_cpu_init();
    const auto add_if = [&isas](Isa isa, bool runs) {
      if (runs) isas.push_back(isa);
    };
    [[maybe_unused]] const bool avx2 = __builtin_cpu_supports("avx2") &&
                                       __builtin_cpu_supports("bmi2") &&
                                       __builtin_cpu_supports("fma");
    RASTRUM_IF_SSE4(add_if(Isa::kSse4, __builtin_cpu_supports("sse4.2")));
    RASTRUM_IF_AVX2(add_if(Isa::kAvx2, avx2));
    RASTRUM_IF_AVX512(add_if(Isa::kAvx512, avx2 && __builtin_cpu_supports("avx512vl") &&
                                               __builtin_cpu_supports("avx512bw") &&
                                               __builtin_cpu_supports("avx512dq")));
#endif
    RASTRUM_IF_NEON(isas.push_back(Isa::kNeon));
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
