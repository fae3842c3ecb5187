#include "instructions.hpp"

#include <stdexcept>

namespace oracle {
namespace {

using Code = Instruction::Code;

class Flattener {
 public:
  std::vector<Instruction> thread(const Block& statements) {
    block(statements);
    code_.push_back({});
    if (code_.size() >= UINT8_MAX) throw std::length_error("a thread is too long for the enumerator");
    return code_;
  }

 private:
  [[nodiscard]] std::uint8_t here() const { return static_cast<std::uint8_t>(code_.size()); }

  std::uint8_t emit(Code code, const Statement& statement, std::uint8_t jump = 0) {
    code_.push_back({.code = code, .jump = jump, .depth = depth_, .statement = &statement});
    return here() - 1;
  }

  void block(const Block& statements) {
    for (const Statement& statement : statements) flatten(statement);
  }

  std::uint8_t wait(const Statement& statement) {
    // As in glibc, a waiter can be woken before it has unlocked.
    emit(Code::enqueue, statement);
    emit(Code::undo, statement);
    emit(Code::leave_queue, statement);
    return emit(Code::relock, statement);
  }

  void flatten(const Statement& statement) {
    const Kind kind = statement.kind;
    if (accesses_memory(statement)) emit(Code::fix_place, statement);
    switch (kind) {
      case Kind::observe: emit(Code::observe, statement); break;
      case Kind::branch: sides(statement, emit(Code::branch, statement)); break;
      case Kind::wait: sides(statement, wait(statement)); break;
      case Kind::increment: {
        const std::uint8_t load = emit(Code::peek, statement);
        emit(Code::try_increment, statement, statement.alternative ? load : here());
        break;
      }
      case Kind::wait_until: {
        const std::uint8_t entry = emit(Code::jump, statement);
        wait(statement);
        code_[entry].jump = here();
        emit(Code::peek, statement);
        emit(Code::loop_unless, statement, entry + 1);
        break;
      }
      case Kind::spin_lock: sides(statement, emit(Code::perform, statement, here())); break;
      case Kind::barrier:
        emit(Code::perform, statement);
        emit(Code::leave_barrier, statement);
        break;
      default: sides(statement, emit(Code::perform, statement));
    }
  }

  void sides(const Statement& statement, std::uint8_t fork) {
    const Kind kind = statement.kind;
    if (has_two_sides(statement)) emit(Code::note_success, statement);
    if (kind == Kind::spin_lock) depth_++;
    block(statement.body);
    if (kind == Kind::spin_lock) depth_--;
    if (kind == Kind::spin_lock || kind == Kind::section || (kind >= Kind::lock && kind <= Kind::write_lock))
      emit(Code::undo, statement);
    if (!has_two_sides(statement)) return;
    const std::uint8_t skip = emit(Code::jump, statement);
    code_[fork].jump = here();
    emit(Code::note_failure, statement);
    block(statement.otherwise);
    code_[skip].jump = here();
  }

  std::vector<Instruction> code_;
  std::uint8_t depth_ = 0;
};

}  // namespace

std::vector<Routine> flatten(const Program& program) {
  std::vector<Routine> routines;
  for (std::size_t thread = 0; thread < program.threads.size(); thread++) {
    const std::uint8_t number = routine_of(program, static_cast<std::uint8_t>(thread));
    routines.push_back({number, Flattener().thread(program.threads[number])});
  }
  return routines;
}

}  // namespace oracle
