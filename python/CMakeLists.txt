find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# nanobind's own sources are compiled here, and their warnings are not ours.
get_directory_property(project_options COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
nanobind_add_module(rastrum_python NB_SUPPRESS_WARNINGS
                    src/explain.cpp src/module.cpp src/render.cpp src/scene.cpp)
target_compile_options(rastrum_python PRIVATE ${project_options})
target_link_libraries(rastrum_python PRIVATE rastrum_commands)
set_target_properties(rastrum_python PROPERTIES
                      OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/rastrum)

if(SKBUILD)
  install(TARGETS rastrum_python LIBRARY DESTINATION rastrum)
  install(FILES _rastrum_command.py DESTINATION .)
  return()
endif()

# With links to the Python sources beside the module, this folder can go on PYTHONPATH.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/rastrum)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     *.py rastrum/*.py rastrum/datasets)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source}
       SYMBOLIC)
endforeach()
