#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>

namespace oracle {

/// How many classes of executions a program has. Two executions are of one class if each thread takes the
/// same path, each read has the same write, and each synchronisation object sees the same order of changes.
struct Classes {
  std::size_t all = 0;
  /// If twins are interchangeable, and the order at a barrier or a read-write lock does not count.
  std::size_t fewest = 0;
};

/// All that a program can be seen to do.
struct Behaviour {
  /// Each line that some run prints.
  std::set<std::string> lines;
  /// Kinds of finding, as heddle spells them.
  std::set<std::string> findings;
  /// After either of these, POSIX does not say what the program does.
  bool initialises_held_mutex = false;
  bool races_with_initialisation = false;
  /// The program has a data race or uses freed memory, and nothing else is known of it.
  bool is_undefined = false;

  // Only the axiomatic enumerator gives these.
  /// Some atomic access is weaker than `seq_cst` while another thread has yet to be joined.
  bool has_weak_access = false;
  std::optional<Classes> classes;
};

}  // namespace oracle
