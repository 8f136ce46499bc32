find_package(nlohmann_json CONFIG REQUIRED)
# It is all headers, so programs that link Rastrum do not need it.
get_target_property(json_headers nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(rastrum_rastrum SYSTEM PRIVATE ${json_headers})
target_sources(rastrum_rastrum PRIVATE json.cpp text.cpp)
# Optimising the JSON library takes far longer than it can ever save.
set_source_files_properties(json.cpp TARGET_DIRECTORY rastrum_rastrum PROPERTIES COMPILE_OPTIONS -O0)

target_sources(rastrum_rastrum PRIVATE report.cpp)
file(READ report.html page)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.html)
file(CONFIGURE OUTPUT report_page.h @ONLY CONTENT
     "#pragma once\ninline constexpr const char* kReportPage = R\"page(@page@)page\";\n")
set_source_files_properties(report.cpp TARGET_DIRECTORY rastrum_rastrum PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
