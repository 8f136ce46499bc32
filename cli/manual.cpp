// rastrum manual: the man page and the shell completions.
#include "manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "commands.h"
#include "rastrum/version.h"
#include "values.h"

namespace rastrum::cli {
namespace {

std::string Escape(std::string_view text, const std::map<char, std::string_view>& escapes) {
  std::string escaped;
  for (const char letter : text) {
    const auto escape = escapes.find(letter);
    escaped += escape == escapes.end() ? std::string_view(&letter, 1) : escape->second;
  }
  return escaped;
}

std::string Roff(std::string_view text) {
  return (text.starts_with('.') ? R"(\&)" : "") +
         Escape(text, {{'\\', R"(\e)"}, {'-', R"(\-)"}, {'\'', R"(\(aq)"}});
}

// The words that a value such as "N|all" allows as they stand, with spaces between.
std::string Choices(const OptionHelp& option) {
  std::vector<std::string> words;
  std::istringstream value(option.value);
  for (std::string word; std::getline(value, word, '|');) {
    if (word == LowerCase(word)) words.push_back(word);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

// How a shell completes each kind of value.
struct Completers {
  std::string files;
  std::string folders;
  std::string choices;  // a format with a place for the words
  std::string anything;

  std::string For(const OptionHelp& option) const {
    if (const std::string words = Choices(option); !words.empty()) {
      return fmt::format(fmt::runtime(choices), words);
    }
    if (option.names.empty() || option.value.find("FILE") != std::string::npos) return files;
    return option.value == "FOLDER" ? folders : anything;
  }
};

std::string ManSection(const CommandHelp& command) {
  std::string page = fmt::format(".SH RASTRUM {}\n{}.\n", command.name, Roff(command.text));
  std::transform(page.begin(), std::find(page.begin(), page.end(), '\n'), page.begin(), toupper);
  std::vector<std::string> groups{""};
  for (const OptionHelp& option : command.options) {
    if (std::ranges::count(groups, option.group) == 0) groups.push_back(option.group);
  }
  for (const std::string& group : groups) {
    if (!group.empty()) page += fmt::format(".SS {}\n", Roff(group));
    for (const OptionHelp& option : command.options) {
      if (option.group != group) continue;
      const std::string names = fmt::format("{}", fmt::join(option.names, ", "));
      page += fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n", Roff(names),
                          names.empty() ? "" : " ", Roff(option.value), Roff(option.text));
    }
  }
  return page;
}

}  // namespace

std::string ManPage(const Help& help) {
  std::string page = fmt::format(R"(.TH RASTRUM 1 "" "rastrum {}" "User Commands"
.SH NAME
rastrum \- draw 3D models on the CPU
.SH SYNOPSIS
.nf
)",
                                 Version());
  for (const CommandHelp& command : help.commands) {
    page += fmt::format(R"(\fBrastrum {}\fR [\fIOPTIONS\fR])", command.name);
    for (const OptionHelp& option : command.options) {
      if (option.names.empty()) page += fmt::format(R"( \fI{}\fR)", Roff(option.value));
    }
    page += '\n';
  }
  page += fmt::format(".fi\n.SH DESCRIPTION\n{}\n", Roff(help.text));
  for (const CommandHelp& command : help.commands) page += ManSection(command);
  page += R"(.SH EXIT STATUS
0 on success, 1 if a file could not be read, drawn or written, and 2 if the command line is wrong.
When pictures are compared, 0 if they are the same, 1 if they differ, and 2 for any error.
.SH EXAMPLES
.nf
)";
  std::istringstream examples(help.examples);
  for (std::string line; std::getline(examples, line);) {
    if (line.starts_with("  ")) page += Roff(line.substr(2)) + '\n';
  }
  return page + ".fi\n";
}

std::string BashCompletion(const Help& help) {
  const Completers complete{"kind=(-f)", "kind=(-d)", "kind=(-W '{}')", "return"};
  std::string commands;
  std::string values;
  std::string options;
  std::string operands;
  for (const CommandHelp& command : help.commands) {
    commands += command.name + ' ';
    std::string names;
    for (const OptionHelp& option : command.options) {
      if (option.names.empty()) {
        operands += fmt::format("    {},*,*) {} ;;\n", command.name, complete.For(option));
      }
      for (const std::string& name : option.names) {
        names += name + ' ';
        if (option.value.empty()) continue;
        values += fmt::format("    {},{},*) {} ;;\n", command.name, name, complete.For(option));
      }
    }
    options += fmt::format("    {},*,-*) kind=(-W '{}--help') ;;\n", command.name, names);
  }
  return fmt::format(R"sh(_rastrum() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} command= kind
  ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
  [[ $before == = ]] && before=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $word == = ]] && word=
  COMPREPLY=()
  case $command,$before,$word in
    ,*) kind=(-W '{}--help --version') ;;
{}{}{}    *) return ;;
  esac
  mapfile -t COMPREPLY < <(compgen "${{kind[@]}}" -- "$word")
}}
complete -o filenames -F _rastrum rastrum
)sh",
                     commands, values, options, operands);
}

std::string ZshCompletion(const Help& help) {
  const Completers complete{"_files", "_files -/", "({})", " "};
  const auto quote = [](std::string_view text) {
    return Escape(text, {{'\'', R"('\'')"}, {'[', R"(\[)"}, {']', R"(\])"}, {':', R"(\:)"}});
  };
  std::string commands;
  std::string cases;
  for (const CommandHelp& command : help.commands) {
    commands += fmt::format("\n    '{}:{}'", command.name, quote(command.text));
    cases += fmt::format("  {}) _arguments --help", command.name);
    for (const OptionHelp& option : command.options) {
      const std::string value =
          option.value.empty() ? ""
                               : fmt::format(":{}:{}", quote(option.value), complete.For(option));
      if (option.names.empty()) cases += fmt::format(" \\\n    '*{}'", value);
      for (const std::string& name : option.names) {
        const bool takes_equals = !value.empty() && name.starts_with("--");
        cases += fmt::format(" \\\n    '{}{}[{}]{}'", name, takes_equals ? "=" : "",
                             quote(option.text), value);
      }
    }
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef rastrum
if ((CURRENT == 2)); then
  local -a subcommands=({})
  _describe subcommand subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     commands, cases);
}

std::string FishCompletion(const Help& help) {
  const Completers complete{"-rF", "-xa '(__fish_complete_directories)'", "-xa '{}'", "-x"};
  const auto quote = [](std::string_view text) {
    return Escape(text, {{'\'', R"(\')"}, {'\\', R"(\\)"}});
  };
  std::string script;
  for (const CommandHelp& command : help.commands) {
    script += fmt::format("complete -c rastrum -f -n __fish_use_subcommand -a {} -d '{}'\n",
                          command.name, quote(command.text));
    for (const OptionHelp& option : command.options) {
      script +=
          fmt::format("complete -c rastrum -n '__fish_seen_subcommand_from {}'", command.name);
      for (const std::string& name : option.names) {
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      if (!option.value.empty()) script += ' ' + complete.For(option);
      script += fmt::format(" -d '{}'\n", quote(option.text));
    }
  }
  return script;
}

void RunManual(const Arguments& arguments) { fmt::print("{}", arguments.manual); }

}  // namespace rastrum::cli
