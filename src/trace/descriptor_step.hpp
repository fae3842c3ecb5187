// What a step on a descriptor does, for people to read.
#pragma once

#include <bit>
#include <optional>

#include "trace/event.hpp"

namespace heddle::inline trace {

enum class DescriptorAction : std::uint8_t {
  make,
  set_up,
  read,
  write,
  connect,
  accept,
  poll,
  shut_down,
  close
};

enum class DescriptorKind : std::uint8_t { other, pipe, eventfd, socket, epoll, timerfd, signalfd };

/// It is kept in `Event::expected`.
struct DescriptorStep {
  static constexpr std::uint8_t present = 0xfd;

  /// The first that the call names, or -1.
  std::int32_t descriptor = -1;
  DescriptorAction action = DescriptorAction::set_up;
  DescriptorKind kind = DescriptorKind::other;
  /// The call names other descriptors too.
  std::uint8_t has_others = 0;
  std::uint8_t mark = present;

  [[nodiscard]] constexpr std::uint64_t packed() const { return std::bit_cast<std::uint64_t>(*this); }
};

constexpr std::optional<DescriptorStep> descriptor_step_of(const Event& event) {
  const auto step = std::bit_cast<DescriptorStep>(event.expected);
  if (is_memory_access(event.intent) || step.mark != DescriptorStep::present) return std::nullopt;
  return step;
}

}  // namespace heddle::inline trace
