#include "twins.hpp"

#include <algorithm>
#include <utility>

#include "axiomatic.hpp"
#include "dice.hpp"

namespace oracle {
namespace {

constexpr Value register0 = {Value::Source::register0};

Block without_children(Block thread) {
  std::erase_if(thread, names_thread);
  return thread;
}

std::size_t count_statements(const Block& thread) {
  std::size_t count = 0;
  for_each_statement(thread, [&](const Statement& statement) { count += statement.kind != Kind::observe; });
  return count;
}

/// The numbers here are odds and sizes that keep programs small enough to enumerate.
class TwinMaker : Dice {
 public:
  TwinMaker(const Program& base, std::uint64_t seed) : Dice(seed), base_(base), program_(base) {}

  Program program() {
    std::vector<Block> routines;
    for (std::size_t thread = 1; thread < base_.threads.size(); thread++) {
      if (is_bystander(base_.threads[thread])) continue;
      routines.push_back(without_children(base_.threads[thread]));
    }
    std::rotate(routines.begin(), routines.begin() + below(routines.size()), routines.end());
    program_.threads = {{}};
    Block routine = routines[0];
    const bool is_small = count_statements(routine) <= 3;
    const bool has_arguments = one_in(8);
    if (has_arguments || one_in(8)) depend_on_identity(routine, has_arguments);
    add_family(routine, is_small && one_in(2) ? 3 : 2);
    if (has_arguments) give_arguments();
    if (routines.size() > 1 && !one_in(4))
      add_family(routines[1], is_small && spawns_.size() == 2 && one_in(3) ? 2 : 1);
    write_main(routine);
    return program_;
  }

 private:
  void depend_on_identity(Block& routine, bool by_argument) {
    const auto rest = place_in(routine);
    const Statement identify{.kind = Kind::identify, .alternative = by_argument, .target = 1};
    const Statement branch{
        .kind = Kind::branch, .left = {Value::Source::register1}, .body = {rest, routine.end()}};
    routine.erase(rest, routine.end());
    routine.insert(routine.end(), {identify, branch});
  }

  /// Its spawns go anywhere among the earlier ones, but keep their own order.
  void add_family(const Block& routine, unsigned size) {
    const auto eldest = static_cast<Byte>(program_.threads.size());
    Block family = {{.kind = Kind::spawn, .object = eldest}};
    program_.threads.push_back(routine);
    while (family.size() < size) {
      family.push_back(
          {.kind = Kind::spawn, .object = static_cast<Byte>(program_.threads.size()), .target = eldest});
      program_.threads.emplace_back();
    }
    const auto at = one_in(4) ? place_in(spawns_) : pick({spawns_.begin(), spawns_.end()});
    spawns_.insert(at, family.begin(), family.end());
  }

  /// An input makes two arguments equal in some runs only.
  void give_arguments() {
    const bool has_input = one_in(2);
    if (has_input) program_.inputs = std::max<Byte>(program_.inputs, 1);
    for (Statement& spawn : spawns_)
      spawn.left = has_input && one_in(2) ? Value{Value::Source::input0} : Value{.offset = below(2)};
  }

  /// One of the routine's own simple statements, which is likely to interfere with it.
  Block work_like(const Block& routine) {
    Block candidates;
    for_each_statement(routine, [&](const Statement& statement) {
      const bool is_access = statement.kind >= Kind::load && statement.kind <= Kind::exchange;
      if (is_access || statement.kind == Kind::give || statement.kind == Kind::signal)
        candidates.push_back(statement);
      if (statement.kind == Kind::take) candidates.push_back({.kind = Kind::give});
    });
    if (candidates.empty()) return {};
    Statement work = one_of(candidates);
    if (accesses_memory(work) && one_in(2)) work.kind = pick({Kind::load, Kind::store});
    work.target = 0;
    if (work.kind == Kind::store || !accesses_memory(work)) return {work};
    return {work, {.kind = Kind::observe, .left = register0}};
  }

  Block draw_joins() {
    const bool takes_results = one_in(5);
    Block joins;
    for (const Statement& spawn : spawns_) {
      // The result of a thread that has no twin tells nothing apart.
      const bool has_twin =
          std::ranges::count(spawns_, spawn.object, &Statement::target) > 0 || spawn.target != 0;
      const bool takes_result = !has_twin || (takes_results && !one_in(3));
      joins.push_back({.kind = Kind::join, .alternative = !takes_result, .object = spawn.object});
    }
    if (one_in(4)) std::swap(joins.front(), one_of(joins));
    if (one_in(10)) joins.erase(joins.begin() + below(joins.size()));
    return joins;
  }

  void write_main(const Block& routine) {
    Block main = spawns_;
    const Block joins = draw_joins();
    main.insert(main.end(), joins.begin(), joins.end());
    if (one_in(2)) {
      const Block work = work_like(routine);
      main.insert(place_in(main), work.begin(), work.end());
    }

    const Block& old_main = base_.threads[0];
    const auto last_join = std::find_if(old_main.rbegin(), old_main.rend(), names_thread);
    main.insert(main.end(), last_join.base(), old_main.end());
    program_.threads[0] = std::move(main);
  }

  const Program& base_;
  Program program_;
  Block spawns_;
};

}  // namespace

Program with_twins(const Program& base, std::uint64_t seed) { return TwinMaker(base, seed).program(); }

}  // namespace oracle
