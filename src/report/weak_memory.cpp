#include "report/weak_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/text.hpp"

namespace heddle::report {
namespace {

StaleLine line_about(std::string_view lead, const Finding& finding, std::size_t row) {
  const Step& step = finding.steps[row];
  const std::string place = step.place.line == 0 ? "" : " at " + brief_place(step.place);
  return {fmt::format("{}{}'s {}{}", lead, name_of(step.thread), printable(step.action), place), row};
}

}  // namespace

std::string_view name_of(MemoryOrder order) {
  constexpr std::array names = {"plain", "relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  return names.at(index(order));
}

std::string_view name_of(StrongerOrder::Operation operation) {
  constexpr std::array names = {
      "load", "store", "read-modify-write", "compare-exchange", "failed compare-exchange", "fence"};
  return names.at(index(operation));
}

std::string marked_action(const Step& step) {
  if (!step.missed) return step.action;
  return step.action + (step.reads() ? " (stale)" : " (overtaken)");
}

std::vector<std::vector<StaleLine>> explain_stale_steps(const Finding& finding) {
  std::vector<std::vector<StaleLine>> explanations;
  for (std::size_t row = 0; row < finding.steps.size(); row++) {
    const Step& step = finding.steps[row];
    if (!step.missed) continue;
    std::vector<StaleLine>& lines = explanations.emplace_back();
    lines.push_back(line_about("", finding, row));
    if (step.reads()) {
      lines.push_back(step.source ? line_about("saw ", finding, *step.source)
                                  : StaleLine{.text = "saw the initial value"});
      lines.push_back(line_about("and missed ", finding, *step.missed));
    } else {
      lines.push_back(line_about("took effect before ", finding, *step.missed));
    }
  }
  return explanations;
}

std::string stronger_orders_title(const Finding& finding) {
  const bool has_stale_step =
      std::ranges::any_of(finding.steps, [](const Step& step) { return step.missed.has_value(); });
  return fmt::format(
      "{} would {}",
      finding.stronger_orders.size() == 1 ? "This stronger order" : "Together, these stronger orders",
      has_stale_step ? "rule out this run" : "order the two accesses");
}

std::string change_text(const StrongerOrder& change) {
  return fmt::format("{}: {} -> {}", name_of(change.operation), name_of(change.order),
                     name_of(change.needed));
}

}  // namespace heddle::report
