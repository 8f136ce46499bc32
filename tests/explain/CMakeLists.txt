rastrum_add_tests(explain_tests SOURCES explain_test.cpp LIBRARIES rastrum::rastrum)

# These drive real programs, and exit with 77 if one is not installed.
find_package(Python3 COMPONENTS Interpreter QUIET)
if(NOT Python3_FOUND OR NOT TARGET rastrum_cli)
  return()
endif()
set(scripts command report)
if(TARGET rastrum_viewer)
  list(APPEND scripts viewer)
endif()
foreach(script IN LISTS scripts)
  add_test(NAME Explain.${script}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/check_${script}.py)
  set_tests_properties(Explain.${script} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
                       ENVIRONMENT "RASTRUM_COMMAND=$<TARGET_FILE:rastrum_cli>")
endforeach()
