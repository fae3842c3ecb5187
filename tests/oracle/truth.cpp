#include "truth.hpp"

#include <stdexcept>

#include "axiomatic.hpp"
#include "enumerator.hpp"

namespace oracle {
namespace {

constexpr std::size_t max_states = 50'000;
constexpr std::size_t max_graphs = 100'000;
/// Where the axioms only add the number of classes.
constexpr std::size_t few_graphs = 10'000;

bool has_weak_orders(const Program& program) {
  return any_statement(program, [](const Statement& statement) { return statement.orders != Orders{}; });
}

/// A program with no race and no weak order is promised sequential consistency. The axioms alone give that
/// only if nothing is learnt from an operation that does not synchronise, such as a `sem_trywait` that fails.
std::optional<Behaviour> truth_by_rc11(const Program& program) {
  std::optional<Behaviour> truth = enumerate_executions(program, Model::c11, max_graphs);
  if (!truth || truth->has_weak_access) return truth;
  const std::optional<Behaviour> strong = enumerate_executions(program, Model::sc, max_graphs);
  return strong && strong->has_weak_access ? truth : strong;
}

std::optional<Behaviour> truth_under_c11(const Program& program) {
  if (fits_axioms(program)) return truth_by_rc11(program);
  if (has_weak_orders(program) || !fits_interleavings(program)) return std::nullopt;
  std::optional<Behaviour> truth = enumerate(program, {.states = max_states});
  if (truth && truth->findings.contains("data-race")) return Behaviour{.is_undefined = true};
  return truth;
}

/// Interleavings also say what a program does after a race.
std::optional<Behaviour> truth_under_sc(const Program& program) {
  if (!fits_interleavings(program))
    return fits_axioms(program) ? enumerate_executions(program, Model::sc, max_graphs) : std::nullopt;
  std::optional<Behaviour> truth = enumerate(program, {.states = max_states});
  if (!truth || !fits_axioms(program)) return truth;
  std::optional<Behaviour> by_axioms = enumerate_executions(program, Model::sc, few_graphs);
  if (!by_axioms || by_axioms->is_undefined) return truth;
  if (by_axioms->lines != truth->lines || by_axioms->findings != truth->findings)
    throw std::logic_error("the enumerators differ on this program: " + encode(program));
  return by_axioms;
}

}  // namespace

std::optional<Behaviour> truth_of(const Program& program, Model model) {
  return model == Model::c11 ? truth_under_c11(program) : truth_under_sc(program);
}

}  // namespace oracle
