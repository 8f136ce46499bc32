rastrum_add_tests(scene_tests SOURCES stats_test.cpp LIBRARIES rastrum::rastrum)
