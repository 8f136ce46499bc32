target_sources(rastrum_rastrum PRIVATE
  bmp.cpp image_io.cpp jpeg.cpp png_fast_read.cpp png_read.cpp png_write.cpp tga.cpp)
rastrum_link_codecs(rastrum_rastrum libpng libjpeg libdeflate zlib)

rastrum_optional(WEBP "WebP images" PKG_CONFIG libwebp)
if(have_WEBP)
  target_sources(rastrum_rastrum PRIVATE webp.cpp)
  rastrum_link_codecs(rastrum_rastrum libwebp)
else()
  target_sources(rastrum_rastrum PRIVATE webp_missing.cpp)
endif()

# Animations.
target_sources(rastrum_rastrum PRIVATE palette.cpp webp_animation.cpp)
rastrum_optional(GIF "GIF output" PKG_CONFIG libgif)
if(have_GIF)
  target_sources(rastrum_rastrum PRIVATE gif.cpp)
  rastrum_link_codecs(rastrum_rastrum libgif)
else()
  target_sources(rastrum_rastrum PRIVATE gif_missing.cpp)
endif()

target_sources(rastrum_rastrum PRIVATE exr_read.cpp exr_write.cpp radiance.cpp)
# OpenEXR is not linked. exr_read.cpp needs only its C header, and the name to load it by.
option(RASTRUM_OPENEXR "Read EXR files if OpenEXR is found" ON)
if(RASTRUM_OPENEXR)
  find_package(OpenEXR 3 CONFIG QUIET GLOBAL)
endif()
if(RASTRUM_OPENEXR AND OpenEXR_FOUND)
  target_include_directories(rastrum_rastrum SYSTEM PRIVATE
    $<TARGET_PROPERTY:OpenEXR::OpenEXR,INTERFACE_INCLUDE_DIRECTORIES>)
  set_source_files_properties(exr_read.cpp TARGET_DIRECTORY rastrum_rastrum PROPERTIES
    COMPILE_DEFINITIONS RASTRUM_OPENEXR_LIBRARY="$<TARGET_SONAME_FILE_NAME:OpenEXR::OpenEXR>")
  target_link_libraries(rastrum_rastrum PRIVATE ${CMAKE_DL_LIBS})
endif()
