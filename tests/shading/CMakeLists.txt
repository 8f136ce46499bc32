rastrum_add_tests(shading_tests SOURCES lighting_test.cpp LIBRARIES rastrum::rastrum)
