#include "weak_programs.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "axiomatic.hpp"
#include "dice.hpp"
#include "litmus.hpp"

namespace oracle {
namespace {

/// Most have orders at which one weaker or stronger operation changes what the test can do.
constexpr std::string_view famous_tests[] = {
    "Wx Ry | Wy Rx",                                                   // SB
    "Wx.rlx F Ry.rlx | Wy Rx",                                         // SB with one fence
    "Wx.rlx Wy.rel | Ry.acq Rx.rlx",                                   // MP
    "Wx.rlx F.rel Wy.rlx | Ry.rlx F.acq Rx.rlx",                       // MP with fences
    "Rx.rlx Wy.rlx | Ry.rlx Wx.rlx",                                   // LB
    "Wx.rlx | Wx.rlx | Rx.rlx Rx.rlx | Rx.rlx Rx.rlx",                 // CoRR2
    "Wx.rlx Rx.rlx | Wx.rlx Rx.rlx | Rx.rlx Wx.rlx",                   // CoWR and CoRW
    "Wx Wy | Wy Wx",                                                   // 2+2W
    "Wx Wy Ry.rlx | Wy Wx Rx.rlx",                                     // 2+2W with observers
    "Wx Wy | Wy Rx",                                                   // R
    "Wx.rlx Wy.rel | Ry.acq Wx.rlx",                                   // S
    "Wx.rlx | Rx.rlx Wy.rel | Ry.acq Rx.rlx",                          // WRC
    "Wx.rlx Wy.rel | Ry.acq Wz.rel | Rz.acq Rx.rlx",                   // ISA2
    "Wx | Wy | Rx Ry | Ry Rx",                                         // IRIW
    "Wx | Wy | Rx.acq Ry | Ry.acq Rx",                                 // IRIW-acq-sc
    "Wx.rlx | Wy.rlx | Rx.rlx F Ry.rlx | Ry.rlx F Rx.rlx",             // IRIW with fences
    "Wx.rlx | Rx.rlx F Ry.rlx | Wy.rlx F Rx.rlx",                      // RWC
    "Wx.rlx Wz.rel | Rz.acq F Ry.rlx | Wy.rlx F Rx.rlx",               // W+RWC
    "Wx.rlx F Wz.rlx | Rz.acq Ry.rlx | Wy Rx",                         // a fence orders what happens after it
    "Wx Ry | Wy.rlx Wz.rel | Rz.rlx F Rx.rlx",                         // and before it
    "Wx Wy.rel | Uy Ry.rlx | Wy Rx",                                   // Z6.U
    "Wx Wz.rel | Rz.acq Ry | Wy Rx",                                   // SB through another cell
    "Wx Wx.rel | Rx.acq Ry | Wy Rx",                                   // SB through the same cell
    "Wx.rlx Wy.rel | Uy.rlx | Uy.rlx | Ry.acq Rx.rlx",                 // a release sequence
    "Wx.rlx Wy.rel Wy.rlx | Uy.rlx | Ry.acq Rx.rlx",                   // a store ends it
    "Ux.rlx Uy.rlx | Uy.rlx Ux.rlx | Wx.rlx",                          // chains of updates
    "Ux.rlx Ux.rlx | Wx.rlx Ux.rlx | Wx.rlx Rx.rlx",                   // stores among them
    "Rx.rlx Rx.rlx | Wx.rlx Wx.rlx | Wx.rlx Ux.rlx | Ux.rlx",          // and an observer
    "Wx.rlx Uz.ar Ry.rlx | Wy.rlx Uz.ar Rx.rlx",                       // updates as fences
    "Wx.rlx Uz.rel | Wx.rlx Uz.rel | Rz.acq Rx.rlx",                   // two writers join in one reader
    "Rz.rlx Wx.rlx F.rel Wy.rlx Wx.rel | Rx.acq Ry.rlx F.acq Rx.rlx",  // a sequence lock
};

/// How a program draws its orders.
enum class Palette : Byte {
  as_given,
  nearly_as_given,
  relaxed,
  release_acquire,
  nearly_seq_cst,
  fenced,
  any
};

constexpr Value register0 = {Value::Source::register0};
constexpr unsigned max_workers = max_threads - 1;

Statement branch_on_load(Comparison comparison, Byte value, Block then) {
  return {.kind = Kind::branch,
          .comparison = comparison,
          .left = register0,
          .right = {.offset = value},
          .body = std::move(then)};
}

/// The numbers here are odds and sizes that keep programs small enough to enumerate.
class WeakGenerator : Dice {
 public:
  using Dice::Dice;

  Program program() {
    Program program;
    do {
      program = draft();
    } while (!is_valid(program) || !fits_axioms(program));
    return program;
  }

 private:
  Program draft() {
    using enum Palette;
    const bool is_famous = one_in(2);
    workers_ = parse_litmus(is_famous ? std::string(one_of(famous_tests)) : random_cycle());
    palette_ = pick({relaxed, release_acquire, nearly_seq_cst, nearly_seq_cst, fenced, fenced, any, any});
    if (is_famous && !one_in(3)) palette_ = pick({as_given, nearly_as_given, nearly_as_given});
    inputs_ = one_in(5) ? 1 : 0;
    cells_ = 0;
    for (const Block& worker : workers_)
      for (const Statement& statement : worker) cells_ = std::max<unsigned>(cells_, statement.place.cell + 1);

    for (unsigned count = pick({0, 0, 0, 1, 1, 2}); count > 0; count--) add_access();
    const bool varies = one_in(2);
    for (Block& worker : workers_) {
      if (varies) vary_accesses(worker);
      draw_orders(worker);
    }
    if (one_in(6)) add_payload();
    if (one_in(5)) add_guard();
    if (one_in(3)) add_synchronisation();
    for (Block& worker : workers_) observe_reads(worker);

    Program program = arrange();
    program.inputs = inputs_;
    program.spurious = one_in(25) ? 1 : 0;
    read_last_values(program.threads[0]);
    if (one_in(30)) add_bystander(program);
    return program;
  }

  /// Each thread ends on the cell on which the next begins, and one of those two accesses writes.
  std::string random_cycle() {
    constexpr std::string_view names = "xyzw";
    const unsigned threads = pick({2, 2, 3, 3, 3, 4});
    const unsigned cells = one_in(4) ? 1 + below(threads) : threads;
    std::string text;
    unsigned cell = 0;
    bool must_write = one_in(2);
    const bool last_must_write = !must_write;
    for (unsigned thread = 0; thread < threads; thread++) {
      const bool is_last = thread + 1 == threads;
      bool writes = must_write || one_in(3);
      text += {writes ? 'W' : 'R', names[cell], ' '};
      const bool is_lone_write = writes && threads > 2 && !is_last && one_in(3);
      if (!is_lone_write) {
        cell = is_last ? 0 : (cell + 1) % cells;
        writes = (is_last && last_must_write) || one_in(2);
        text += {writes ? 'W' : 'R', names[cell], ' '};
      }
      must_write = !writes;
      if (!is_last) text += "| ";
    }
    return text;
  }

  Place any_cell() { return {.region = Place::Region::atomic, .cell = below(cells_)}; }
  Value any_constant() { return {.offset = static_cast<Byte>(1 + below(value_count - 1))}; }

  void add_access() {
    Block& worker = one_of(workers_);
    const Kind kind = pick({Kind::load, Kind::load, Kind::store, Kind::add});
    const Statement access{.kind = kind, .place = any_cell(), .left = any_constant()};
    worker.insert(place_in(worker), access);
  }

  void vary_accesses(Block& worker) {
    using enum Kind;
    for (Statement& statement : worker) {
      if (!accesses_memory(statement)) continue;
      if (one_in(3)) {
        statement.kind = statement.kind == load
                             ? pick({add, exchange, compare_exchange, compare_exchange, spin})
                             : pick({add, exchange, compare_exchange, increment});
        statement.alternative = one_in(2);
        statement.comparison = pick({Comparison::unequal, Comparison::unequal, Comparison::equal});
        statement.right.offset =
            statement.kind == spin ? statement.comparison == Comparison::equal : below(3);
        // What changes no value still takes a place in modification order.
        if (one_in(5)) statement.left.offset = statement.right.offset;
      }
      if (one_in(8)) statement.left.source = Value::Source::register0;
      if (inputs_ > 0) use_input(statement);
    }
  }

  void use_input(Statement& statement) {
    if (one_in(3)) statement.left.source = Value::Source::input0;
    if (one_in(4)) statement.right.source = Value::Source::input0;
    if (one_in(8)) {
      statement.place.form = Place::Form::indexed;
      statement.place.index = one_in(2) ? register0 : Value{Value::Source::input0};
    }
  }

  Orders any_orders() {
    using enum Ordering;
    return {.load = pick({relaxed, relaxed, consume, acquire, seq_cst, seq_cst}),
            .store = pick({relaxed, release, seq_cst}),
            .update = pick({relaxed, acquire, release, acq_rel, seq_cst, seq_cst}),
            .failure = pick({relaxed, relaxed, acquire, seq_cst})};
  }

  Orders orders_like(const Statement& statement) {
    using enum Ordering;
    constexpr Orders all_relaxed = {relaxed, relaxed, relaxed, relaxed};
    switch (palette_) {
      case Palette::as_given: return statement.orders;
      case Palette::nearly_as_given: return one_in(5) ? any_orders() : statement.orders;
      case Palette::relaxed: return all_relaxed;
      case Palette::release_acquire:
        return one_in(6) ? any_orders() : Orders{acquire, release, acq_rel, acquire};
      case Palette::nearly_seq_cst: return one_in(3) ? any_orders() : Orders{};
      case Palette::fenced: return one_in(3) ? any_orders() : all_relaxed;
      default: return any_orders();
    }
  }

  Statement any_fence() {
    using enum Ordering;
    return {.kind = Kind::fence,
            .orders = {.update = pick({acquire, release, acq_rel, seq_cst, seq_cst, seq_cst, seq_cst})}};
  }

  void draw_orders(Block& worker) {
    Block ordered;
    for (Statement& statement : worker) {
      const bool is_fenced =
          palette_ == Palette::fenced ? !one_in(5) : palette_ != Palette::as_given && one_in(10);
      if (is_fenced && !ordered.empty()) ordered.push_back(any_fence());
      if (statement.kind != Kind::fence || palette_ <= Palette::nearly_as_given)
        statement.orders = orders_like(statement);
      ordered.push_back(statement);
    }
    worker = std::move(ordered);
  }

  /// Two different workers.
  std::pair<Block&, Block&> two_workers() {
    const std::size_t first = below(workers_.size());
    const std::size_t second = (first + 1 + below(workers_.size() - 1)) % workers_.size();
    return {workers_[first], workers_[second]};
  }

  /// One thread begins with a store. Another ends with a plain access to it or a `free`, if it has read
  /// something from a third party or from that thread.
  void add_payload() {
    const auto [sender, receiver] = two_workers();
    const auto is_load = [](const Statement& statement) { return statement.kind == Kind::load; };
    if (std::ranges::none_of(receiver, is_load)) return;
    const Place place{.region = pick({Place::Region::plain, Place::Region::atomic, Place::Region::heap}),
                      .cell = cell_count - 1};
    const Ordering order = pick({Ordering::plain, Ordering::relaxed});
    const Statement store{
        .kind = Kind::store, .place = place, .left = any_constant(), .orders = {.store = order}};
    sender.insert(sender.begin(), store);
    Statement use = plain_access(pick({Kind::load, Kind::load, Kind::store}), place);
    if (place.region == Place::Region::heap && one_in(2)) use = {.kind = Kind::release};
    receiver.insert(std::ranges::find_if(receiver, is_load) + 1,
                    branch_on_load(Comparison::unequal, 0, {use}));
  }

  Statement plain_access(Kind kind, const Place& place) {
    Statement access{.kind = kind, .place = place, .left = any_constant()};
    order_of(access) = Ordering::plain;
    return access;
  }

  /// Makes the rest of a thread depend on what it has read, or on an input.
  void add_guard() {
    Block& worker = one_of(workers_);
    const auto rest = worker.begin() + 1 + below(worker.size());
    Statement guard = branch_on_load(pick({Comparison::equal, Comparison::unequal}), below(2), {});
    if (inputs_ > 0 && one_in(2)) guard.right.source = Value::Source::input0;
    guard.kind = pick({Kind::branch, Kind::branch, Kind::branch, Kind::check, Kind::assume});
    if (guard.kind != Kind::branch) {
      worker.insert(rest, guard);
      return;
    }
    guard.body.assign(rest, worker.end());
    worker.erase(rest, worker.end());
    worker.push_back(guard);
  }

  /// Moves some neighbouring statements, or none, into the body of `lock`.
  void enclose(Block& worker, Statement lock) {
    const auto first = place_in(worker);
    const auto end = first + below(worker.end() - first + 1);
    lock.body.assign(first, end);
    worker.insert(worker.erase(first, end), std::move(lock));
  }

  void put(Block& worker, const Statement& statement) { worker.insert(place_in(worker), statement); }

  void add_synchronisation() {
    const auto [first, second] = two_workers();
    const Patience patience = one_in(4) ? pick({Patience::trying, Patience::timed}) : Patience::blocking;
    const Kind kind = pick({Kind::lock, Kind::lock, Kind::lock, Kind::take, Kind::take, Kind::barrier,
                            Kind::wait, Kind::wait_until, Kind::read_lock, Kind::spin_lock, Kind::spin_lock});
    switch (kind) {
      case Kind::lock:
        enclose(first, {.kind = kind});
        enclose(second, {.kind = kind, .patience = patience});
        if (one_in(3)) enclose(one_of(workers_), {.kind = kind, .object = below(pair)});
        break;
      case Kind::read_lock:
        enclose(first, {.kind = kind});
        enclose(second, {.kind = pick({Kind::read_lock, Kind::write_lock}), .patience = patience});
        if (one_in(3)) enclose(one_of(workers_), {.kind = Kind::write_lock});
        break;
      case Kind::spin_lock:
        enclose(first, spin_lock());
        enclose(second, spin_lock());
        break;
      case Kind::take:
        put(first, {.kind = Kind::give});
        put(second, {.kind = kind, .patience = patience});
        if (one_in(3)) put(one_of(workers_), {.kind = Kind::give});
        break;
      case Kind::barrier:
        put(first, {.kind = kind});
        put(second, {.kind = kind});
        break;
      default: add_wait(first, second, kind); break;
    }
  }

  Statement spin_lock() {
    using enum Ordering;
    return {
        .kind = Kind::spin_lock,
        .alternative = one_in(2),
        .place = {.region = Place::Region::atomic, .cell = cell_count - 1},
        .orders = one_in(3) ? any_orders() : Orders{.store = release, .update = acquire, .failure = relaxed}};
  }

  void add_wait(Block& waker, Block& waiter, Kind kind) {
    const Statement signal{.kind = Kind::signal, .alternative = one_in(3)};
    put(waker, one_in(2) ? signal : Statement{.kind = Kind::lock, .body = {signal}});
    const Statement wait{.kind = kind,
                         .patience = kind == Kind::wait && one_in(2) ? Patience::timed : Patience::blocking,
                         .comparison = Comparison::unequal,
                         .place = any_cell(),
                         .orders = any_orders()};
    put(waiter, {.kind = Kind::lock, .body = {wait}});
  }

  Program arrange() {
    Block own_part;
    if (workers_.size() > 2 && one_in(4)) {
      const auto taken = workers_.begin() + below(workers_.size());
      own_part = std::move(*taken);
      workers_.erase(taken);
    }
    Program program = in_parallel(workers_);
    Block& main = program.threads[0];
    // Where `main` has not yet started a thread, or has joined it, some outcomes are ruled out.
    std::size_t at = workers_.size();
    if (one_in(3)) at = 1 + below(main.size() - 1);
    main.insert(main.begin() + at, own_part.begin(), own_part.end());
    while (program.threads.size() < max_threads && one_in(5)) delegate(program);
    return program;
  }

  /// Lets a new thread run part of a worker, so that a creation and a join stand in for program order.
  void delegate(Program& program) {
    Block& parent = program.threads[1 + below(program.threads.size() - 1)];
    const auto first = parent.begin() + below(parent.size());
    const auto end = first + 1 + below(parent.end() - first);
    if (std::any_of(first, end, names_thread)) return;
    Block part(first, end);
    const auto child = static_cast<Byte>(program.threads.size());
    parent.insert(parent.erase(first, end),
                  {{.kind = Kind::spawn, .object = child}, {.kind = Kind::join, .object = child}});
    program.threads.push_back(std::move(part));
  }

  /// Only these show the order of writes that no thread has read.
  void read_last_values(Block& main) {
    Block reads;
    for (unsigned cell = 0; cell < cells_; cell++) {
      if (one_in(4)) continue;
      Statement read{.kind = Kind::load,
                     .place = {.region = Place::Region::atomic, .cell = static_cast<Byte>(cell)}};
      read.orders.load = pick({Ordering::plain, Ordering::plain, Ordering::relaxed, Ordering::seq_cst});
      if (is_plain(read) && one_in(6)) read.place.form = Place::Form::wide;
      if (one_in(16)) reads.push_back(plain_access(Kind::store, any_cell()));
      reads.push_back(read);
    }
    observe_reads(reads);
    // Now and then the last thread is still running.
    const bool is_early = main.back().kind == Kind::join && one_in(12);
    main.insert(is_early ? main.end() - 1 : main.end(), reads.begin(), reads.end());
  }

  void add_bystander(Program& program) {
    if (program.threads.size() > max_workers) return;
    Statement load{.kind = Kind::load, .place = any_cell(), .orders = {.load = Ordering::relaxed}};
    if (one_in(2))
      load.place.form = Place::Form::wide;
    else
      load = {.kind = Kind::section, .body = {load}};
    const auto bystander = static_cast<Byte>(program.threads.size());
    program.threads.push_back({load});
    Block& main = program.threads[0];
    main.insert(main.begin(), {.kind = Kind::spawn, .object = bystander});
    main.push_back({.kind = Kind::join, .object = bystander});
  }

  std::vector<Block> workers_;
  Palette palette_ = Palette::any;
  Byte inputs_ = 0;
  /// How many the litmus test uses.
  unsigned cells_ = 0;
};

}  // namespace

Program generate_weak(std::uint64_t seed) { return WeakGenerator(seed).program(); }

}  // namespace oracle
