#pragma once

#include "instructions.hpp"

namespace oracle {

/// A location is a byte of memory or one of these objects.
inline constexpr Byte first_mutex = memory_size;
inline constexpr Byte first_condition = first_mutex + pair;
inline constexpr Byte the_semaphore = first_condition + pair;
inline constexpr Byte the_rwlock = the_semaphore + 1;
inline constexpr Byte the_barrier = the_rwlock + 1;
inline constexpr Byte no_location = the_barrier + 1;

/// What an operation on a lock or a semaphore means for happens-before.
enum class Role : Byte { none, acquire, acquire_shared, release, release_shared };

/// An instruction as the memory model sees it.
struct Operation {
  enum class Type : Byte {
    local,
    load,
    store,
    update,  ///< or an attempt at one
    fence,
    on_object,
    /// Leaves a queue or a barrier. Only one that can expire has a location.
    resume,
    create,
    join,
    finish,
  };

  Type type = Type::local;
  Byte location = no_location;
  /// In bytes.
  Byte size = 1;
  Ordering order = Ordering::relaxed;
  /// Of an update that does not write.
  Ordering failure = Ordering::relaxed;
  Role role = Role::none;
  /// The thread that it creates or joins.
  Byte other = 0;
};

/// `address` is that of the statement's place.
Operation operation_of(const Instruction& instruction, unsigned address);

}  // namespace oracle
