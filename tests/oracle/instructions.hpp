#pragma once

#include <cstdint>
#include <vector>

#include "program.hpp"

namespace oracle {

/// Part of a statement: at most one access or one operation on a synchronisation object.
struct Instruction {
  enum class Code : std::uint8_t {
    // These are private to the thread, and run with the instruction before them.
    jump,
    note_success,
    note_failure,
    observe,
    branch,       ///< jumps unless the statement's test holds
    loop_unless,  ///< jumps unless the test holds of the value last read
    fix_place,    ///< works out the address that the following accesses use

    /// The statement itself, or its first part. Jumps if it has two sides and fails.
    perform,
    peek,           ///< reads the statement's place
    try_increment,  ///< jumps if it fails
    undo,           ///< releases what the statement acquired, or a wait's mutex
    enqueue,
    leave_queue,
    relock,  ///< jumps if a timed wait expired
    leave_barrier,
    end,
  };

  Code code = Code::end;
  std::uint8_t jump = 0;
  /// How many spin locks are held around it.
  std::uint8_t depth = 0;
  const Statement* statement = nullptr;

  [[nodiscard]] bool is_private() const { return code < Code::perform; }
};

struct Routine {
  /// As `routine_of`.
  std::uint8_t number = 0;
  std::vector<Instruction> code;
};

/// What each thread runs. The instructions point into `program`.
std::vector<Routine> flatten(const Program& program);

}  // namespace oracle
