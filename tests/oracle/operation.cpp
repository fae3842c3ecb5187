#include "operation.hpp"

namespace oracle {
namespace {

using Code = Instruction::Code;
using Type = Operation::Type;

Operation access(Type type, const Statement& statement, unsigned address, Ordering order) {
  return {.type = type,
          .location = static_cast<Byte>(address),
          .size = static_cast<Byte>(statement.place.form == Place::Form::wide ? 2 : 1),
          .order = is_plain(statement) ? Ordering::plain : order,
          .failure = statement.orders.failure};
}

Operation on_object(unsigned location, Role role = Role::none, Type type = Type::on_object) {
  return {.type = type, .location = static_cast<Byte>(location), .role = role};
}

/// To free memory is to write all of it.
constexpr Operation free_heap = {.type = Type::store,
                                 .location = static_cast<Byte>(Place::Region::heap) * cell_count,
                                 .size = cell_count,
                                 .order = Ordering::plain};

Operation perform(const Statement& statement, unsigned address) {
  const Orders& orders = statement.orders;
  switch (statement.kind) {
    case Kind::load:
    case Kind::spin: return access(Type::load, statement, address, orders.load);
    case Kind::store: return access(Type::store, statement, address, orders.store);
    case Kind::add:
    case Kind::exchange:
    case Kind::compare_exchange:
    case Kind::spin_lock: return access(Type::update, statement, address, orders.update);
    case Kind::release: return free_heap;
    case Kind::fence:
      return {.type = orders.update == Ordering::relaxed ? Type::local : Type::fence, .order = orders.update};
    case Kind::lock: return on_object(first_mutex + statement.object, Role::acquire);
    case Kind::read_lock: return on_object(the_rwlock, Role::acquire_shared);
    case Kind::write_lock: return on_object(the_rwlock, Role::acquire);
    case Kind::signal: return on_object(first_condition + statement.object);
    case Kind::take: return on_object(the_semaphore, Role::acquire);
    case Kind::give: return on_object(the_semaphore, Role::release);
    case Kind::barrier: return on_object(the_barrier);
    case Kind::spawn: return {.type = Type::create, .other = statement.object};
    case Kind::join: return {.type = Type::join, .other = statement.object};
    default: return {};
  }
}

Operation undo(const Statement& statement, unsigned address) {
  switch (statement.kind) {
    case Kind::spin_lock: return access(Type::store, statement, address, statement.orders.store);
    case Kind::wait:
    case Kind::wait_until:
    case Kind::lock: return on_object(first_mutex + statement.object, Role::release);
    case Kind::read_lock: return on_object(the_rwlock, Role::release_shared);
    case Kind::write_lock: return on_object(the_rwlock, Role::release);
    default: return {};
  }
}

}  // namespace

Operation operation_of(const Instruction& instruction, unsigned address) {
  if (instruction.code == Code::end) return {.type = Type::finish};
  const Statement& statement = *instruction.statement;
  const unsigned queue = first_condition + statement.object;
  switch (instruction.code) {
    case Code::perform: return perform(statement, address);
    case Code::peek: return access(Type::load, statement, address, statement.orders.load);
    case Code::try_increment: return access(Type::update, statement, address, statement.orders.update);
    case Code::undo: return undo(statement, address);
    case Code::enqueue: return on_object(queue);
    case Code::leave_queue:
      return on_object(statement.patience == Patience::timed ? queue : no_location, Role::none, Type::resume);
    case Code::relock: return on_object(first_mutex + statement.object, Role::acquire);
    case Code::leave_barrier: return {.type = Type::resume};
    default: return {};
  }
}

}  // namespace oracle
