#include "input.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "console.h"
#include "rastrum/error.h"
#include "rastrum/memory.h"

namespace rastrum::cli {
namespace {

BulkVector<std::byte> ReadStandardInput() {
  constexpr size_t kChunk = 1 << 20;
  BulkVector<std::byte> bytes;
  while (std::feof(stdin) == 0) {
    const size_t size = bytes.size();
    bytes.resize(size + kChunk);
    bytes.resize(size + std::fread(bytes.data() + size, 1, kChunk, stdin));
    if (std::ferror(stdin) != 0) {
      throw Error("cannot read standard input: " + std::generic_category().message(errno));
    }
  }
  return bytes;
}

}  // namespace

std::string ModelName(const Arguments& arguments) {
  return arguments.model == "-" ? "<stdin>" : arguments.model;
}

std::vector<std::filesystem::path> NamedInputs(const Arguments& arguments) {
  std::vector<std::filesystem::path> files{arguments.model == "-" ? "/dev/stdin" : arguments.model};
  if (arguments.panorama) files.emplace_back(*arguments.panorama);
  if (arguments.golden.reference) files.emplace_back(*arguments.golden.reference);
  return files;
}

Scene LoadInput(const Arguments& arguments) {
  std::vector<std::filesystem::path> ignored;
  return LoadInput(arguments, ignored);
}

Scene LoadInput(const Arguments& arguments, std::vector<std::filesystem::path>& inputs) {
  LoadOptions options = arguments.load;
  options.on_warning = PrintWarning;
  options.on_side_file = [&inputs](const std::filesystem::path& file) { inputs.push_back(file); };
  if (arguments.model != "-") return LoadModel(arguments.model, options);
  return LoadModelFromMemory(ReadStandardInput(), options, ModelName(arguments));
}

}  // namespace rastrum::cli
