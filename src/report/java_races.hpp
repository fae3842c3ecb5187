// The message of a race in Java may have further clauses; see java/src/heddle/vm/ReportedRaces.java.
#pragma once

#include <algorithm>
#include <string_view>

#include "trace/trace.hpp"

namespace heddle::report {

constexpr std::string_view clause_of_owner = "; the memory belongs to ";
constexpr std::string_view clause_of_further_races = "; these lines also race on ";

/// Where the words on the two accesses end.
constexpr std::size_t end_of_first_clause(std::string_view message) {
  return std::min({message.find(clause_of_owner), message.find(clause_of_further_races), message.size()});
}

/// The class of a library's whose memory races. Empty for any other failure.
inline std::string_view library_class_of(const Trace& trace, const Failure& failure) {
  if (failure.kind != FindingKind::data_race) return {};
  std::string_view message = trace[failure.message];
  const std::size_t clause = message.find(clause_of_owner);
  if (clause == std::string_view::npos) return {};
  message.remove_prefix(clause + clause_of_owner.size());
  return message.substr(0, message.find(clause_of_further_races));
}

}  // namespace heddle::report
