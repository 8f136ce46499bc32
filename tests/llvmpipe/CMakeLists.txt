if(NOT TARGET rastrum_bench_harness)
  add_subdirectory(${PROJECT_SOURCE_DIR}/bench/harness harness)
endif()
rastrum_add_tests(llvmpipe_tests SOURCES workloads_test.cpp LIBRARIES rastrum_bench_harness)
