#pragma once

#include <string_view>
#include <vector>

namespace rastrum {

// The instruction sets that the pipeline is compiled for. All give the same bytes.
enum class Isa { kSse4, kAvx2, kAvx512, kNeon };

// Those that this build has and this CPU can run, the fastest last. Throws if there is none.
const std::vector<Isa>& SupportedIsas();

// "sse4", "avx2", "avx512" or "neon".
std::string_view IsaName(Isa isa);
// Throws unless `name` is that of a supported instruction set.
Isa IsaFromName(std::string_view name);

}  // namespace rastrum

// The build defines RASTRUM_HAS_<ISA> for each instruction set that it compiles.
#ifdef RASTRUM_HAS_SSE4
#define RASTRUM_IF_SSE4(...) __VA_ARGS__
#else
#define RASTRUM_IF_SSE4(...)
#endif
#ifdef RASTRUM_HAS_AVX2
#define RASTRUM_IF_AVX2(...) __VA_ARGS__
#else
#define RASTRUM_IF_AVX2(...)
#endif
#ifdef RASTRUM_HAS_AVX512
#define RASTRUM_IF_AVX512(...) __VA_ARGS__
#else
#define RASTRUM_IF_AVX512(...)
#endif
#ifdef RASTRUM_HAS_NEON
#define RASTRUM_IF_NEON(...) __VA_ARGS__
#else
#define RASTRUM_IF_NEON(...)
#endif

// Repeats a declaration in the namespace of each instruction set. Use it in namespace rastrum.
// clang-format off
#define RASTRUM_DECLARE_PER_ISA(...) \
  namespace sse4 { __VA_ARGS__; }    \
  namespace avx2 { __VA_ARGS__; }    \
  namespace avx512 { __VA_ARGS__; }  \
  namespace neon { __VA_ARGS__; }

// The address of a function declared that way, for one of SupportedIsas().
#define RASTRUM_FOR_ISA(isa, function)                                                  \
  (RASTRUM_IF_SSE4((isa) == ::rastrum::Isa::kSse4 ? &::rastrum::sse4::function :)       \
   RASTRUM_IF_AVX2((isa) == ::rastrum::Isa::kAvx2 ? &::rastrum::avx2::function :)       \
   RASTRUM_IF_AVX512((isa) == ::rastrum::Isa::kAvx512 ? &::rastrum::avx512::function :) \
   RASTRUM_IF_NEON((isa) == ::rastrum::Isa::kNeon ? &::rastrum::neon::function :)       \
   nullptr)
// clang-format on
