#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "trace/program_map.hpp"
#include "trace/trace.hpp"

namespace heddle::verdict {

/// The reasons and assumptions of a search, each once.
struct CaveatLog {
  std::set<std::tuple<Caveat::Kind, std::string, SiteId>, std::less<>> entries;

  /// Allocates nothing for one that it knows, since a program may raise the same in every run.
  void add(Caveat::Kind kind, std::string_view message, SiteId site = SiteId::none);
  void add_all(const Trace& trace);
  void add_all(const CaveatLog& other) { entries.insert(other.entries.begin(), other.entries.end()); }

  /// One for each message, followed by its places.
  [[nodiscard]] std::vector<std::string> sentences(Caveat::Kind kind, const ProgramMap& program) const;
};

/// Appends those that `list` lacks.
void add_distinct(std::vector<std::string>& list, const std::vector<std::string>& more);

}  // namespace heddle::verdict
