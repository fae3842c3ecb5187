#include <fmt/format.h>

#include <algorithm>

#include "report/describe.hpp"
#include "report/text.hpp"
#include "trace/evaluate.hpp"

namespace heddle {
namespace {

std::string value_text(const Input& input) {
  const unsigned width = input.variable.width;
  switch (input.style) {
    case Input::Style::signed_integer: return fmt::format("{}", to_signed(input.value, width));
    case Input::Style::character: return c_literal(std::string(1, static_cast<char>(input.value)), '\'');
    case Input::Style::boolean: return input.value != 0 ? "true" : "false";
    case Input::Style::floating: {
      const double number = ieee::decode(input.value, width);
      return width == 32 ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
    }
    default: return fmt::format("{}", input.value);
  }
}

/// How many inputs from the first on are `stem[0]`, `stem[1]` and so on.
std::size_t array_length(const Trace& trace, std::span<const Input> inputs, std::string_view stem) {
  std::size_t length = 0;
  while (length < inputs.size() && trace[inputs[length].name] == fmt::format("{}[{}]", stem, length))
    length++;
  return length;
}

std::string array_text(std::span<const Input> elements) {
  std::string text;
  if (elements.front().style == Input::Style::character) {
    for (const Input& element : elements) text += static_cast<char>(element.value);
    return c_literal(text);
  }
  for (const Input& element : elements) text += (text.empty() ? "" : ", ") + value_text(element);
  return "{" + text + "}";
}

}  // namespace

DescribedInputs describe_inputs(const ProgramMap& program, const Trace& trace) {
  DescribedInputs result;
  for (std::span<const Input> rest = trace.inputs; !rest.empty();) {
    const Input& input = rest.front();
    NamedValue named{.name = std::string(trace[input.name]),
                     .value = value_text(input),
                     .place = place_of(program, input.site)};
    std::size_t length = 1;
    if (named.name.ends_with("[0]")) {
      named.name.resize(named.name.size() - 3);
      length = array_length(trace, rest, named.name);
      named.value = array_text(rest.first(length));
    }
    if (named.name.empty()) named.name = program[input.site].result_name;
    if (named.name.empty()) named.name = fmt::format("input {}", input.variable.ordinal + 1);
    if (input.variable.thread != ThreadId::main) named.name += " (" + name_of(input.variable.thread) + ")";
    if (input.variable.kind == Variable::Kind::input) result.values.push_back(std::move(named));
    rest = rest.subspan(length);
  }
  return result;
}

}  // namespace heddle
