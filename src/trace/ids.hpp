#pragma once

#include <cstdint>
#include <type_traits>

namespace heddle::inline trace {

/// A place in the program: an index into `ProgramMap::sites`.
enum class SiteId : std::uint32_t { none = 0 };

/// An index into `Trace::nodes`. A concrete value has none.
enum class NodeId : std::uint32_t { none = 0 };

/// An index into `Trace::events`.
enum class EventId : std::uint32_t { none = UINT32_MAX };

/// An index into a runner's table of thread names. It means the same thread in every run.
enum class ThreadId : std::uint16_t { main = 0, none = UINT16_MAX };

/// Where a NUL-terminated string starts in `Trace::text`.
enum class TextId : std::uint32_t { empty = 0 };

template <class Id>
  requires std::is_enum_v<Id>
constexpr std::underlying_type_t<Id> index(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

/// Threads that one search can tell apart, live or not.
inline constexpr unsigned max_threads = 4000;

/// A thread is the `ordinal`-th that its `creator` made, whatever the schedule.
struct ThreadName {
  ThreadId creator = ThreadId::none;
  std::uint16_t ordinal = 0;

  bool operator==(const ThreadName&) const = default;
};

/// Bytes of the program's memory. Addresses are the same under every schedule, so they serve as names.
struct Range {
  std::uint64_t address = 0;
  std::uint64_t size = 0;

  [[nodiscard]] constexpr std::uint64_t end() const { return address + size; }
  [[nodiscard]] constexpr bool overlaps(const Range& other) const {
    return address < other.end() && other.address < end();
  }
  bool operator==(const Range&) const = default;
};

}  // namespace heddle::inline trace
