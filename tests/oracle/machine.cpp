#include "machine.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace oracle {
namespace {

using Code = Instruction::Code;

// These are as in the prelude of c_source.cpp.
constexpr unsigned log_factor = 7;
constexpr unsigned join_factor = 1000003;
constexpr unsigned in_both_bytes = 0x101;
enum Note : Byte { success = 1, failure, first_value };

Byte fold(unsigned bytes) { return (bytes + (bytes >> 8) * 2) % value_count; }

/// The number at this place in the sequence of a program that never calls `srand`.
Byte random_number(unsigned place) {
  std::srand(1);
  for (; place > 0; place--) std::rand();
  return std::rand() % value_count;
}

}  // namespace

bool Machine::is(Kind kind) const { return instruction().code == Code::perform && statement().kind == kind; }

bool Machine::spins() const {
  return self_.phase == Thread::running && (is(Kind::spin) || is(Kind::spin_lock));
}

Byte Machine::value(Value operand) const {
  const Byte sources[] = {0, self_.registers[0], self_.registers[1], state_.inputs[0], state_.inputs[1]};
  return (sources[static_cast<unsigned>(operand.source)] + operand.offset) % value_count;
}

bool Machine::holds(unsigned left) const {
  const unsigned right = value(statement().right);
  const Comparison comparison = statement().comparison;
  return comparison == Comparison::less ? left < right : (left == right) == (comparison == Comparison::equal);
}

unsigned Machine::waiters(Byte queue) const {
  return std::ranges::count(state_.threads, queue, &Thread::queue);
}

bool Machine::can_acquire() const {
  switch (statement().kind) {
    case Kind::read_lock: return state_.rwlock != held_by_writer;
    case Kind::write_lock: return state_.rwlock == 0;
    case Kind::take: return state_.semaphore > 0;
    default: return state_.mutexes[statement().object] == 0;
  }
}

bool Machine::is_dangling() const {
  const Code code = instruction().code;
  if (state_.is_freed == 0 || code == Code::end || statement().place.region != Place::Region::heap)
    return false;
  return code == Code::peek || (statement().kind >= Kind::load && statement().kind <= Kind::spin_lock);
}

unsigned Machine::read() const {
  return state_.memory[address()] | (is_wide() ? state_.memory[address() + 1] << 8 : 0);
}

void Machine::write(unsigned bytes) {
  has_written_ = true;
  state_.memory[address()] = static_cast<Byte>(bytes);
  if (is_wide()) state_.memory[address() + 1] = static_cast<Byte>(bytes >> 8);
}

unsigned Machine::outcomes() const {
  if (self_.phase != Thread::running || (state_.in_section != nobody && state_.in_section != id_)) return 0;
  switch (instruction().code) {
    case Code::leave_barrier: return self_.queue == awake;
    case Code::relock: return can_acquire();
    case Code::enqueue: return state_.spurious > 0 ? 2 : 1;
    case Code::leave_queue: return self_.queue == awake || statement().patience == Patience::timed;
    case Code::perform: break;
    default: return 1;
  }
  switch (statement().kind) {
    case Kind::input: return value_count;
    case Kind::compare_exchange: return statement().alternative && state_.spurious > 0 ? 2 : 1;
    case Kind::spin: return is_dangling() || holds(fold(read()));
    case Kind::spin_lock: return is_dangling() || (statement().alternative ? read() == 0 : read() != 1);
    case Kind::lock:
    case Kind::read_lock:
    case Kind::write_lock:
    case Kind::take: return statement().patience != Patience::blocking || can_acquire();
    case Kind::signal: return statement().alternative ? 1 : std::max(1U, waiters(statement().object));
    case Kind::join: return state_.threads[statement().object].phase == Thread::ended;
    default: return 1;
  }
}

std::optional<MemoryAccess> Machine::plain_access() const {
  if (self_.phase != Thread::running) return std::nullopt;
  const bool writes = is(Kind::store);
  if (!writes && !is(Kind::load) && !is(Kind::spin) && instruction().code != Code::peek) return std::nullopt;
  if (statement().place.region != Place::Region::plain) return std::nullopt;
  return MemoryAccess{.address = address(), .size = is_wide() ? 2U : 1U, .writes = writes};
}

Effect Machine::step(unsigned outcome) {
  if (is_dangling()) return {.finding = "use-after-free", .ends_process = true};
  if (instruction().code == Code::end) {
    self_ = {.log = self_.log, .phase = Thread::ended};
    return {.says = "end", .ends_process = id_ == 0};
  }
  Effect effect;
  const bool goes_on = run(outcome, effect);
  effect.succeeds = goes_on;
  effect.writes_memory = has_written_;
  if (state_.keeps_order != 0) keep_order(goes_on, effect);
  self_.next = goes_on ? self_.next + 1 : instruction().jump;
  if (!effect.ends_process) run_private();
  return effect;
}

void Machine::run_private() {
  Effect none;
  while (instruction().is_private()) {
    const bool goes_on = run(0, none);
    self_.next = goes_on ? self_.next + 1 : instruction().jump;
  }
}

bool Machine::run(unsigned outcome, Effect& effect) {
  const Statement& current = statement();
  const auto note = [&](unsigned number) { self_.log = self_.log * log_factor + number; };
  switch (instruction().code) {
    case Code::jump: return false;
    case Code::note_success: note(success); break;
    case Code::note_failure: note(failure); break;
    case Code::observe: note(first_value + value(current.left)); break;
    case Code::branch: return holds(value(current.left));
    case Code::loop_unless: return holds(fold(self_.seen));
    case Code::fix_place: {
      unsigned cell = current.place.cell;
      if (current.place.form == Place::Form::wide) cell &= ~1U;
      if (current.place.form == Place::Form::indexed) cell ^= value(current.place.index) & 1U;
      self_.addresses.at(instruction().depth) =
          static_cast<unsigned>(current.place.region) * cell_count + cell;
      break;
    }
    case Code::peek: self_.seen = read(); break;
    case Code::try_increment:
      if (self_.seen != read()) {
        self_.seen = read();
        return false;
      }
      self_.registers[current.target] = fold(read());
      write((read() + 1) % value_count);
      break;
    case Code::undo: undo(); break;
    case Code::enqueue:
      state_.spurious -= outcome;
      self_.queue = outcome == 0 ? current.object : awake;
      break;
    case Code::leave_queue:
      self_.seen = self_.queue != awake;
      self_.queue = awake;
      break;
    case Code::relock: state_.mutexes[current.object] = 1; return self_.seen == 0;
    case Code::perform:
      if (current.kind <= Kind::exit || current.kind == Kind::release) return perform_local(outcome, effect);
      return current.kind <= Kind::spin_lock ? perform_access(outcome) : perform_synchronisation(outcome);
    default: break;
  }
  return true;
}

bool Machine::perform_local(unsigned outcome, Effect& effect) {
  const bool fails = !holds(value(statement().left));
  switch (statement().kind) {
    case Kind::input: self_.registers[statement().target] = outcome; break;
    case Kind::assume: effect.ends_process = fails; break;
    case Kind::check:
      if (fails) effect = {.says = "fail", .finding = "assertion", .ends_process = true};
      break;
    case Kind::release:
      if (state_.is_freed != 0) effect = {.finding = "invalid-free", .ends_process = true};
      state_.is_freed = 1;
      break;
    default: effect = {.says = "exit", .ends_process = true};
  }
  return true;
}

bool Machine::perform_access(unsigned outcome) {
  const Statement& current = statement();
  const unsigned old = read();
  const unsigned spread = is_wide() ? in_both_bytes : 1;
  const unsigned operand = value(current.left) * spread;
  bool succeeds = true;
  switch (current.kind) {
    case Kind::spin: return true;
    case Kind::spin_lock: write(1); return old == 0;
    case Kind::store: write(operand); return true;
    case Kind::add: write(old + operand); break;
    case Kind::exchange: write(operand); break;
    case Kind::compare_exchange:
      state_.spurious -= outcome;
      succeeds = outcome == 0 && old == value(current.right) * spread;
      if (succeeds) write(operand);
      break;
    default: break;
  }
  self_.registers[current.target] = fold(old);
  return succeeds;
}

bool Machine::perform_synchronisation(unsigned outcome) {
  const Byte object = statement().object;
  const Kind kind = statement().kind;
  if (((kind >= Kind::lock && kind <= Kind::write_lock) || kind == Kind::take) && !can_acquire())
    return false;
  switch (kind) {
    case Kind::section: state_.in_section = id_; break;
    case Kind::lock: state_.mutexes[object] = 1; break;
    case Kind::read_lock: state_.rwlock++; break;
    case Kind::write_lock: state_.rwlock = held_by_writer; break;
    case Kind::take: state_.semaphore--; break;
    case Kind::give: state_.semaphore++; break;
    case Kind::signal: wake(object, statement().alternative ? std::nullopt : std::optional(outcome)); break;
    case Kind::barrier:
      self_.queue = at_barrier;
      if (waiters(at_barrier) == program_.barrier) wake(at_barrier, std::nullopt);
      break;
    case Kind::spawn:
      state_.threads[object].phase = Thread::running;
      state_.threads[object].argument = value(statement().left);
      break;
    case Kind::join:
      if (!statement().alternative) self_.log = self_.log * join_factor + state_.threads[object].log;
      break;
    case Kind::count: self_.registers[statement().target] = state_.semaphore % value_count; break;
    case Kind::draw:
      self_.registers[statement().target] = random_number(state_.numbers_drawn);
      state_.numbers_drawn++;
      break;
    case Kind::identify:
      self_.registers[statement().target] = statement().alternative ? self_.argument : id_ == routine_.number;
      break;
    default: break;
  }
  return true;
}

void Machine::undo() {
  switch (statement().kind) {
    case Kind::section: state_.in_section = nobody; break;
    case Kind::spin_lock: write(0); break;
    case Kind::wait:
    case Kind::wait_until:
    case Kind::lock: state_.mutexes[statement().object] = 0; break;
    case Kind::read_lock: state_.rwlock--; break;
    default: state_.rwlock = 0;
  }
}

void Machine::keep_order(bool succeeded, Effect& effect) {
  const Statement& current = statement();
  switch (instruction().code) {
    case Code::peek: keep_order_of_load(); break;
    case Code::try_increment: keep_order_of_attempt(succeeded); break;
    case Code::perform: keep_order_of_statement(succeeded, effect); break;
    case Code::undo:
      if (current.kind == Kind::spin_lock) {
        state_.order.store(id_, address(), current.orders.store);
      } else {
        touch_mutex(false, effect);
        state_.order.unlock(id_, current.object);
      }
      break;
    default: throw std::logic_error("happens-before is not kept for this instruction");
  }
}

void Machine::keep_order_of_statement(bool succeeded, Effect& effect) {
  const Statement& current = statement();
  HappensBefore& order = state_.order;
  if (current.kind <= Kind::exit || current.kind == Kind::identify) return;
  switch (current.kind) {
    case Kind::load:
    case Kind::spin: keep_order_of_load(); break;
    case Kind::store:
      if (current.place.region == Place::Region::plain)
        order.access(id_, address(), true);
      else
        order.store(id_, address(), current.orders.store);
      break;
    case Kind::add:
    case Kind::exchange:
    case Kind::spin_lock: order.update(id_, address(), current.orders.update); break;
    case Kind::compare_exchange: keep_order_of_attempt(succeeded); break;
    case Kind::fence: order.fence(id_, current.orders.update); break;
    case Kind::lock:
      // Taking a mutex does not order the use of the mutex itself.
      touch_mutex(false, effect);
      if (succeeded) order.lock(id_, current.object);
      break;
    case Kind::initialise:
      effect.initialises_held_mutex = state_.mutexes[current.object] != 0;
      touch_mutex(true, effect);
      break;
    case Kind::spawn: order.order_threads(id_, current.object); break;
    case Kind::join: order.order_threads(current.object, id_); break;
    default: throw std::logic_error("happens-before is not kept for this statement");
  }
}

void Machine::keep_order_of_load() {
  if (statement().place.region == Place::Region::plain)
    state_.order.access(id_, address(), false);
  else
    state_.order.load(id_, address(), statement().orders.load);
}

void Machine::keep_order_of_attempt(bool succeeded) {
  if (succeeded)
    state_.order.update(id_, address(), statement().orders.update);
  else
    state_.order.load(id_, address(), statement().orders.failure);
}

void Machine::touch_mutex(bool initialises, Effect& effect) {
  const unsigned variable = HappensBefore::variable_of_mutex(statement().object);
  effect.races_with_initialisation = state_.order.races(id_, variable, initialises);
  state_.order.access(id_, variable, initialises);
}

void Machine::wake(Byte queue, std::optional<unsigned> only) {
  unsigned number = 0;
  for (Thread& thread : state_.threads) {
    if (thread.queue != queue) continue;
    if (!only || *only == number) thread.queue = awake;
    number++;
  }
}

std::vector<State> initial_states(const Program& program, std::span<const Routine> routines) {
  const auto values_of = [&](unsigned input) -> Byte { return program.inputs > input ? value_count : 1; };
  std::vector<State> states;
  for (Byte first = 0; first < values_of(0); first++) {
    for (Byte second = 0; second < values_of(1); second++) {
      State state{.inputs = {first, second}, .semaphore = program.semaphore, .spurious = program.spurious};
      state.threads[0].phase = Thread::running;
      Byte thread = 0;
      for (const Routine& routine : routines) {
        Machine(program, routine, state, thread).run_private();
        thread++;
      }
      states.push_back(state);
    }
  }
  return states;
}

}  // namespace oracle
