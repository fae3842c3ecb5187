#include "workers/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace heddle::workers {

Ledger::Units::iterator Ledger::settle(Units::iterator unit, Yield& yield) {
  if (yield.is_whole_search) {
    tally.void_results();
    has_whole_search = !split.empty();
  }
  tally.add(yield.tally);
  const auto place = yield.is_whole_search ? units.erase(units.begin(), units.end()) : units.erase(unit);
  return units.insert(place, std::move_iterator(yield.rest->begin()), std::move_iterator(yield.rest->end()));
}

std::set<Signature> Ledger::settled_failures() const {
  std::set<Signature> settled;
  for (const auto& [signature, doubt] : doubts)
    if (doubt.attempts >= max_attempts) settled.insert(signature);
  for (const Confirmed& each : findings) settled.insert(*each.witness.finding);
  return settled;
}

bool Ledger::has_found(const Signature& signature) const {
  return std::ranges::any_of(findings,
                             [&](const Confirmed& each) { return each.witness.finding == signature; });
}

bool Ledger::has_found_fatal() const {
  return std::ranges::any_of(findings, [](const Confirmed& each) { return is_fatal(each.finding.kind); });
}

std::vector<std::string> Ledger::reasons(const ProgramMap& program) const {
  CaveatLog all = caveats;
  for (const Reason& reason : tally.reasons) all.add(Caveat::Kind::reason, reason.message, reason.site);
  for (const auto& [signature, doubt] : doubts)
    if (!has_found(signature))
      all.add(
          Caveat::Kind::reason,
          fmt::format("a run met a failure ({}) that did not happen again in a new process; the program may "
                      "depend on something that heddle does not control",
                      name_of(signature.kind)),
          doubt.site);

  std::vector<std::string> result = all.sentences(Caveat::Kind::reason, program);
  if (!units.empty()) result.insert(result.begin(), stopped_because);
  if (tally.has_gaps && result.empty()) result.emplace_back("the strategy does not try every behaviour");
  return result;
}

Witness Ledger::witness_of(const NamedTest& example) const {
  Witness witness{.launch = launch, .test = example.test, .test_name = test};
  witness.launch.threads = example.threads;
  return witness;
}

void Ledger::add(Ledger shard) {
  if (has_whole_search || shard.has_whole_search) (has_whole_search ? shard.tally : tally).void_results();
  has_whole_search = has_whole_search || shard.has_whole_search;
  if (!shard.units.empty()) stopped_because = shard.stopped_because;
  units.insert(units.end(), shard.units.begin(), shard.units.end());
  tally.add(shard.tally);
  caveats.add_all(shard.caveats);
  for (const Confirmed& each : shard.findings)
    if (!has_found(*each.witness.finding)) findings.push_back(each);
  doubts.insert(shard.doubts.begin(), shard.doubts.end());
  examples.insert(examples.end(), shard.examples.begin(), shard.examples.end());
  add_distinct(notes, shard.notes);
  seconds += shard.seconds;
}

}  // namespace heddle::workers
