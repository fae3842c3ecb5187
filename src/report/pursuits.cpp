#include <fmt/core.h>

#include "report/text.hpp"

namespace heddle::report {

std::string_view name_of(TargetStatus::State state) {
  constexpr std::string_view names[] = {"not reached", "reached", "confirmed"};
  return names[index(state)];
}

std::string pursuit_text(const TargetStatus& pursuit) {
  std::string places;
  for (const SourceLine& place : pursuit.places) places += (places.empty() ? "" : ", ") + place_text(place);
  std::string text = fmt::format("{} at {}: {}", printable(pursuit.title), places, name_of(pursuit.state));
  if (pursuit.state == TargetStatus::State::reached)
    return fmt::format("{}, with no {} there", text, name_of(pursuit.kind));
  if (pursuit.obstacle.what.empty()) return text;
  return fmt::format("{}; at {}, {}", text, place_text(pursuit.obstacle.place),
                     printable(pursuit.obstacle.what));
}

}  // namespace heddle::report
