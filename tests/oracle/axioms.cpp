#include "axioms.hpp"

namespace oracle {
namespace {

using Event = Execution::Event;

class Axioms {
 public:
  explicit Axioms(const Execution& execution)
      : sb(execution.size()), rf(sb), mo(sb), loc(sb), posix(sb), rb(sb) {
    for (unsigned number = Execution::initial + 1; number < execution.size(); number++) {
      const Event& event = execution[number];
      const EventSet later_events = ~(only(number) | (only(number) - 1));
      sb.add(number, execution.of(event.thread) & later_events);
      if (event.reads) rf.add(event.source, only(number));
      mo.add(number, event.later_writes);
      if (event.location != no_location) loc.add(number, execution.at(event.location));
      for_each_event(event.synchronised, [&](unsigned earlier) { posix.add(earlier, only(number)); });
      classify(event, only(number));
    }
    mo.add(Execution::initial, writes);
    rb = (rf.inverse() * mo & loc).without_identity();
  }

  [[nodiscard]] Relation happens_before() const {
    const Relation rs = (writes & atomics) * (rf * updates).star();
    const Relation sw =
        releasing * (fences * sb).optional() * rs * rf * atomics * (sb * fences).optional() * acquiring;
    return (sb | sw | posix).plus();
  }

  [[nodiscard]] bool is_rc11_consistent(const Relation& hb) const {
    const Relation eco = (rf | mo | rb).plus();
    const bool coherence = (hb * eco.optional()).is_irreflexive() && eco.is_irreflexive();
    return coherence && has_atomicity() && has_no_thin_air() && has_acyclic_psc(hb, eco);
  }

  [[nodiscard]] bool is_sequentially_consistent() const {
    return has_atomicity() && (sb | posix | rf | mo | rb).is_acyclic();
  }

  [[nodiscard]] bool may_race() const { return plain != 0; }

  [[nodiscard]] bool has_race(const Relation& hb) const {
    const Relation conflict = (writes * loc | loc * writes).without_identity();
    return !(plain * conflict - hb - hb.inverse()).is_empty();
  }

 private:
  void classify(const Event& event, EventSet self) {
    if (event.writes) writes |= self;
    if (event.reads && event.writes) updates |= self;
    if (event.is_fence) fences |= self;
    if (event.order == Ordering::plain) plain |= self;
    if (event.order != Ordering::plain && event.location < memory_size) atomics |= self;
    if (event.order == Ordering::seq_cst) sc |= self;
    if (acquires(event.order) && (event.reads || event.is_fence)) acquiring |= self;
    if (releases(event.order) && (event.writes || event.is_fence)) releasing |= self;
  }

  /// No write comes between an update and the write that it reads from.
  [[nodiscard]] bool has_atomicity() const { return (updates * rb * mo).is_irreflexive(); }

  [[nodiscard]] bool has_no_thin_air() const { return (sb | posix | rf).is_acyclic(); }

  [[nodiscard]] bool has_acyclic_psc(const Relation& hb, const Relation& eco) const {
    if (sc == 0) return true;
    const EventSet sc_fences = sc & fences;
    const Relation sb_elsewhere = ~plain * (sb - loc) * ~plain;
    const Relation scb = sb | sb_elsewhere * hb * sb_elsewhere | (hb & loc) | mo | rb;
    const Relation psc_base = sc * (sc_fences * hb).optional() * scb * (hb * sc_fences).optional() * sc;
    const Relation psc_fences = (sc_fences * hb | sc_fences * hb * eco * hb) * sc_fences;
    return (psc_base | psc_fences).is_acyclic();
  }

  /// Sequenced-before, reads-from, modification order, and the pairs of events at one location.
  Relation sb;
  Relation rf;
  Relation mo;
  Relation loc;
  Relation posix;
  /// Reads-before: from a read to the writes that it missed.
  Relation rb;

  EventSet writes = 0;
  EventSet updates = 0;
  EventSet fences = 0;
  EventSet plain = 0;
  EventSet atomics = 0;
  EventSet acquiring = 0;
  EventSet releasing = 0;
  EventSet sc = 0;
};

}  // namespace

Consistency consistency_of(const Execution& execution, Model model) {
  const Axioms axioms(execution);
  if (model == Model::sc) {
    if (!axioms.is_sequentially_consistent()) return Consistency::forbidden;
    if (!axioms.may_race()) return Consistency::allowed;
  }
  const Relation hb = axioms.happens_before();
  if (model == Model::c11 && !axioms.is_rc11_consistent(hb)) return Consistency::forbidden;
  return axioms.may_race() && axioms.has_race(hb) ? Consistency::racy : Consistency::allowed;
}

}  // namespace oracle
