#include "generator.hpp"

#include <utility>

#include "dice.hpp"
#include "twins.hpp"
#include "variations.hpp"
#include "weak_programs.hpp"

namespace oracle {
namespace {

struct Recipe {
  Kind kind;
  /// It needs all of these.
  std::uint32_t features;
  unsigned weight;
};

constexpr Recipe recipes[] = {
    {Kind::load, 0, 5},
    {Kind::store, 0, 5},
    {Kind::branch, 0, 3},
    {Kind::check, 0, 1},
    {Kind::input, inputs, 1},
    {Kind::branch, inputs, 3},
    {Kind::assume, early_ends, 2},
    {Kind::exit, early_ends, 1},
    {Kind::add, updates, 2},
    {Kind::exchange, updates, 1},
    {Kind::compare_exchange, updates, 5},
    {Kind::increment, retry_loops, 4},
    {Kind::spin, spin_loops, 3},
    {Kind::spin_lock, spin_loops, 3},
    {Kind::section, sections, 5},
    {Kind::release, heap_memory, 2},
    {Kind::lock, mutexes, 8},
    {Kind::wait, conditions, 4},
    {Kind::wait_until, conditions, 3},
    {Kind::signal, conditions, 7},
    {Kind::read_lock, rwlocks, 6},
    {Kind::write_lock, rwlocks, 4},
    {Kind::take, semaphores, 5},
    {Kind::give, semaphores, 5},
    {Kind::barrier, barriers, 6},
};

/// The numbers here are odds and sizes that keep programs small enough to enumerate. Changing one, or the
/// order of the draws, changes the program of every seed.
class Generator : Dice {
 public:
  Generator(std::uint64_t seed, std::uint32_t allowed, std::uint32_t required) : Dice(seed) {
    for (std::uint32_t feature = 1; feature < all_features; feature <<= 1) {
      const bool is_common = feature == inputs || feature == attempts || feature == plain_memory;
      if (one_in(is_common ? 2 : 5)) features_ |= feature & allowed;
    }
    features_ |= required;
    cells_ = 1 + below(3);
    objects_ = 1 + below(pair);
  }

  Program program() {
    Program program;
    do {
      program = draft();
    } while (!is_valid(program));
    return program;
  }

 private:
  [[nodiscard]] bool has(std::uint32_t features) const { return (features_ & features) == features; }

  Program draft() {
    Program program;
    inputs_ = has(inputs) ? 1 + below(pair) : 0;
    program.inputs = inputs_;
    program.semaphore = below(3);
    program.barrier = one_in(4) ? 3 : 2;
    program.spurious = has(spurious_failures) ? 1 : 0;
    const unsigned workers = one_in(6) ? 4 : 2 + below(2);
    program.threads.resize(workers + 1);
    for (unsigned thread = 0; thread <= workers; thread++) {
      const unsigned most_statements = workers == 2 ? 5 : 6 - workers;
      budget_ = thread == 0 ? below(4) / 2 : 1 + below(most_statements);
      loaded_ = 0;
      while (budget_ > 0) append(program.threads[thread], {});
    }
    for (unsigned thread = workers; thread > 0; thread--)
      adopt(program.threads[has(nested_threads) ? below(thread) : 0], thread);
    for (std::uint8_t cell = 0; cell < cells_; cell++) {
      if (one_in(4)) continue;
      Place last = place(false);
      last.cell = cell;
      program.threads[0].push_back({.kind = Kind::load, .place = last});
      program.threads[0].push_back({.kind = Kind::observe, .left = {Value::Source::register0}});
    }
    return program;
  }

  void adopt(Block& parent, std::uint8_t child) {
    const std::size_t start = one_in(6) ? below(parent.size() + 1) : 0;
    parent.insert(parent.begin() + start, {.kind = Kind::spawn, .object = child});
    if (has(early_ends) && one_in(3)) return;
    const std::size_t early = one_in(6) ? below(parent.size() - start) : 0;
    parent.insert(parent.end() - early, {.kind = Kind::join, .object = child});
  }

  /// What is held where a statement stands.
  struct Scope {
    unsigned mutexes = 0;
    bool rwlock = false;
    bool section = false;
  };

  Kind kind(Scope scope) {
    const auto weight = [&](const Recipe& recipe) {
      const bool is_rwlock = recipe.kind == Kind::read_lock || recipe.kind == Kind::write_lock;
      if ((scope.section && recipe.kind > Kind::compare_exchange) || (scope.rwlock && is_rwlock)) return 0U;
      return has(recipe.features) ? recipe.weight : 0U;
    };
    unsigned total = 0;
    for (const Recipe& recipe : recipes) total += weight(recipe);
    unsigned drawn = below(total);
    for (const Recipe& recipe : recipes) {
      if (drawn < weight(recipe)) return recipe.kind;
      drawn -= weight(recipe);
    }
    return Kind::load;
  }

  /// Mostly one that is not known before the run.
  Value variable() {
    const auto offset = static_cast<std::uint8_t>(one_in(3) ? below(value_count) : 0);
    if (inputs_ > 0 && (loaded_ == 0 || one_in(2)))
      return {below(inputs_) == 0 ? Value::Source::input0 : Value::Source::input1, offset};
    return {loaded_ < 2 || one_in(2) ? Value::Source::register0 : Value::Source::register1, offset};
  }

  Value value(unsigned least) {
    if ((inputs_ > 0 || loaded_ > 0) && one_in(3)) return variable();
    return {.offset = static_cast<std::uint8_t>(least + below(3))};
  }

  Place place(bool must_be_atomic) {
    Place place{.region = Place::Region::atomic, .cell = below(cells_)};
    if (has(heap_memory) && one_in(2)) place.region = Place::Region::heap;
    if (!must_be_atomic && has(plain_memory) && !one_in(3)) place.region = Place::Region::plain;
    if (has(mixed_sizes) && one_in(3)) place.form = Place::Form::wide;
    if (has(indices) && one_in(2)) {
      place.form = Place::Form::indexed;
      place.index = variable();
    }
    return place;
  }

  Block block(Scope scope, unsigned most) {
    Block block;
    for (unsigned count = below(most + 1); count > 0 && budget_ >= 0; count--) append(block, scope);
    return block;
  }

  void append(Block& to, Scope scope) {
    budget_--;
    Statement next{.kind = kind(scope), .object = below(objects_)};
    const Kind kind = next.kind;
    const bool loads =
        kind == Kind::input || (kind >= Kind::load && kind <= Kind::increment && kind != Kind::store);
    const bool tests = kind == Kind::branch || kind == Kind::assume || kind == Kind::check;
    if (tests && loaded_ == 0 && (inputs_ == 0 || one_in(2))) {
      to.push_back({.kind = Kind::load, .place = place(scope.section)});
      if (scope.section) to.back().place.region = Place::Region::atomic;
      loaded_++;
    }
    next.comparison = static_cast<Comparison>(below(3));
    next.place =
        place(scope.section || (kind >= Kind::add && kind != Kind::spin && kind != Kind::wait_until));
    if (scope.section) next.place.region = Place::Region::atomic;
    next.left = tests ? variable() : value(1);
    next.right = value(next.comparison == Comparison::less ? 1 : 0);
    next.alternative = !scope.section && one_in(kind == Kind::signal ? 4 : 2);
    if (loads) {
      next.target = loaded_ % pair;
      loaded_++;
    }
    shape(next, scope);

    const Value result{next.target == 0 ? Value::Source::register0 : Value::Source::register1};
    const bool needs_mutex =
        (kind == Kind::wait || kind == Kind::wait_until || (kind == Kind::signal && one_in(3)));
    if (needs_mutex && (scope.mutexes >> next.object & 1) == 0)
      next = {.kind = Kind::lock, .object = next.object, .body = {next}};
    to.push_back(std::move(next));
    if (loads && !one_in(inputs_ > 0 ? 2 : 8)) to.push_back({.kind = Kind::observe, .left = result});
  }

  /// Gives the statement its patience and its blocks.
  void shape(Statement& statement, Scope scope) {
    const Kind kind = statement.kind;
    if (kind == Kind::lock && (scope.mutexes >> statement.object & 1) != 0) statement.object ^= 1;
    if (kind == Kind::lock && (scope.mutexes >> statement.object & 1) != 0) statement.kind = Kind::store;
    const bool locks = statement.kind >= Kind::lock && statement.kind <= Kind::write_lock;
    if (has(attempts) && one_in(3) && (locks || kind == Kind::wait || kind == Kind::take))
      statement.patience = kind == Kind::wait || one_in(3) ? Patience::timed : Patience::trying;

    Scope inside = scope;
    if (statement.kind == Kind::lock) inside.mutexes |= 1U << statement.object;
    inside.rwlock |= kind == Kind::read_lock || kind == Kind::write_lock;
    inside.section |= kind == Kind::section;
    if (locks || kind == Kind::spin_lock || kind == Kind::section || kind == Kind::branch) {
      budget_ += kind == Kind::section ? 2 : 1;
      statement.body = block(inside, kind == Kind::section ? 3 : 2);
    } else if (has_two_sides(statement)) {
      statement.body = block(inside, 1);
    }
    if (has_two_sides(statement) && one_in(3)) statement.otherwise = block(scope, 1);
  }

  std::uint32_t features_ = 0;
  std::uint8_t cells_ = 0;
  unsigned objects_ = 0;
  unsigned inputs_ = 0;
  /// For the thread being written: statements left, and loads so far.
  int budget_ = 0;
  unsigned loaded_ = 0;
};

Program generate_varied(std::uint64_t seed, std::uint32_t allowed, std::uint32_t required) {
  Variations variations(seed, allowed, required);
  if (variations.wants_hand_over()) return variations.vary(variations.hand_over());
  return variations.vary(Generator(seed, variations.basic_allowed(), variations.basic_required()).program());
}

/// The axioms know the order of all synchronisation, so under `c11` any of it can go with weak orders.
Program generate_for_c11(Dice& dice, std::uint64_t seed, std::uint32_t allowed, std::uint32_t required) {
  if ((required & memory_orders) != 0 || (allowed & memory_orders) == 0 || dice.one_in(5))
    return generate_varied(seed, allowed & ~memory_orders, required);
  constexpr std::uint32_t beyond_axioms = sections | mixed_sizes | late_initialisation | library_calls;
  if ((required & beyond_axioms) != 0) return generate_varied(seed, allowed & ~memory_orders, required);
  Variations variations(seed, 0, memory_orders);
  if (required == 0 && dice.one_in(3)) return variations.vary(variations.hand_over());
  // Most random programs with plain memory race, and then nothing else is compared.
  const std::uint32_t left_out = dice.one_in(4) ? beyond_axioms : beyond_axioms | plain_memory;
  return variations.vary(Generator(seed, allowed & ~left_out, required).program());
}

}  // namespace

Program generate(std::uint64_t seed, std::uint32_t allowed, std::uint32_t required, Model model) {
  constexpr std::uint64_t other_stream = 0x9e3779b97f4a7c15;
  Dice dice(seed * other_stream);
  const auto draws = [&](Feature feature, bool is_lucky) {
    return (required & feature) != 0 || ((allowed & feature) != 0 && is_lucky);
  };
  const bool has_twins = draws(twins, dice.one_in(5));
  const std::uint32_t others = required & ~(twins | litmus_shapes);
  const bool is_litmus = draws(litmus_shapes, others == 0 && dice.below(10) < (model == Model::c11 ? 6 : 1));

  Program program;
  if (is_litmus)
    program = generate_weak(seed);
  else if (model == Model::c11)
    program = generate_for_c11(dice, seed, allowed, others);
  else
    program = generate_varied(seed, allowed, others);
  return has_twins ? with_twins(program, ~seed * other_stream) : program;
}

}  // namespace oracle
