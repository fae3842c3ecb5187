#include <fmt/format.h>

#include <algorithm>

#include "report/describe.hpp"
#include "report/text.hpp"
#include "trace/evaluate.hpp"

namespace heddle::report {
namespace {

using Role = InputHolder::Role;

constexpr std::string_view first_subscript = "[0]";

class InputDescriber {
 public:
  InputDescriber(const ProgramMap& program, const Trace& trace) : program_(program), trace_(trace) {}

  DescribedInputs describe() {
    for (std::span<const Input> rest = trace_.inputs; !rest.empty();) {
      const std::span<const Input> elements = rest.first(array_length(rest));
      if (elements.front().variable.kind == Variable::Kind::input) add(elements);
      rest = rest.subspan(elements.size());
    }
    return std::move(result_);
  }

 private:
  /// How many inputs from the first on are `stem[0]`, `stem[1]` and so on; 1 if there is no such array.
  [[nodiscard]] std::size_t array_length(std::span<const Input> inputs) const {
    const std::string_view first = trace_[inputs.front().name];
    if (!first.ends_with(first_subscript) || inputs.front().style == Input::Style::pointer) return 1;
    const std::string_view stem = first.substr(0, first.size() - first_subscript.size());
    std::size_t length = 1;
    while (length < inputs.size() && trace_[inputs[length].name] == fmt::format("{}[{}]", stem, length))
      length++;
    return length;
  }

  std::size_t object_of(const InputHolder& holder) {
    const auto [entry, is_new] = objects_.try_emplace(trace_[holder.name], result_.objects.size());
    if (is_new)
      result_.objects.push_back(
          {.name = std::string(entry->first), .type = std::string(trace_[holder.type])});
    return entry->second;
  }

  [[nodiscard]] std::string value_text(const Input& input) const {
    const unsigned width = input.variable.width;
    switch (input.style) {
      case Input::Style::signed_integer: return fmt::format("{}", to_signed(input.value, width));
      case Input::Style::character: return c_literal(std::string(1, static_cast<char>(input.value)), '\'');
      case Input::Style::boolean: return input.value != 0 ? "true" : "false";
      case Input::Style::pointer:
        if (input.target.role == Role::none) return "NULL";
        return (is_behind_pointer(input.target) ? "" : "&") + std::string(trace_[input.target.name]);
      case Input::Style::floating:
        if (width == 32) return fmt::format("{}", static_cast<float>(ieee::decode(input.value, width)));
        if (width == 64) return fmt::format("{}", ieee::decode(input.value, width));
        return fmt::format("bits {:#x}", input.value);
      default: return fmt::format("{}", input.value);
    }
  }

  [[nodiscard]] std::string array_text(std::span<const Input> elements) const {
    std::string text;
    if (elements.front().style == Input::Style::character) {
      for (const Input& element : elements) text += static_cast<char>(element.value);
      return c_literal(text);
    }
    for (const Input& element : elements) append_item(text, value_text(element));
    return "{" + text + "}";
  }

  void add(std::span<const Input> elements) {
    const Input& input = elements.front();
    NamedValue named{.name = std::string(trace_[input.name]), .value = value_text(input)};
    if (elements.size() > 1) {
      named.name.resize(named.name.size() - first_subscript.size());
      named.value = array_text(elements);
    }
    const bool in_object = input.holder.role == Role::object;
    const std::size_t holder = in_object ? object_of(input.holder) : 0;
    if (input.target.role == Role::object) named.target = object_of(input.target);
    if (in_object) {
      named.name.erase(0, trace_[input.holder.name].size());
      if (named.name.starts_with('.')) named.name.erase(0, 1);
      result_.objects[holder].fields.push_back(std::move(named));
      return;
    }
    if (named.name.empty()) named.name = program_[input.site].result_name;
    if (named.name.empty()) named.name = "the input at " + place_text(place_of(program_, input.site));
    if (input.variable.thread != ThreadId::main) named.name += " (" + name_of(input.variable.thread) + ")";
    result_.values.push_back(std::move(named));
  }

  const ProgramMap& program_;
  const Trace& trace_;
  DescribedInputs result_;
  std::map<std::string_view, std::size_t> objects_;
};

}  // namespace

DescribedInputs describe_inputs(const ProgramMap& program, const Trace& trace) {
  return InputDescriber(program, trace).describe();
}

}  // namespace heddle::report
