# Only configured: building it would compile the pipeline again. bench/toon is one to build.
add_test(NAME Subproject.ShadersGetTheLibrarysInstructionSets
         COMMAND ${CMAKE_COMMAND} --fresh -S ${CMAKE_CURRENT_SOURCE_DIR}/project
                 -B ${CMAKE_CURRENT_BINARY_DIR}/project -G ${CMAKE_GENERATOR}
                 -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DRASTRUM_SOURCE=${PROJECT_SOURCE_DIR})
