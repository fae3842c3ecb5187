// `fork`, and the parent's side of process_link.hpp.
//
// A fork copies all memory, so among threads it conflicts with every step. After it, processes meet only at
// descriptors, signals and shared mappings. The life of a child is part of the state of all threads' signals,
// since its end sends one.
#pragma once

#include "runtime/kernel/process_link.hpp"

namespace heddle::rt::inline kernel {

class Description;

struct Child {
  enum class State : std::uint8_t { alive, zombie, reaped };

  long id = 0;
  State state = State::alive;
  /// As `waitpid` reports it.
  Value status;
  Thread* proxy = nullptr;
  /// A thread has waited for it, so its proxy no longer keeps that thread from being alone.
  bool is_joined = false;

  long real_id = 0;
  /// Null once the real process is gone.
  Link* link = nullptr;
  Child* next = nullptr;
};

struct Processes : RunPart<Processes> {
  Processes();
  ~Processes();

  /// Oldest first.
  Child* children = nullptr;
  /// Counts the changes to their states, for the spin detector.
  Word changes = 0;
  /// The last step that the other processes have been told of.
  EventId last_shared = EventId::none;
  /// What was done before the steps on descriptors and shared memory: by threads, and by children.
  ClockId threads_clock = {};
  ClockId children_clock = {};

  /// A timer would have ended a child by now, which heddle assumes that none does.
  bool has_overdue_watchdog = false;

  /// Only in a child.
  Child* self = nullptr;
  const Thread* main_thread = &current();
  Value exit_status;
  /// The thread whose step the proxy has been asked to take.
  Thread* asking = nullptr;
  /// See child_threads.hpp.
  bool has_threads = false;
  unsigned first_own_rank = 0;
  unsigned steps_in_turn = 0;
  /// Of its threads' inputs and random numbers.
  std::uint32_t first_number = 0;
};

inline bool is_child_process() { return part<Processes>().self != nullptr; }

/// As `getpid` and `getppid`.
long own_process_id();
long parent_process_id();
/// The id by which the program knows a process that the kernel has named. Ends the run if there is none.
long id_for_real(long real_id);
/// Whether this process is a child, or has one that has not ended.
bool has_other_processes();

/// Returns what the system call does, in the parent and in the child. No handlers run.
long fork_process();
/// Whether some run has forked while there were other threads.
bool forks_among_threads();

/// Null if the run has made no such child.
Child* child_with_id(long id);
/// Within a step on all threads' signals.
void reap(Child& child);
/// The `SIGCHLD` for a child that has ended.
Signal notice_of_end(const Child& child);

/// Whether another process could notice the step, which is on a descriptor or on shared memory.
bool is_between_processes(const Event& step);
bool shares_memory();
bool is_shared_with_processes(Range name);

/// Shadows stay in the process that made them.
void refuse_input_between_processes();
void refuse_inputs_in_descriptors();
/// Only what the real kernel holds is the same for both processes.
void check_use_by_child(const Description& description);
[[noreturn]] void refuse_socket_in_child();

/// Returns when it is gone, and has closed its descriptors.
void end_real_process(Child& child);
/// As the run ends, whose outcome it returns. Their links stay, for the list of pending threads.
Outcome end_children(Outcome outcome);

}  // namespace heddle::rt::inline kernel
