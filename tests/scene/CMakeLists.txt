rastrum_add_tests(scene_tests SOURCES framing_test.cpp render_test.cpp stats_test.cpp
                  LIBRARIES rastrum::rastrum)
