#include "main.h"

int main(int argc, char** argv) { return rastrum::cli::Main(argc, argv); }
