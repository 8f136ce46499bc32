// same_picture DRAWN COMMITTED: compares pixels, since a PNG's bytes vary with the compressor.
#include <cstdio>

#include "rastrum/image_io.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  if (rastrum::LoadImage(argv[1]) == rastrum::LoadImage(argv[2])) return 0;
  std::printf("%s differs from %s. If the new one is right, copy it there.\n", argv[1], argv[2]);
  return 1;
}
