#include "solver/stages/allowance.hpp"
#include "solver/stages/inverter.hpp"
#include "solver/stages/narrowing.hpp"
#include "solver/stages/stage.hpp"

namespace heddle::solver {
namespace {

/// Starts from the last model, and repeatedly fixes one violated constraint by inverting the
/// operations below it. The model satisfies the whole path, so a solution is seldom many moves away. It can
/// find solutions only.
class LocalSearch final : public Stage {
 public:
  std::optional<Answer> answer(Query& query) override {
    Circuit& circuit = query.circuit();
    start_domains(circuit, domains_);
    if (!narrow_domains(circuit, domains_)) return std::nullopt;
    const unsigned moves_between_restarts = base_moves + moves_per_constraint * circuit.roots().size();
    allowance_.start();
    for (unsigned move = 1; !circuit.evaluate(); ++move) {
      if (!allowance_.spend(circuit.size())) return std::nullopt;
      if (move % moves_between_restarts == 0) circuit.restore();
      inverter_.drive(circuit, violated_root(circuit), 1);
      move_into_domains(circuit, domains_);
    }
    allowance_.reward();
    circuit.undo_needless_changes();
    return Answer::sat;
  }

 private:
  // How many moves are made before the search restarts from the model.
  static constexpr unsigned base_moves = 8;
  static constexpr unsigned moves_per_constraint = 2;
  static constexpr std::size_t usual_gates = 4000;

  /// Picks one at random, by reservoir sampling.
  GateIndex violated_root(const Circuit& circuit) {
    GateIndex chosen = 0;
    unsigned seen = 0;
    for (const GateIndex root : circuit.roots()) {
      if (circuit.value(root) != 0) continue;
      ++seen;
      if (inverter_.one_in(seen)) chosen = root;
    }
    return chosen;
  }

  Allowance allowance_{usual_gates};
  Inverter inverter_;
  Domains domains_;
};

}  // namespace

std::unique_ptr<Stage> make_local_search() { return std::make_unique<LocalSearch>(); }

}  // namespace heddle::solver
