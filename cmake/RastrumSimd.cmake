# rastrum_simd_sources(<target> <source>...)
#
# Compiles the sources, as one unit, once for every instruction set. Use it for files that
# include <rastrum/simd/...>, such as vectorised shaders. Only the code between RASTRUM_SIMD_BEGIN
# and RASTRUM_SIMD_END gets the wider instructions, so shared inline functions stay safe to run.
function(rastrum_simd_sources target first_source)
  set(includes "")
  foreach(source IN LISTS first_source ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    string(APPEND includes "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  string(MAKE_C_IDENTIFIER "${first_source}" name)
  get_property(isas GLOBAL PROPERTY RASTRUM_ISAS)
  foreach(isa IN LISTS isas)
    string(TOUPPER ${isa} isa_upper)
    set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}_simd/${name}.${isa}.cpp")
    file(CONFIGURE OUTPUT "${wrapper}" @ONLY CONTENT
         "#define RASTRUM_COMPILE_${isa_upper}\n${includes}")
    target_sources(${target} PRIVATE "${wrapper}")
    set_source_files_properties("${wrapper}" TARGET_DIRECTORY ${target} PROPERTIES
                                COMPILE_OPTIONS "-ffp-contract=off;-Wno-psabi")
    if(RASTRUM_FUZZ)
      # No fuzzer draws, and with sanitizers these units take minutes.
      set_property(SOURCE "${wrapper}" TARGET_DIRECTORY ${target} APPEND PROPERTY
                   COMPILE_OPTIONS -O0 -fno-sanitize=all)
    endif()
  endforeach()
endfunction()
