# Each example writes NAME.png to the current folder.
foreach(name triangle textured_model lambda_shader toon)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE rastrum::rastrum)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  if(RASTRUM_TESTS)
    add_test(NAME Examples.${name} COMMAND example_${name})
  endif()
endforeach()

add_library(example_toon_shader STATIC)
rastrum_simd_sources(example_toon_shader toon_shader.cpp)
target_include_directories(example_toon_shader PUBLIC .)
target_link_libraries(example_toon_shader PUBLIC rastrum::raster)
target_link_libraries(example_toon PRIVATE example_toon_shader)

add_subdirectory(lessons)
