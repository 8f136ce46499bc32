add_library(app STATIC)
target_link_libraries(app PRIVATE rastrum::raster)
