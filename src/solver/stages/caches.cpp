// The stages that answer from what earlier queries found. Each empties itself when it outgrows its share of
// memory, which costs less than tracking which entries are still of use.
#include <algorithm>
#include <array>
#include <unordered_map>

#include "solver/stages/stage.hpp"

namespace heddle::solver {
namespace {

constexpr std::size_t max_cache_bytes = std::size_t{16} << 20;
constexpr std::size_t cores_per_goal = 12;
constexpr std::size_t solutions_per_goal = 2;

/// For each goal, the last few lists that were of use with it.
template <class Item, std::size_t capacity>
class RecentLists {
 public:
  using List = std::vector<Item>;

  /// The first list that `accept` returns true for, which then counts as the most recent.
  template <class Predicate>
  const List* find(ExprId goal, Predicate accept) {
    const auto entry = entries_.find(goal);
    if (entry == entries_.end()) return nullptr;
    auto& lists = entry->second;
    for (auto list = lists.begin(); list != lists.end() && !list->empty(); ++list) {
      if (!accept(*list)) continue;
      std::rotate(lists.begin(), list, list + 1);
      return &lists.front();
    }
    return nullptr;
  }

  /// The new list takes the place, and the memory, of the oldest.
  void add(ExprId goal, std::span<const Item> items) {
    if (bytes_used() > max_cache_bytes) *this = {};
    auto& lists = entries_[goal];
    std::rotate(lists.begin(), lists.end() - 1, lists.end());
    item_count_ -= lists.front().capacity();
    lists.front().assign(items.begin(), items.end());
    item_count_ += lists.front().capacity();
  }

  [[nodiscard]] std::size_t bytes_used() const {
    constexpr std::size_t node_overhead = 2 * sizeof(List);
    return item_count_ * sizeof(Item) + entries_.size() * (capacity * sizeof(List) + node_overhead);
  }

 private:
  std::unordered_map<ExprId, std::array<List, capacity>> entries_;
  std::size_t item_count_ = 0;
};

/// A query that contains an earlier core is unsatisfiable. The path has a model, so such a core holds a goal.
class CoreCache final : public Stage {
 public:
  std::optional<Answer> answer(Query& query) override {
    const auto is_contained = [&](const std::vector<ExprId>& core) {
      return std::ranges::all_of(core, [&](ExprId member) { return query.contains(member); });
    };
    for (const ExprId goal : query.goals()) {
      if (const auto* core = cores_.find(goal, is_contained)) {
        query.core = *core;
        return Answer::unsat;
      }
    }
    return std::nullopt;
  }

  void learn(Query& query, Answer answer) override {
    if (answer != Answer::unsat) return;
    const std::span<const ExprId> goals = query.goals();
    const auto goal = std::ranges::find_first_of(goals, query.core);
    if (goal != goals.end()) cores_.add(*goal, query.core);
  }

  [[nodiscard]] std::size_t bytes_used() const override { return cores_.bytes_used(); }

 private:
  RecentLists<ExprId, cores_per_goal> cores_;
};

/// What a solution gives one variable.
struct Binding {
  ExprId variable;
  Bits value;
};

/// Leaves `solution` sorted by variable.
void read_solution(const Circuit& circuit, std::vector<Binding>& solution) {
  solution.clear();
  for (const GateIndex gate : circuit.variables())
    solution.push_back({circuit[gate].id, circuit.value(gate)});
  std::ranges::sort(solution, {}, &Binding::variable);
}

bool try_solution(Circuit& circuit, std::span<const Binding> solution) {
  for (const GateIndex gate : circuit.variables()) {
    const auto entry = std::ranges::lower_bound(solution, circuit[gate].id, {}, &Binding::variable);
    const bool is_listed = entry != solution.end() && entry->variable == circuit[gate].id;
    circuit.set(gate, is_listed ? entry->value : circuit.original_value(gate));
  }
  return circuit.evaluate();
}

/// Tries the caller's model, then the last solutions of the same goal, which often fit another path too.
class ModelCache final : public Stage {
 public:
  std::optional<Answer> answer(Query& query) override {
    Circuit& circuit = query.circuit();
    const auto fits = [&](const std::vector<Binding>& solution) { return try_solution(circuit, solution); };
    if (circuit.evaluate()) return Answer::sat;
    const std::vector<Binding>* fitting = solutions_.find(query.goals().back(), fits);
    if (fitting != nullptr) return Answer::sat;
    return std::nullopt;
  }

  void learn(Query& query, Answer answer) override {
    if (answer != Answer::sat) return;
    read_solution(query.circuit(), solution_);
    solutions_.add(query.goals().back(), solution_);
  }

  [[nodiscard]] std::size_t bytes_used() const override { return solutions_.bytes_used(); }

 private:
  RecentLists<Binding, solutions_per_goal> solutions_;
  std::vector<Binding> solution_;
};

/// Remembers the answer to each set of constraints that needed one of the costly stages. That includes
/// time-outs: a search meets one hard query under many schedules, and should wait for it once.
class AnswerCache final : public Stage {
 public:
  std::optional<Answer> answer(Query& query) override {
    key_.assign(query.constraints().begin(), query.constraints().end());
    std::ranges::sort(key_);
    const auto known = entries_.find(key_);
    if (known == entries_.end()) return std::nullopt;
    const Entry& entry = known->second;
    query.core = entry.core;
    if (entry.answer == Answer::sat) try_solution(query.circuit(), entry.solution);
    return entry.answer;
  }

  void learn(Query& query, Answer answer) override {
    if (bytes_ > max_cache_bytes) {
      entries_.clear();
      bytes_ = 0;
    }
    Entry& entry = entries_[key_];
    entry = {answer, query.core, {}};
    if (answer == Answer::sat) read_solution(query.circuit(), entry.solution);
    bytes_ += 2 * sizeof(Entry) + (key_.size() + entry.core.size()) * sizeof(ExprId) +
              entry.solution.capacity() * sizeof(Binding);
  }

  [[nodiscard]] std::size_t bytes_used() const override { return bytes_; }

 private:
  struct Entry {
    Answer answer = Answer::unknown;
    std::vector<ExprId> core;
    std::vector<Binding> solution;
  };
  struct Hash {
    std::size_t operator()(const std::vector<ExprId>& key) const { return hash_of(key); }
  };

  std::unordered_map<std::vector<ExprId>, Entry, Hash> entries_;
  /// The key of the last query, which `learn` takes over from `answer`.
  std::vector<ExprId> key_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<Stage> make_core_cache() { return std::make_unique<CoreCache>(); }
std::unique_ptr<Stage> make_model_cache() { return std::make_unique<ModelCache>(); }
std::unique_ptr<Stage> make_answer_cache() { return std::make_unique<AnswerCache>(); }

}  // namespace heddle::solver
