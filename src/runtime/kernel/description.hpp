// Open file descriptions on which a thread can wait. Files have none.
#pragma once

#include <poll.h>

#include <cerrno>

#include "runtime/kernel/descriptor_steps.hpp"
#include "runtime/kernel/message.hpp"
#include "runtime/memory/clocks.hpp"
#include "trace/descriptor_step.hpp"

namespace heddle::rt::inline kernel {

class Description;

/// Bits such as `POLLIN`, which epoll's equal.
using PollEvents = std::uint32_t;

inline constexpr PollEvents readable = POLLIN | POLLRDNORM;
inline constexpr PollEvents writable = POLLOUT | POLLWRNORM;
/// These are reported whether they were asked for or not.
inline constexpr PollEvents unmaskable = POLLERR | POLLHUP;
inline constexpr PollEvents any_event = UINT16_MAX;

/// What descriptions that lead to the same thing share, such as the two ends of a pipe.
struct KernelObject {
  /// Each call acquires and releases it, as if it were a lock. That hides no race, since the search tries the
  /// calls in each order.
  ClockId clock = new_clock();
  Slot slot = new_slot();
  Users users;
  /// A loop that polls in vain waits for this count to change.
  Word changes = 0;
};

/// A description's place in an epoll set.
struct Interest {
  Description* set;
  Description* target;
  Interest* next_of_target;
};

/// The methods of a description never block, and are called within a step. Those that return a number give
/// what the system call does, and `-EAGAIN` where that would block.
class Description {
 public:
  Description(DescriptorKind what, KernelObject& shared) : kind(what), object(&shared) {}
  explicit Description(DescriptorKind what) : Description(what, run_arena().copy(KernelObject{})) {}
  Description(const Description&) = delete;
  Description& operator=(const Description&) = delete;

  /// What `poll` would report. It changes nothing, so the scheduler may ask too.
  [[nodiscard]] virtual PollEvents readiness() const;
  virtual long receive(Message& /*message*/) { return -EINVAL; }
  virtual long send(Message& /*message*/) { return -EINVAL; }
  /// As `FIONREAD`.
  [[nodiscard]] virtual long bytes_waiting() const;
  /// Whether all of its state is the real kernel's, so that another process could share it.
  [[nodiscard]] virtual bool is_in_kernel() const { return false; }
  /// Whether it keeps no boundaries between writes, so that a blocking write goes on after a part.
  [[nodiscard]] virtual bool is_byte_stream() const { return false; }
  /// Whether a read could get only a part of the bytes that are waiting.
  [[nodiscard]] virtual bool can_split_read() const { return is_byte_stream(); }
  /// How long a call may wait for `readable` or `writable`.
  [[nodiscard]] virtual Time time_limit(PollEvents /*wanted*/) const { return for_ever; }

  /// The first time after `after` at which a timer would make it ready.
  [[nodiscard]] virtual Time next_expiry(Time /*after*/) const { return for_ever; }
  /// The first time after `after` at which a read would count one more expiry than the first.
  [[nodiscard]] virtual Time next_overrun(Time /*after*/) const { return for_ever; }
  /// Comes before each step's use of the description. It touches all that `readiness` depends on, and lets
  /// the timers expire whose time has come.
  virtual void look() { touch(); }

  /// The running thread's step depends on the object.
  void touch() const;
  void acquire() const;
  void release() const;
  /// The running thread has found the description ready, and so learns what has made it so.
  virtual void acquire_causes() const { acquire(); }
  /// These events may have come about. Wakes the threads and epoll sets that wait for them.
  void notify(PollEvents events);
  /// The threads that wait for it, or for an epoll set that has it, may have to wake sooner than they
  /// thought.
  void note_new_expiry();
  [[nodiscard]] bool has_listeners() const { return interests != nullptr || holds != 0; }

  /// Whether it stays in its epoll sets when this process closes it, since another may still have it.
  [[nodiscard]] bool may_outlast_close() const;
  /// Takes `is_nonblocking` from the real descriptor.
  void read_flags();

  /// Drops one of `holds`.
  void let_go();
  /// If nothing refers to it any more.
  void close_if_unused();

  const DescriptorKind kind;
  KernelObject* object;
  /// A real descriptor. If the object is not `is_in_kernel`, this one only has its number, flags and options.
  int real = -1;
  bool is_nonblocking = false;
  /// This process is a child, and its parent made the description.
  bool is_inherited = false;
  // See shared_descriptions.hpp.
  bool is_shared = false;
  PollEvents last_readiness = 0;
  int remnant = -1;
  /// How many descriptors lead to it, and how many blocked calls keep it open.
  unsigned descriptor_count = 0;
  unsigned holds = 0;
  /// Counts the changes that a call can tell from whether it was already waiting, such as a `close`.
  unsigned disturbances = 0;
  Interest* interests = nullptr;
  /// The calls that have given it a number, and those whose footprint came from such a number.
  Deeds openings;
  Deeds lookups;

 protected:
  ~Description() = default;

  virtual void on_last_close() {}
  // For an epoll set.
  virtual void on_event(Interest& /*interest*/, PollEvents /*events*/) {}
  virtual void on_target_closed(Interest& /*interest*/) {}

  /// Passes on a read or write of the real descriptor, without blocking.
  long read_from_kernel(const Message& message) const;
  long write_to_kernel(const Message& message) const;

 private:
  long transfer(long number_for_one, long number_for_many, const Message& message) const;
};

/// In the run's arena.
template <class T, class... Arguments>
T& make_description(Arguments&&... arguments) {
  return *new (run_arena().make_uninitialized<T>()) T(static_cast<Arguments&&>(arguments)...);
}

/// What the kernel's `poll` reports for a descriptor.
PollEvents real_readiness(int descriptor);

}  // namespace heddle::rt::inline kernel
