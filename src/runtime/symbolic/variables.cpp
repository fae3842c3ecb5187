#include "runtime/symbolic/variables.hpp"

#include <algorithm>

#include "runtime/base/modules.hpp"

namespace heddle::rt::inline symbolic {

Bits GivenValues::operator[](Variable name) {
  const auto& given = channel->test.inputs;
  const auto is_found = [&] { return likely_next_ != given.end() && likely_next_->variable == name; };
  const auto key = [](const InputValue& input) { return input.variable.key(); };
  if (!is_found()) likely_next_ = std::ranges::lower_bound(given, name.key(), {}, key);
  if (!is_found()) return 0;
  const Bits value = likely_next_->value & mask_of(name.width);
  likely_next_++;
  return value;
}

Variable take_input_name(unsigned width) {
  std::uint32_t& count = part<Variables>().threads[current()].input_count;
  const Variable name = {count, current().id, static_cast<std::uint8_t>(width)};
  count++;
  return name;
}

NodeId add_variable(Variable name, Bits value, SiteId site, Input::Style style, TextId text) {
  auto& inputs = recorded().inputs;
  if (inputs.full()) cut_run(calling_site(), GapKind::input_limit, {.number = inputs.capacity});
  const NodeId id = variable(inputs.size, value, name.width);
  inputs.push({.variable = name, .node = id, .site = site, .value = value, .name = text, .style = style});
  return id;
}

NodeId new_shared_read(const Event& step, Bits value, unsigned width) {
  const Variable name = {step.ordinal, step.thread, static_cast<std::uint8_t>(width),
                         Variable::Kind::shared_read};
  return add_variable(name, value, step.site, Input::Style::signed_integer, TextId::empty);
}

void evaluate_under_test_inputs() {
  GivenValues given;
  for (Input& input : recorded().inputs) input.value = given[input.variable];
  for (Node& item : recorded().nodes) {
    const auto& [a, b, c] = item.operands;
    if (item.op == Op::variable)
      item.value = recorded().inputs[index(a)].value;
    else if (item.symbolic)
      item.value =
          evaluate({item.op, item.width, node(a).width, item.low}, value_of(a), value_of(b), value_of(c));
  }
}

}  // namespace heddle::rt::inline symbolic
