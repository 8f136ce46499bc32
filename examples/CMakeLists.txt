# Each example writes NAME.png to the current folder.
foreach(name triangle textured_model lambda_shader toon)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE rastrum::rastrum)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  if(RASTRUM_TESTS)
    add_test(NAME Examples.${name} COMMAND example_${name})
  endif()
endforeach()

rastrum_simd_sources(example_toon toon_shader.cpp)
