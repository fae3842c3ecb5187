// The words in which every format says what a finding owes to weak memory orders.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/report.hpp"

namespace heddle::report {

std::string_view name_of(MemoryOrder order);
/// "load", "failed compare-exchange" and so on.
std::string_view name_of(StrongerOrder::Operation operation);

/// The step's action, marked if it is stale.
std::string marked_action(const Step& step);

/// One line about a stale step, such as "missed", and the step that it names.
struct StaleLine {
  std::string text;
  /// The index of the step.
  std::optional<std::size_t> step;
};

/// For each stale step: a line for the step itself, and lines for the writes that it read and passed over.
std::vector<std::vector<StaleLine>> explain_stale_steps(const Finding& finding);

/// What goes above `Finding::stronger_orders`.
std::string stronger_orders_title(const Finding& finding);
/// "load: relaxed -> acquire".
std::string change_text(const StrongerOrder& change);

}  // namespace heddle::report
