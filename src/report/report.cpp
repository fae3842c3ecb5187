#include "report/report.hpp"

#include <algorithm>

namespace heddle::report {

std::string_view name_of(VerdictKind verdict) {
  switch (verdict) {
    case VerdictKind::verified: return "verified";
    case VerdictKind::inconclusive: return "inconclusive";
    default: return "bug";
  }
}

std::string name_of(ThreadId thread) {
  return thread == ThreadId::main ? "main" : "thread " + std::to_string(index(thread));
}

const SourceLine& CallStack::own_frame() const {
  const auto own = std::ranges::find_if(frames, &SourceLine::in_user_code);
  return own == frames.end() ? frames.front() : *own;
}

std::vector<SourceLine> Finding::locations() const {
  std::vector<SourceLine> result;
  const auto add = [&](const SourceLine& place) {
    const auto same = [&](const SourceLine& old) { return old.line == place.line && old.file == place.file; };
    if (std::ranges::none_of(result, same)) result.push_back(place);
  };
  for (const CallStack& stack : stacks) {
    add(stack.own_frame());
    for (const SourceLine& frame : stack.frames) add(frame);
  }
  return result;
}

std::size_t FileCoverage::Conditional::sides_taken() const {
  return std::count(taken.begin(), taken.end(), true);
}

std::uint64_t Report::stat(const std::string& name) const {
  const auto found = stats.find(name);
  return found == stats.end() ? 0 : found->second;
}

}  // namespace heddle::report
