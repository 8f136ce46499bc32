# One libFuzzer program for each parser. See README.md.
function(rastrum_add_fuzzer format source)
  add_executable(fuzz_${format} ${source})
  target_compile_definitions(fuzz_${format} PRIVATE RASTRUM_FUZZ_FORMAT="${format}")
  target_include_directories(fuzz_${format} PRIVATE
                             ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${format} PRIVATE rastrum::rastrum)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
endfunction()

foreach(format 3mf mtl obj off ply stl)
  rastrum_add_fuzzer(${format} model_fuzzer.cpp)
endforeach()
rastrum_add_fuzzer(gltf gltf_fuzzer.cpp)
rastrum_add_fuzzer(hdr hdr_fuzzer.cpp)
rastrum_add_fuzzer(image image_fuzzer.cpp)
