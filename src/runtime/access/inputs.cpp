#include "runtime/access/inputs.hpp"

#include <utility>

#include "runtime/access/plain.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/schedule/pauses.hpp"
#include "runtime/schedule/spinning.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/symbolic/variables.hpp"

namespace heddle::rt::inline access {
namespace {

TextId text_of(InputName name) {
  if (!explaining() || name.text == nullptr) return TextId::empty;
  return name.element < 0 ? add_text("%s", name.text) : add_text("%s[%ld]", name.text, name.element);
}

Variable begin_input(unsigned width) {
  note_progress();
  const std::uint32_t events = recorded().events.size;
  const bool follows_decision = std::exchange(part<Variables>().events_at_last_input, events) != events;
  if (recorded().inputs.size == 0)
    pause_in_set_up(Pause::first_input);
  else if (follows_decision)
    pause_in_set_up(Pause::later_input);
  return take_input_name(width);
}

NodeId add_input(Variable input, Bits value, Input::Style style, InputName name) {
  return add_variable(input, value, user_site(calling_site()), style, text_of(name));
}

}  // namespace

NodeId new_input(unsigned width, Input::Style style, InputName name) {
  const Variable input = begin_input(width);
  return add_input(input, part<Variables>().given[input], style, name);
}

NodeId new_input_between(unsigned width, std::int64_t low, std::int64_t high, Input::Style style,
                         InputName name) {
  const Variable input = begin_input(width);
  __int128 value = to_signed(part<Variables>().given[input], width);
  if (value < low || value > high) value = low;
  const NodeId id = add_input(input, value & mask_of(width), style, name);
  constrain(calling_site(), make(Op::sle, constant(low, width), id));
  constrain(calling_site(), make(Op::sle, id, constant(high, width)));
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

}  // namespace heddle::rt::inline access
