// What the command prints.
#pragma once

#include <string>
#include <string_view>

namespace rastrum::cli {

// Each writes one line to standard error, whatever `message` holds.
void PrintError(std::string_view message);
void PrintWarning(std::string_view message);

// The shortest text that reads back as `value`; null if JSON has no such number.
std::string JsonNumber(double value);

}  // namespace rastrum::cli
