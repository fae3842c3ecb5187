#include "rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "axiomatic.hpp"
#include "contenders.hpp"
#include "enumerator.hpp"

namespace oracle {
namespace {

std::string first_missing(const std::set<std::string>& wanted, const std::set<std::string>& had) {
  const auto missing =
      std::ranges::find_if(wanted, [&](const std::string& item) { return !had.contains(item); });
  return missing == wanted.end() ? "" : *missing;
}

/// Something in `part` that is not in `whole`.
std::string excess(const Behaviour& part, const Behaviour& whole) {
  const std::string finding = first_missing(part.findings, whole.findings);
  return finding.empty() ? first_missing(part.lines, whole.lines) : finding;
}

bool has_attempts(const Program& program) {
  return any_statement(program,
                       [](const Statement& statement) { return statement.patience != Patience::blocking; });
}

/// heddle's races are those of C11, where an attempt that fails orders nothing, and `free` is a write. Only
/// the axioms know both.
bool has_subtler_races(const Program& program, const Behaviour& truth) {
  if (truth.classes) return false;
  return uses(program, {Kind::release}) || (!needs_happens_before(program) && has_attempts(program));
}

bool is_indexed_plain_access(Statement statement) {
  if (statement.place.form != Place::Form::indexed) return false;
  return statement.place.region == Place::Region::plain || order_of(statement) == Ordering::plain;
}

bool tries_write_lock(const Statement& statement) {
  return statement.kind == Kind::write_lock && statement.patience != Patience::blocking;
}

bool is_verified(const Observation& seen) { return seen.summary.exhaustive && seen.summary.gaps.empty(); }

/// Whether the search has not met everything, for a reason that it may have.
bool gives_up(const Program& program, const Contender& contender, const Observation& seen) {
  if (!contender.is_complete) return true;
  if (is_verified(seen)) return false;
  if (calls_library(program)) return true;
  const auto skips_stale_reads = [](const heddle::Gap& gap) {
    return gap.kind == heddle::GapKind::stale_reads_not_tried;
  };
  return model_of(contender) == Model::c11 && std::ranges::any_of(program.threads, is_bystander) &&
         !seen.summary.gaps.empty() && std::ranges::all_of(seen.summary.gaps, skips_stale_reads);
}

std::string fault_in_undefined(const Program& program, const Behaviour& truth, const Contender& contender,
                               const Observation& seen) {
  const bool is_bounded = !is_verified(seen) && contender.options.preemptions;
  if (is_bounded || !seeks_races(contender) || gives_up(program, contender, seen)) return "";
  const std::set<std::string>& found = seen.behaviour.findings;
  if (found.contains("data-race")) return "";
  if (truth.races_with_initialisation) return "missed a race with an initialisation";
  if (!truth.is_undefined || found.contains("use-after-free") || found.contains("invalid-free")) return "";
  return "missed 'data-race'";
}

std::string fault_in_behaviour(const Program& program, Behaviour truth, const Contender& contender,
                               const Observation& seen) {
  const std::optional<unsigned> bound = contender.options.preemptions;
  Behaviour required;
  if (is_verified(seen)) {
    required = truth;
  } else if (!gives_up(program, contender, seen)) {
    if (!bound)
      return "is inconclusive: " + (seen.summary.gaps.empty() ? "no gap" : describe(seen.summary.gaps[0]));
    required = enumerate(program, {.preemptions = bound}).value_or(Behaviour{});
  }
  if (!seeks_races(contender)) required.findings.erase("data-race");
  if (const std::string item = excess(required, seen.behaviour); !item.empty())
    return "missed '" + item + "'";
  if (has_subtler_races(program, truth)) truth.findings.insert("data-race");
  if (const std::string item = excess(seen.behaviour, truth); !item.empty()) return "made up '" + item + "'";
  return "";
}

std::string fault_in_classes(const Program& program, const Behaviour& truth, const Contender& contender,
                             const Observation& seen) {
  if (!contender.is_optimal || gives_up(program, contender, seen)) return "";
  if (!has_hardened(seen) && std::ranges::adjacent_find(seen.classes) != seen.classes.end())
    return "ran a class twice";
  const auto [least, most] = class_bounds(program, truth, contender, seen);
  const std::size_t met = seen.classes.size();
  if (met < least) return fmt::format("met {} classes, and there are at least {}", met, least);
  if (met > most) return fmt::format("met {} classes, and there are at most {}", met, most);
  return "";
}

}  // namespace

std::string fault_of(const Program& program, const Behaviour& truth, const Contender& contender,
                     const Observation& seen) {
  if (contender.is_complete && !seen.ended) return "did not end";
  if (is_undefined(truth)) return fault_in_undefined(program, truth, contender, seen);
  const std::string fault = fault_in_behaviour(program, truth, contender, seen);
  return fault.empty() ? fault_in_classes(program, truth, contender, seen) : fault;
}

ClassBounds class_bounds(const Program& program, const Behaviour& truth, const Contender& contender,
                         const Observation& seen) {
  if (!truth.classes || contender.equivalence != Equivalence::reads_from || !is_verified(seen)) return {};
  // heddle leaves out the rounds of a loop that leave no trace.
  if (uses(program, {Kind::increment, Kind::spin, Kind::spin_lock, Kind::wait_until})) return {};
  // A waiter that wakes spuriously is out of the oracle's queue at once, but in heddle's until it resumes.
  if (program.spurious > 0 && uses(program, {Kind::wait})) return {};

  const bool tells_twins_apart =
      !contender.options.symmetry && !uses(program, {Kind::barrier, Kind::read_lock, Kind::write_lock});
  ClassBounds bounds{.least = tells_twins_apart ? truth.classes->all : truth.classes->fewest};
  // One run of heddle's follows all the addresses that inputs can give to an access that is no step.
  if (program.inputs > 0 && any_statement(program, is_indexed_plain_access)) bounds.least = 0;
  // To heddle each chance to fail spuriously is a step, a wait unlocks in a step of its own, and exits
  // conflict.
  const bool has_more_steps = program.spurious > 0 || uses(program, {Kind::exit}) ||
                              (uses(program, {Kind::wait}) && has_attempts(program)) ||
                              std::ranges::any_of(program.threads, is_bystander);
  // A try-lock for writing conflicts with its like even if both fail.
  const bool has_more_conflicts = has_hardened(seen) || any_statement(program, tries_write_lock);
  if (!has_more_steps && !has_more_conflicts) bounds.most = truth.classes->all;
  return bounds;
}

bool is_undefined(const Behaviour& truth) {
  return truth.is_undefined || truth.initialises_held_mutex || truth.races_with_initialisation;
}

bool has_hardened(const Observation& seen) { return seen.summary.figures.contains("hardenings"); }

}  // namespace oracle
