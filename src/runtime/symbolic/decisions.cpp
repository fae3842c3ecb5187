#include "runtime/symbolic/decisions.hpp"

#include "runtime/base/containers.hpp"
#include "runtime/core/checkpoints.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/symbolic/input_graph.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

/// Kept for each thread, so that a thread's events do not depend on what the others have decided.
constinit WordMap<bool> decided;

Word key_of(NodeId subject) { return Word{index(current->id)} << 32 | index(subject); }

bool is_open(Shadow condition) { return decided.find(key_of(static_cast<NodeId>(condition))) == nullptr; }

void record(EventKind kind, abi::Site site, NodeId subject, std::uint8_t flags = 0) {
  if (!is_symbolic(subject)) return;
  bool& known = decided[key_of(subject)];
  if (known) return;
  known = true;
  add_event({.kind = kind,
             .intent = kind,
             .flags = flags,
             .site = site_id(site),
             .expression = subject,
             .before = static_cast<Word>(value_of(subject))});
}

abi::Wide halves(Bits value) { return {static_cast<Word>(value), static_cast<Word>(value >> 64)}; }

/// For hooks that are not told the width.
NodeId whole(Shadow shadow) {
  return shadow == __heddle_undefined ? operand(shadow, 0, max_width) : static_cast<NodeId>(shadow);
}

}  // namespace

void reset_decisions() { decided.clear(); }

void require_defined(abi::Site site, NodeId value, const char* use) {
  if (undefined_bits(value) != 0)
    fail(FindingKind::uninitialized_read, site, "an uninitialised value decides %s", use);
}

bool decide(abi::Site site, NodeId condition, std::uint8_t flags) {
  if ((flags & Event::check) == 0) require_defined(site, condition, "a branch");
  record(EventKind::branch, site, condition, flags);
  return value_of(condition) != 0;
}

Bits pin(abi::Site site, NodeId value) {
  pin_only(site, value);
  if (is_symbolic(value) && width_of(value) == 64) note_pinned(site, static_cast<Word>(value_of(value)));
  return value_of(value);
}

void pin_only(abi::Site site, NodeId value) {
  require_defined(site, value, "an address or a size");
  const unsigned width = width_of(value);
  if (width > 64) record(EventKind::concretise, site, extract(value, 64, width - 64));
  record(EventKind::concretise, site, width > 64 ? extract(value, 0, 64) : value);
}

void give(abi::Site site, NodeId condition) { record(EventKind::assume, site, condition); }

void assume(abi::Site site, NodeId condition) {
  // With others about, the inputs that fail it still matter: those threads may use them first.
  if (value_of(condition) != 0 && alone()) return give(site, condition);
  if (!decide(site, condition, Event::assumption)) stop_thread(Stop::assumption);
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

Word abi::__heddle_branch(Site site, Shadow condition) {
  if (is_open(condition)) offer_checkpoint();
  return decide(site, operand(condition, 0, 1)) ? 1 : 0;
}

Word abi::__heddle_switch(Site site, Shadow value, const Word* cases, Word count) {
  offer_checkpoint();
  const NodeId subject = whole(value);
  require_defined(site, subject, "a switch");
  NodeId leads_here = NodeId::none;
  for (const Word* item = cases; item != cases + 2 * count; item += 2) {
    const NodeId matches = make(Op::eq, subject, constant(item[0], width_of(subject)));
    leads_here = leads_here == NodeId::none ? matches : make(Op::bit_or, leads_here, matches);
    if (item + 2 != cases + 2 * count && item[3] == item[1]) continue;
    if (decide(site, leads_here)) break;
    leads_here = NodeId::none;
  }
  return static_cast<Word>(value_of(subject));
}

abi::Wide abi::__heddle_pin(Site site, Shadow value) { return halves(pin(site, whole(value))); }

abi::Wide abi::__heddle_concretize(Site site, Shadow value, const char* what) {
  const NodeId subject = whole(value);
  if (is_symbolic(subject)) add_gap(site, GapKind::input_concretised, {.subject = what});
  return halves(value_of(subject));
}

abi::Wide abi::__heddle_value(Shadow value) { return halves(value_of(whole(value))); }
