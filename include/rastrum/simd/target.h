// Selects the instruction set for one compilation of a vectorised source file. The CMake function
// rastrum_simd_sources() compiles such a file once for each.
//
// Code between RASTRUM_SIMD_BEGIN and RASTRUM_SIMD_END goes into that instruction set's namespace,
// such as rastrum::avx2, and may use its instructions. Put every #include before it.
#pragma once

// Highway's assertions would need its library, which takes 3 ms to load.
#ifndef HWY_IS_DEBUG_BUILD
#define HWY_IS_DEBUG_BUILD 0
#endif
#include <hwy/detect_targets.h>

#undef HWY_TARGET
#if defined(RASTRUM_COMPILE_AVX512)
#define HWY_TARGET HWY_AVX3
#define RASTRUM_ISA avx512
#elif defined(RASTRUM_COMPILE_AVX2)
#define HWY_TARGET HWY_AVX2
#define RASTRUM_ISA avx2
#elif defined(RASTRUM_COMPILE_SSE4)
#define HWY_TARGET HWY_SSE4
#define RASTRUM_ISA sse4
#elif defined(RASTRUM_COMPILE_NEON)
// Every 64-bit Arm CPU has NEON. Highway would otherwise ask for the AES instructions too.
#undef HWY_HAVE_RUNTIME_DISPATCH
#define HWY_HAVE_RUNTIME_DISPATCH 0
#ifdef HWY_NEON_WITHOUT_AES
#define HWY_TARGET HWY_NEON_WITHOUT_AES
#else
#define HWY_TARGET HWY_NEON
#endif
#define RASTRUM_ISA neon
#else
#error "Add this file to its target with rastrum_simd_sources()"
#endif

#include <hwy/highway.h>

// clang-format off
// The pragmas come last, since g++ 15 drops what follows one in the same macro.
#define RASTRUM_SIMD_BEGIN namespace rastrum::RASTRUM_ISA { HWY_BEFORE_NAMESPACE();
#define RASTRUM_SIMD_END } HWY_AFTER_NAMESPACE();

// For small functions that take or return wide values, which would otherwise pass through memory.
#define RASTRUM_INLINE HWY_INLINE

// Runs a statement for each native register, numbered p, of a 16-lane value. A loop would do, but
// takes the compiler much longer to see through.
#define RASTRUM_PART(index, ...) { constexpr int p = index; __VA_ARGS__; }
#if defined(RASTRUM_COMPILE_AVX512)
#define RASTRUM_EACH_PART(...) RASTRUM_PART(0, __VA_ARGS__)
#elif defined(RASTRUM_COMPILE_AVX2)
#define RASTRUM_EACH_PART(...) RASTRUM_PART(0, __VA_ARGS__) RASTRUM_PART(1, __VA_ARGS__)
#else
#define RASTRUM_EACH_PART(...) RASTRUM_PART(0, __VA_ARGS__) RASTRUM_PART(1, __VA_ARGS__) \
                               RASTRUM_PART(2, __VA_ARGS__) RASTRUM_PART(3, __VA_ARGS__)
#endif
// clang-format on
