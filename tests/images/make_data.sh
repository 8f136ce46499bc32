#!/bin/sh
# Writes the samples in data/ with ImageMagick, so that the decoders meet files they did not write.
# Each is 21x16 and has four flat quarters, split at x = 8 and y = 8.
set -eu
cd "$(dirname "$0")/data"

# quarters TOP_LEFT TOP_RIGHT BOTTOM_LEFT BOTTOM_RIGHT OPTIONS... FILE
quarters() {
  a=$1 b=$2 c=$3 d=$4
  shift 4
  convert \( -size 8x8 "xc:$a" -size 13x8 "xc:$b" +append \) \
    \( -size 8x8 "xc:$c" -size 13x8 "xc:$d" +append \) -append +repage -strip -depth 8 "$@"
}
color() { quarters '#ff0000' '#00ff00' '#0000ff' '#848484' "$@"; }
alpha() { quarters '#ff0000ff' '#00ff0080' '#0000ffff' '#84848440' "$@"; }
grey() { quarters '#000000' '#555555' '#aaaaaa' '#ffffff' "$@"; }
mono() { quarters black white white black "$@"; }

color PNG24:color_rgb.png
color PNG48:color_rgb16.png
color PNG8:color_palette.png
color -interlace PNG PNG24:color_interlaced.png
alpha PNG32:alpha_rgba.png
alpha PNG64:alpha_rgba16.png
alpha alpha_palette.png
for bits in 2 4 8 16; do
  grey -define png:color-type=0 -define png:bit-depth=$bits grey_$bits.png
done
grey -define png:color-type=4 grey_with_alpha.png
mono -define png:color-type=0 -define png:bit-depth=1 mono.png

color -quality 100 color_baseline.jpg
color -quality 100 -interlace JPEG color_progressive.jpg
color -quality 100 -colorspace CMYK color_cmyk.jpg
grey -quality 100 -type Grayscale grey.jpg

alpha -define webp:lossless=true alpha_lossless.webp
grey -quality 99 grey_lossy.webp

color -orient TopLeft -type TrueColor color_24.tga
color -flip -orient BottomLeft -type TrueColor -compress RLE color_bottom_up_rle.tga
color -orient TopLeft -type Palette color_mapped.tga
color -orient TopLeft -type TrueColor -depth 5 color_16.tga
alpha -orient TopLeft -type TrueColorAlpha -compress RLE alpha_rle.tga
grey -orient TopLeft -type Grayscale grey.tga

color -type TrueColor BMP3:color_24.bmp
color -type TrueColor BMP2:color_os2.bmp
color -type Palette -compress None BMP3:color_4.bmp
color -type Palette -compress RLE BMP3:color_rle.bmp
color -type TrueColor -define bmp:subtype=RGB565 color_565.bmp
alpha -type TrueColorAlpha alpha_32.bmp
mono -type Bilevel BMP3:mono.bmp
