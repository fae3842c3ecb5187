// What can go wrong in a run without being the program's doing.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "trace/ids.hpp"

namespace heddle::inline trace {

/// As `--fault` groups them.
enum class FaultKind : std::uint8_t { allocation, reuse, interrupt, short_transfer, io };

/// In the order of `FaultKind`.
inline constexpr auto fault_kind_names =
    std::to_array<std::string_view>({"allocation", "reuse", "interrupt", "short", "io"});

/// The kinds that a search tries.
struct FaultKinds {
  std::uint8_t bits = (1U << fault_kind_names.size()) - 1;

  [[nodiscard]] constexpr bool has(FaultKind kind) const { return (bits >> index(kind) & 1) != 0; }
  constexpr void add(FaultKind kind) { bits |= 1U << index(kind); }
  bool operator==(const FaultKinds&) const = default;
};

enum class Fault : std::uint8_t {
  none,
  no_memory,
  reused_address,
  interruption,    ///< `EINTR`
  short_transfer,  ///< a read or write handles fewer bytes than it could
  io_error,        ///< `EIO`
  no_space,        ///< `ENOSPC`
  no_descriptor,   ///< `EMFILE`
  no_thread,       ///< `EAGAIN`
  no_process,      ///< `EAGAIN`
};

/// Of any fault but `none`.
constexpr FaultKind kind_of(Fault fault) {
  switch (fault) {
    case Fault::no_memory: return FaultKind::allocation;
    case Fault::reused_address: return FaultKind::reuse;
    case Fault::interruption: return FaultKind::interrupt;
    case Fault::short_transfer: return FaultKind::short_transfer;
    default: return FaultKind::io;
  }
}

}  // namespace heddle::inline trace
