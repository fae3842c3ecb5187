#include "verdict/evidence.hpp"

#include <algorithm>
#include <map>

#include "report/text.hpp"

namespace heddle::verdict {

void CaveatLog::add(Caveat::Kind kind, std::string_view message, SiteId site) {
  if (!entries.contains(std::tuple(kind, message, site))) entries.emplace(kind, message, site);
}

void CaveatLog::add_all(const Trace& trace) {
  bool has_reason = false;
  for (const Caveat& caveat : trace.caveats) {
    add(caveat.kind, trace[caveat.message], caveat.site);
    has_reason = has_reason || caveat.kind == Caveat::Kind::reason;
  }
  if (trace.outcome == Outcome::cut && !has_reason) add(Caveat::Kind::reason, "a run was cut short");
}

std::vector<std::string> CaveatLog::sentences(Caveat::Kind kind, const ProgramMap& program) const {
  std::map<std::string, std::vector<std::string>> places_by_message;
  for (const auto& [its_kind, message, site] : entries) {
    if (its_kind != kind) continue;
    std::vector<std::string>& places = places_by_message[message];
    const SourceLine* line = program.line_of(site);
    if (line != nullptr && line->line != 0) add_distinct(places, {place_text(*line)});
  }
  constexpr std::size_t max_places = 8;
  std::vector<std::string> result;
  for (const auto& [message, places] : places_by_message) {
    std::string list;
    for (std::size_t i = 0; i < std::min(places.size(), max_places); i++)
      list += (i == 0 ? "" : ", ") + places[i];
    if (places.size() > max_places) list += " and " + counted(places.size() - max_places, "more line");
    result.push_back(message);
    if (!list.empty()) result.back() += " (" + list + ")";
  }
  return result;
}

void add_distinct(std::vector<std::string>& list, const std::vector<std::string>& more) {
  for (const std::string& item : more)
    if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

}  // namespace heddle::verdict
