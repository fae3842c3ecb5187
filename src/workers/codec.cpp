#include "workers/codec.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "support/files.hpp"
#include "commands/state.hpp"
#include "support/codec.hpp"
#include "support/check.hpp"

namespace nlohmann {

template <class Value>
struct adl_serializer<std::optional<Value>> {
  static void to_json(json& out, const std::optional<Value>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<Value>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<Value>());
  }
};

/// Its size, and eight to a byte.
template <>
struct adl_serializer<std::vector<bool>> {
  static void to_json(json& out, const std::vector<bool>& bits) {
    std::vector<std::uint8_t> bytes((bits.size() + 7) / 8);
    for (std::size_t i = 0; i < bits.size(); i++) bytes[i / 8] |= bits[i] << (i % 8);
    out = json::array({bits.size(), json::binary(std::move(bytes))});
  }
  static void from_json(const json& in, std::vector<bool>& bits) {
    const std::vector<std::uint8_t>& bytes = in.at(1).get_binary();
    bits.resize(std::min(in.at(0).get<std::size_t>(), bytes.size() * 8));
    for (std::size_t i = 0; i < bits.size(); i++) bits[i] = (bytes[i / 8] >> (i % 8) & 1) != 0;
  }
};

}  // namespace nlohmann

namespace heddle::workers {

using Json = nlohmann::json;

// These come by the thousand, so their members go unnamed.
void to_json(Json& out, const Move& move) { out = Json::array({move.thread, move.choice, move.site}); }
void from_json(const Json& in, Move& move) { move = {in.at(0), in.at(1), in.at(2)}; }

void to_json(Json& out, const InputValue& input) {
  out = Json::array({input.variable.ordinal, input.variable.thread, input.variable.width,
                     static_cast<std::uint64_t>(input.value >> 64), static_cast<std::uint64_t>(input.value)});
}
void from_json(const Json& in, InputValue& input) {
  input = {{in.at(0), in.at(1), in.at(2)},
           Bits{in.at(3).get<std::uint64_t>()} << 64 | in.at(4).get<std::uint64_t>()};
}

// A member that a file lacks keeps its default, so records can grow within one format.
#define HEDDLE_RECORD NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

HEDDLE_RECORD(Range, address, size)
HEDDLE_RECORD(SourceLine, file, line, column, function, in_user_code)
HEDDLE_RECORD(TargetBlock, target, block, line)
HEDDLE_RECORD(Warning, title, kind, places)
HEDDLE_RECORD(Waypoint, what, place)
HEDDLE_RECORD(TargetStatus, title, kind, is_given, places, state, remoteness, obstacle, trace, refinements)
HEDDLE_RECORD(ThreadName, creator, ordinal)
HEDDLE_RECORD(FindingKinds, bits)
HEDDLE_RECORD(RunSettings, keep_going, spurious, kinds, max_steps, seed)
// Only what `test_to_reach` sets.
HEDDLE_RECORD(Test, spinning, lenient, keep_going, spurious, kinds, max_steps, inputs, watched, prefix,
              targets)
HEDDLE_RECORD(InputStream, kind, size, path)
HEDDLE_RECORD(Launch, executable, arguments, streams, threads, allow_side_effects, abort_discards,
              max_input_objects)
HEDDLE_RECORD(InterferenceOptions, core_guidance, deduplication, priority)
HEDDLE_RECORD(SearchOptions, settings, order, depth, preemptions, interferences, interference,
              checkpoint_megabytes, targets, warnings)
HEDDLE_RECORD(Reason, message, site)
HEDDLE_RECORD(Signature, kind, lines)
HEDDLE_RECORD(CaveatLog, entries)

HEDDLE_RECORD(Assignment, launch, strategy, options)
HEDDLE_RECORD(Briefing, assignment, release, program, directory, first_run)
HEDDLE_RECORD(Unit, work, watched, threads, weight)
HEDDLE_RECORD(Job, unit, seconds, seconds_left, max_runs, max_bytes, parts, settled, covered)
HEDDLE_RECORD(NamedTest, test, threads)
HEDDLE_RECORD(Example, run, blocks)
HEDDLE_RECORD(Suspect, signature, site, run, ordinal)
HEDDLE_RECORD(Tally, figures, reasons, remarks, pursuits, has_gaps)
HEDDLE_RECORD(Yield, tally, rest, is_whole_search, is_out_of_memory, weight_left, caveats, examples, suspects)

HEDDLE_RECORD(CallStack, title, frames)
HEDDLE_RECORD(NamedValue, name, value, target)
HEDDLE_RECORD(InputObject, name, type, fields)
HEDDLE_RECORD(Step, thread, action, place, source, locks, preempts, fails)
HEDDLE_RECORD(Finding, kind, message, test, stacks, inputs, objects, steps, output, witness, run)
HEDDLE_RECORD(Recipe, directory, files, options, entry, arrays)
HEDDLE_RECORD(Origin, recipe, hash, sources)
HEDDLE_RECORD(Witness, launch, test, finding, message, test_name)
HEDDLE_RECORD(Confirmed, finding, witness)
HEDDLE_RECORD(Ledger::Doubt, site, attempts)
HEDDLE_RECORD(Ledger, test, launch, units, tally, caveats, findings, doubts, examples, notes, seconds, split,
              has_whole_search, stopped_because)
HEDDLE_RECORD(Coverage::Moment, seconds, branches_covered)
HEDDLE_RECORD(CoverageRecord, blocks, history)
HEDDLE_RECORD(Shard, number, count)
HEDDLE_RECORD(State, subject, strategy, origin, options, shard, assumptions, notes, ledgers, coverage, map)

namespace {

constexpr std::string_view header = "heddle record 1\n";

void for_each_unit(auto& /*record*/, const auto& /*action*/) {}
void for_each_unit(Job& job, const auto& action) {
  if (job.unit) action(*job.unit);
}
void for_each_unit(Yield& yield, const auto& action) {
  if (yield.rest) std::ranges::for_each(*yield.rest, action);
}
void for_each_unit(State& state, const auto& action) {
  for (Ledger& ledger : state.ledgers) std::ranges::for_each(ledger.units, action);
}

}  // namespace

template <class Record>
std::string encode(const Record& record) {
  // The units' work is most of the bytes, and the CBOR library would read it one by one, so it goes ahead.
  Record hollow = record;
  std::vector<std::string> works;
  for_each_unit(hollow, [&](Unit& unit) {
    if (unit.work) works.push_back(std::exchange(*unit.work, ""));
  });
  std::string rest;
  Json::to_cbor(Json(hollow), rest);
  UnitWriter out;
  out(works, rest);
  const std::string body = out.take();
  return std::string(header) + digest_of(body) + body;
}

template <class Record>
Record decode(std::string_view bytes) {
  if (!bytes.starts_with(header)) throw UserError("it is damaged, or from another release of heddle");
  bytes.remove_prefix(header.size());
  const std::string_view checksum = bytes.substr(0, digest_of("").size());
  bytes.remove_prefix(checksum.size());
  if (digest_of(bytes) != checksum) throw UserError("it is damaged");
  try {
    UnitReader in(bytes);
    auto works = in.read<std::vector<std::string>>();
    auto record = Json::from_cbor(in.read<std::string>()).get<Record>();
    std::size_t taken = 0;
    for_each_unit(record, [&](Unit& unit) {
      if (!unit.work) return;
      UnitReader::require(taken < works.size());
      unit.work = std::move(works[taken++]);
    });
    return record;
  } catch (const Json::exception&) {
    throw UserError("it is damaged");
  }
}

template std::string encode(const Assignment&);
template std::string encode(const Job&);
template std::string encode(const Yield&);
template std::string encode(const State&);
template std::string encode(const Briefing&);
template Briefing decode(std::string_view);
template Job decode(std::string_view);
template Yield decode(std::string_view);
template State decode(std::string_view);

}  // namespace heddle::workers
