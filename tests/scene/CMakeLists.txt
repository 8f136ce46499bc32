rastrum_add_tests(scene_tests
                  SOURCES edges_test.cpp framing_test.cpp render_test.cpp sequence_test.cpp
                          stats_test.cpp
                  LIBRARIES rastrum::rastrum)
