#include "variations.hpp"

#include <utility>

#include "generator.hpp"
#include "litmus.hpp"

namespace oracle {
namespace {

/// Those for which the standards say exactly what happens before what, and `HappensBefore` follows them.
constexpr std::uint32_t exact_features = plain_memory | inputs | indices | early_ends | updates |
                                         retry_loops | spin_loops | mutexes | attempts | spurious_failures |
                                         nested_threads;

/// A flag is raised if it holds this or more. One increment does not raise it.
constexpr std::uint8_t raised = 2;

Place flag_at(std::uint8_t cell) { return {.region = Place::Region::atomic, .cell = cell}; }

bool is_atomic_access(const Statement& statement) {
  return statement.kind >= Kind::load && statement.kind <= Kind::spin_lock &&
         statement.place.region != Place::Region::plain;
}

}  // namespace

Variations::Variations(std::uint64_t seed, std::uint32_t allowed, std::uint32_t required)
    : Dice(~seed), allowed_(allowed), required_(required), features_(required & all_variations) {
  if ((required & all_features & ~exact_features) != 0) return;
  if (one_in(5)) features_ |= allowed & memory_orders;
  if (one_in(12)) features_ |= allowed & late_initialisation;
  if (one_in(12)) features_ |= allowed & library_calls;
}

std::uint32_t Variations::basic_allowed() const {
  return features_ != 0 ? allowed_ & exact_features : allowed_;
}

std::uint32_t Variations::basic_required() const {
  if (features_ == 0) return required_;
  return (required_ & exact_features) | (has(late_initialisation) ? mutexes : plain_memory);
}

bool Variations::wants_hand_over() { return features_ != 0 && one_in(2); }

Statement Variations::use_data(bool prepares) {
  if (has(late_initialisation)) return {.kind = prepares ? Kind::initialise : Kind::lock};
  return {.kind = prepares || one_in(4) ? Kind::store : Kind::load, .left = {.offset = 1}};
}

Statement Variations::raise_flag(std::uint8_t flag) {
  constexpr Kind kinds[] = {Kind::store, Kind::store, Kind::add, Kind::exchange, Kind::compare_exchange};
  return {.kind = kinds[below(std::size(kinds))],
          .target = 1,
          .place = flag_at(flag),
          .left = {.offset = raised}};
}

Block Variations::receive(std::uint8_t flag, Block then) {
  constexpr Kind kinds[] = {Kind::load,      Kind::add, Kind::exchange, Kind::compare_exchange,
                            Kind::increment, Kind::spin};
  const Statement look = {
      .kind = kinds[below(std::size(kinds))], .alternative = one_in(3), .place = flag_at(flag)};
  if (look.kind == Kind::spin) {
    then.insert(then.begin(), {.kind = Kind::spin, .place = flag_at(flag), .right = {.offset = raised}});
    return then;
  }
  return {look,
          {.kind = Kind::branch,
           .comparison = Comparison::less,
           .left = {.offset = raised - 1},
           .right = {Value::Source::register0},
           .body = std::move(then)}};
}

Program Variations::hand_over() {
  std::vector<Block> workers = {{use_data(true), raise_flag(0)}};
  // A third thread may pass the flag on, or continue or end its release sequence.
  const bool is_passed_on = one_in(4);
  if (is_passed_on) {
    workers.push_back(receive(0, {raise_flag(1)}));
  } else if (one_in(2)) {
    workers.push_back(receive(0, one_in(2) ? Block{raise_flag(0)} : Block{}));
  }
  workers.push_back(receive(is_passed_on ? 1 : 0, {use_data(false)}));
  return in_parallel(std::move(workers));
}

void Variations::weaken(Block& block) {
  using enum Ordering;
  const auto any_order = [&] { return pick({relaxed, consume, acquire, release, acq_rel, seq_cst}); };
  const auto maybe_add_fence = [&](Block& to) {
    if (one_in(4)) to.push_back({.kind = Kind::fence, .orders = {.update = any_order()}});
  };
  Block weaker;
  for (Statement& statement : block) {
    weaken(statement.body);
    weaken(statement.otherwise);
    const bool is_weakened = is_atomic_access(statement) && !statement.in_library;
    if (is_weakened) {
      statement.orders = {.load = pick({relaxed, consume, acquire, seq_cst}),
                          .store = pick({relaxed, release, seq_cst}),
                          .update = any_order(),
                          .failure = pick({relaxed, relaxed, acquire, seq_cst})};
      maybe_add_fence(weaker);
    }
    weaker.push_back(std::move(statement));
    if (is_weakened) maybe_add_fence(weaker);
  }
  block = std::move(weaker);
}

void Variations::initialise_late(Program& program) {
  if (any_statement(program, [](const Statement& statement) { return statement.kind == Kind::initialise; }))
    return;
  Block& thread = program.threads[one_in(2) ? 0 : below(program.threads.size())];
  thread.insert(thread.begin() + below(thread.size() + 1), {.kind = Kind::initialise});
}

void Variations::move_into_library(Program& program) {
  const bool uses_own_cells = one_in(2);
  const bool moves_all = uses_own_cells || one_in(2);
  for (Block& thread : program.threads) {
    for_each_statement(thread, [&](Statement& statement) {
      if (!fits_library(statement) || (!moves_all && one_in(2))) return;
      statement.in_library = true;
      if (uses_own_cells) statement.place.region = Place::Region::library;
    });
  }
}

Program Variations::vary(Program program) {
  if (has(library_calls)) move_into_library(program);
  if (has(late_initialisation)) initialise_late(program);
  if (has(memory_orders))
    for (Block& thread : program.threads) weaken(thread);
  return program;
}

}  // namespace oracle
