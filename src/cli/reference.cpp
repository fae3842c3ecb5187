#include "cli/reference.hpp"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

std::string roff(std::string_view text) {
  std::string result = "\\&";
  for (const char character : text) {
    switch (character) {
      case '-': result += "\\-"; break;
      case '\\': result += "\\e"; break;
      case '\n': result += "\n.br\n\\&"; break;
      default: result += character;
    }
  }
  return result;
}

}  // namespace

std::string manual_page(const std::vector<CommandReference>& commands) {
  std::string page =
      ".TH HEDDLE 1 \"\" \"heddle " HEDDLE_VERSION
      "\"\n.SH NAME\n"
      "heddle \\- search the inputs and schedules of a C or C++ program for failures\n.SH SYNOPSIS\n";
  for (const CommandReference& command : commands)
    page += fmt::format(".B heddle {}\n{}\n.br\n", command.name, roff(command.usage));
  for (const CommandReference& command : commands) {
    page += fmt::format(".SH \"heddle {}\"\n{}\n", command.name, roff(command.summary));
    for (const OptionReference& option : command.options) {
      page +=
          fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(fmt::to_string(fmt::join(option.names, ", "))),
                      roff(option.value), roff(option.help));
      if (!option.choices.empty())
        page += roff(fmt::format("(one of {})", fmt::join(option.choices, ", "))) + "\n";
    }
  }
  return page +
         ".SH \"EXIT STATUS\"\n"
         ".TP\n0\nNo finding.\n"
         ".TP\n1\nA finding; or, with \\-\\-require\\-verified, an inconclusive search.\n"
         ".TP\n2\nWrong use, unreadable input, a program that does not build, or a witness that no longer "
         "fits.\n"
         ".TP\n3\nA fault in heddle itself.\n"
         ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf set and not empty, output has no colour.\n"
         ".SH \"SEE ALSO\"\nThe manual, in share/doc/heddle under the installation prefix.\n";
}

std::string completion_script(const std::vector<CommandReference>& commands) {
  std::vector<std::string> command_names;
  std::string cases;
  for (const CommandReference& command : commands) {
    command_names.push_back(command.name);
    std::vector<std::string> names;
    for (const OptionReference& option : command.options) {
      names.insert(names.end(), option.names.begin(), option.names.end());
      if (!option.choices.empty())
        cases += fmt::format("    '{} {} '*) words='{}' ;;\n", command.name, option.names.back(),
                             fmt::join(option.choices, " "));
    }
    cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", command.name, fmt::join(names, " "));
  }
  return fmt::format(R"script(_heddle() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  ((COMP_CWORD == 1)) && words='{} --help --version'
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}} $word" in
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _heddle heddle
)script",
                     fmt::join(command_names, " "), cases);
}

}  // namespace heddle::cli
