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
