#include "solver/stages/narrowing.hpp"
#include "solver/stages/stage.hpp"

namespace heddle::solver {
namespace {

/// Works out which ranges and bits the constraints leave to each gate. If they leave none the query is
/// unsatisfiable, and otherwise the nearest values in the variables' ranges are often a solution.
class Intervals final : public Stage {
 public:
  std::optional<Answer> answer(Query& query) override {
    Circuit& circuit = query.circuit();
    start_domains(circuit, domains_);
    if (!narrow_domains(circuit, domains_)) return Answer::unsat;
    move_into_domains(circuit, domains_);
    return circuit.evaluate() ? std::optional(Answer::sat) : std::nullopt;
  }

 private:
  Domains domains_;
};

}  // namespace

std::unique_ptr<Stage> make_intervals() { return std::make_unique<Intervals>(); }

}  // namespace heddle::solver
