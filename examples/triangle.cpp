// The red, green and blue triangle.
#include "rastrum/canvas.h"
#include "rastrum/image_io.h"

int main() {
  using rastrum::kRed, rastrum::kGreen, rastrum::kBlue;
  rastrum::Canvas canvas(640, 480, rastrum::kBlack);
  canvas.DrawPrimitive({{320, 40}, kRed}, {{40, 440}, kGreen}, {{600, 440}, kBlue});
  rastrum::SaveImage(canvas.Pixels(), "triangle.png");
}
