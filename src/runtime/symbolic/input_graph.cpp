#include "runtime/symbolic/input_graph.hpp"

#include <algorithm>
#include <utility>

#include "runtime/base/containers.hpp"
#include "runtime/core/checkpoints.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/symbolic/inputs.hpp"
#include "runtime/symbolic/typed_inputs.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

using Kind = abi::InputType::Kind;

/// A selector is 0 for null, and counts back through the earlier objects from `first_alias`. Any other value
/// is the pointer's own object, so that the solver's first guess at "not null" is a new one.
constexpr unsigned selector_width = 8;
constexpr unsigned first_alias = 128;
constexpr unsigned most_aliases = (1 << selector_width) - first_alias;

struct Slot {
  Object* object;
  const abi::InputType* type;
  /// The one reserved before it for the same type.
  Slot* earlier;
  /// That of the pointer that reserved it.
  unsigned graph;
  /// The pointer through which it was first used; none until then.
  NodeId identity;
  /// It was first used among threads, so each thread's first use is a step.
  bool is_contended;
  /// Only under `explain`, once a pointer selects it.
  InputHolder holder;
};

struct Pointer {
  Slot* own;
  /// What it selects in this run.
  Slot* target;
  bool is_resolved;
};

constinit WordMap<Slot*> latest_of_type;
constinit WordMap<Slot*> slot_at;
constinit WordMap<Pointer> pointers;
/// By thread and address.
constinit WordMap<bool> has_stepped;
constinit Buffer<Slot*, 1 << 20> in_use;
constinit Buffer<unsigned, 1 << 20> objects_in_graph;
constinit unsigned named_objects = 0;
constinit bool any_reserved = false;

/// Which objects there are, and so what later pointers can select, depends on the order of these steps.
void step_on_graphs(abi::Site site) {
  if (!alone())
    take_step(site, step_on_name(layout::pseudo_object(layout::Pseudo::input_graph), EventKind::call,
                                 Access::write));
}

Slot& reserve_slot(const abi::InputType& type, unsigned graph) {
  const Word alignment = std::clamp<Word>(type.size & -type.size, 16, page_size);
  Slot& slot = *run_arena.make<Slot>();
  slot.object = &allocate(type.size, alignment, Origin::input, true);
  slot.type = &type;
  slot.graph = graph;
  any_reserved = true;
  // Under other inputs the same path can have its objects at other addresses.
  forbid_checkpoints();
  slot.earlier = std::exchange(latest_of_type[type.identity], &slot);
  slot_at[slot.object->address] = &slot;
  return slot;
}

/// `struct cell` gives `cell_1`.
InputHolder holder_for(Slot& slot) {
  if (slot.holder.role != InputHolder::Role::none) return slot.holder;
  std::string_view stem = slot.type->kind == Kind::pointer ? "pointer" : slot.type->name;
  stem = stem.substr(0, stem.find_first_of("<[("));
  while (stem.ends_with(' ')) stem.remove_suffix(1);
  stem.remove_prefix(stem.find_last_of(" :") + 1);
  const TextId name = add_text("%.*s_%u", static_cast<int>(stem.size()), stem.data(), ++named_objects);
  return slot.holder = {InputHolder::Role::object, name, add_text("%s", slot.type->name)};
}

Slot* slot_holding(Word address) {
  const Object* object = any_reserved ? object_meant_by(address) : nullptr;
  Slot** slot = object != nullptr ? slot_at.find(object->address) : nullptr;
  return slot != nullptr ? *slot : nullptr;
}

void start_using(abi::Site site, Slot& slot, NodeId identity, unsigned graph) {
  if (slot.identity != NodeId::none) return;
  if (slot.type->kind == Kind::opaque)
    cut_run(site, GapKind::input_of_opaque_type, {.subject = slot.type->name});
  if (const unsigned most = channel->setup.max_input_objects; ++objects_in_graph[graph] > most)
    cut_run(site, GapKind::input_object_limit, {.number = most});
  slot.identity = identity;
  slot.is_contended = !alone();
  in_use.push(&slot);
  make_object_inputs(site, slot.object->address, *slot.type, slot.holder, graph);
}

void decide_object(abi::Site site, NodeId pointer, Pointer facts) {
  if (!decide(site, make(Op::ne, pointer, constant(0, 64)), Event::check)) return;
  for (const Slot* used : in_use)
    if (used->type->identity == facts.own->type->identity &&
        !decide(site, make(Op::ne, pointer, used->identity), Event::check))
      return;
  start_using(site, *facts.target, pointer, facts.own->graph);
}

}  // namespace

void reset_input_graphs() {
  latest_of_type.clear();
  slot_at.clear();
  pointers.clear();
  has_stepped.clear();
  in_use.clear();
  objects_in_graph.clear();
  named_objects = 0;
  any_reserved = false;
}

unsigned new_graph() {
  objects_in_graph.push(0);
  return objects_in_graph.size() - 1;
}

NodeId new_pointer_input(abi::Site site, const abi::InputType& type, unsigned graph, const char* name,
                         InputHolder holder) {
  step_on_graphs(site);
  add_assumption(AssumptionKind::typed_input_pointers);
  Slot& own = reserve_slot(*type.element, graph);
  const NodeId selector = new_input(selector_width, Input::Style::pointer, {name});
  const auto selects = [&](unsigned value) {
    return make(Op::eq, selector, constant(value, selector_width));
  };
  NodeId pointer = constant(own.object->address, 64);
  unsigned aliases = 0;
  for (const Slot* other = own.earlier; other != nullptr; other = other->earlier) {
    if (aliases == most_aliases) {
      add_gap(site, GapKind::input_alias_limit, {.subject = own.type->name, .number = most_aliases});
      break;
    }
    pointer = choice(selects(first_alias + aliases++), constant(other->object->address, 64), pointer);
  }
  if (type.kind == Kind::pointer) pointer = choice(selects(0), constant(0, 64), pointer);

  Slot* target = value_of(pointer) == 0 ? nullptr : *slot_at.find(static_cast<Word>(value_of(pointer)));
  describe_latest_input(
      site, holder, target != nullptr && settings.recording.explain ? holder_for(*target) : InputHolder{});
  pointers[index(pointer)] = {&own, target, false};
  // A reference with nothing to alias is a constant, so no later use of it would be noticed.
  if (!is_symbolic(pointer)) start_using(site, own, pointer, graph);
  return pointer;
}

NodeId resolve_input_pointer(abi::Site site, NodeId address) {
  if (!any_reserved || !alone()) return address;
  if (const Node item = node(address); item.op == Op::add || item.op == Op::sub) {
    const NodeId base = resolve_input_pointer(site, item.operands[0]);
    return base == item.operands[0] ? address : make(item.op, base, item.operands[1]);
  }
  Pointer* facts = pointers.find(index(address));
  if (facts == nullptr) return address;
  if (!std::exchange(facts->is_resolved, true)) decide_object(site, address, *facts);
  return constant(value_of(address), 64);
}

void note_pinned(abi::Site site, Word value) {
  Slot* slot = slot_holding(value);
  if (slot == nullptr) return;
  const Word address = slot->object->address;
  if ((slot->identity == NodeId::none || slot->is_contended) &&
      !std::exchange(has_stepped[Word{index(current->id)} << 48 | address], true))
    step_on_graphs(site);
  // Whether this address is an object in use depends on where those objects are.
  for (const Slot* used : in_use)
    if (used->type->identity == slot->type->identity) pin_only(site, used->identity);
  start_using(site, *slot, constant(address, 64), slot->graph);
}

void excuse_overrun(abi::Site site, const Object& object) {
  if (object.life == Life::alive && slot_at.find(object.address) != nullptr)
    cut_run(site, GapKind::input_object_overrun, {.subject = (*slot_at.find(object.address))->type->name});
}

}  // namespace heddle::rt
