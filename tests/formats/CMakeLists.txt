find_package(fmt CONFIG REQUIRED)

rastrum_add_tests(formats_tests
  SOURCES corpus_test.cpp geometry_test.cpp readers_test.cpp side_files_test.cpp
  LIBRARIES rastrum::rastrum fmt::fmt)
target_compile_definitions(formats_tests PRIVATE RASTRUM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
