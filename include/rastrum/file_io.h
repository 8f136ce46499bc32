// Writing output files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

namespace rastrum {

// Writes under a temporary name and renames, so the file appears whole or not at all. Links are
// followed, and a file that is replaced keeps its permissions. Devices and pipes, /dev/stdout among
// them, are written to in place. Throws an Error that names the file and the cause.
void WriteFileAtomically(const std::filesystem::path& path, std::span<const std::byte> bytes);

}  // namespace rastrum
