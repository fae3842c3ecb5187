#include "runtime/symbolic/inputs.hpp"

#include <algorithm>

#include "runtime/core/modules.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/threads/spinning.hpp"
#include "runtime/threads/thread.hpp"

namespace heddle::rt {
namespace {

/// Inputs are mostly asked for in the order in which the test lists them.
constinit const InputValue* likely_next = nullptr;

Bits given_value(Variable name) {
  const auto& given = channel->test.inputs;
  if (likely_next == given.end() || likely_next->variable != name)
    likely_next = std::ranges::lower_bound(given, name.key(), {},
                                           [](const InputValue& input) { return input.variable.key(); });
  if (likely_next == given.end() || likely_next->variable != name) return 0;
  return likely_next++->value & mask_of(name.width);
}

Variable next_input(unsigned width) {
  note_progress();
  return {current->input_count++, current->id, static_cast<std::uint8_t>(width)};
}

TextId text_of(InputName name) {
  if (!settings.recording.explain || name.text == nullptr) return TextId::empty;
  return name.element < 0 ? add_text("%s", name.text) : add_text("%s[%ld]", name.text, name.element);
}

NodeId add_input(Variable name, Bits value, SiteId site, Input::Style style, TextId text) {
  auto& inputs = recorded().inputs;
  if (inputs.full()) cut_run(calling_site(), GapKind::input_limit, {.number = inputs.capacity});
  const NodeId id = variable(inputs.size, value, name.width);
  inputs.push({.variable = name, .node = id, .site = site, .value = value, .name = text, .style = style});
  return id;
}

}  // namespace

void reset_inputs() { likely_next = channel->test.inputs.begin(); }

void evaluate_under_test_inputs() {
  reset_inputs();
  for (Input& input : recorded().inputs) input.value = given_value(input.variable);
  for (Node& item : recorded().nodes) {
    const auto& [a, b, c] = item.operands;
    if (item.op == Op::variable)
      item.value = recorded().inputs[index(a)].value;
    else if (item.symbolic)
      item.value =
          evaluate({item.op, item.width, node(a).width, item.low}, value_of(a), value_of(b), value_of(c));
  }
}

NodeId new_input(unsigned width, Input::Style style, InputName name) {
  const Variable input = next_input(width);
  return add_input(input, given_value(input), user_site(calling_site()), style, text_of(name));
}

NodeId new_input_between(unsigned width, std::int64_t low, std::int64_t high, Input::Style style,
                         InputName name) {
  const Variable input = next_input(width);
  __int128 value = to_signed(given_value(input), width);
  if (value < low || value > high) value = low;
  const NodeId id = add_input(input, value & mask_of(width), user_site(calling_site()), style, text_of(name));
  give(calling_site(), make(Op::sle, constant(low, width), id));
  give(calling_site(), make(Op::sle, id, constant(high, width)));
  return id;
}

void describe_latest_input(abi::Site site, InputHolder holder, InputHolder target) {
  Input& input = recorded().inputs[recorded().inputs.size - 1];
  input.site = user_site(site);
  input.holder = holder;
  input.target = target;
}

void make_bytes_inputs(Range range, const char* name) {
  for (Word i = 0; i < range.size; i++) {
    const NodeId byte = new_input(8, Input::Style::character, {name, static_cast<long>(i)});
    store_expression(calling_site(), range.address + i, byte);
  }
}

NodeId new_shared_read(const Event& step, Bits value, unsigned width) {
  const Variable name = {step.ordinal, step.thread, static_cast<std::uint8_t>(width),
                         Variable::Kind::shared_read};
  return add_input(name, value, step.site, Input::Style::signed_integer, TextId::empty);
}

}  // namespace heddle::rt
