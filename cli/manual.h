// The option table as plain data, from which the man page and the shell completions are written.
#pragma once

#include <string>
#include <vector>

namespace rastrum::cli {

struct OptionHelp {
  std::vector<std::string> names{};  // with their dashes; none for an operand
  std::string value{};               // such as "FILE" or "on|off"; empty for a flag
  std::string text{};
  std::string group{};
};

struct CommandHelp {
  std::string name{};
  std::string text{};
  std::vector<OptionHelp> options{};
};

struct Help {
  std::string text{};
  std::vector<CommandHelp> commands{};
  std::string examples{};  // the lines that start with two spaces count
};

std::string ManPage(const Help& help);
std::string BashCompletion(const Help& help);
std::string ZshCompletion(const Help& help);
std::string FishCompletion(const Help& help);

}  // namespace rastrum::cli
