target_sources(rastrum_rastrum PRIVATE
  bmp.cpp image_io.cpp jpeg.cpp png_fast_read.cpp png_read.cpp png_write.cpp tga.cpp webp.cpp)
rastrum_link_codecs(rastrum_rastrum libpng libjpeg libwebp libdeflate zlib)

# Animations.
target_sources(rastrum_rastrum PRIVATE gif.cpp palette.cpp webp_animation.cpp)
rastrum_link_codecs(rastrum_rastrum libgif)
