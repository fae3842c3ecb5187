#include "report/delay.hpp"

#include <fmt/core.h>

#include "report/text.hpp"

namespace heddle::report {

std::vector<std::string> explain_delay(const Finding& finding) {
  if (!finding.delay) return {};
  const Delay& delay = *finding.delay;
  const std::string place = delay.place.line != 0 ? " at " + brief_place(delay.place) : "";
  return {fmt::format("This run needs {} to be held up for {}, so that the sleep or time-out{} ends first.",
                      name_of(delay.thread), duration_text(delay.nanoseconds), printable(place)),
          "If that cannot happen, check with --sleeps order."};
}

}  // namespace heddle::report
