add_test(NAME Python.Package COMMAND ${Python_EXECUTABLE} -B -m pytest -p no:cacheprovider --quiet
                                     ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Python.Package PROPERTIES
                     TIMEOUT 600 ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
