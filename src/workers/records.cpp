#include "workers/records.hpp"

#include "search/interference/conclusion.hpp"
#include "support/check.hpp"
#include "support/codec.hpp"
#include "support/files.hpp"
#include "trace/encoding.hpp"
#include "workers/format_1.hpp"

// The codec finds a `transfer` function by argument-dependent look-up, so these are in its namespace.
namespace heddle::inline support {
namespace {

constexpr const char* damaged = "it is damaged";
constexpr const char* unknown_format = "it is damaged, or from another release of heddle";

void transfer_members(Encoder& encoder, const auto&... members) { encoder(sizeof...(members), members...); }

void transfer_members(Decoder& decoder, auto&... members) {
  auto left = decoder.read<std::size_t>();
  // A member that this release does not know could bear on the verdict.
  if (left > sizeof...(members)) throw UserError(unknown_format);
  const auto read_if_stored = [&](auto& member) {
    if (left == 0) return;
    decoder(member);
    left--;
  };
  (read_if_stored(members), ...);
}

}  // namespace

// A record is the number of its members, and then the members. One that the bytes lack keeps its default. So
// a later release may append members to a list below, and must never reorder or remove any. The types of
// trace/encoding.hpp have no such count, which is why the growing ones are listed here member by member.
#define HEDDLE_RECORD(Type, ...) \
  void transfer(auto& codec, MaybeConst<Type> auto& it) { transfer_members(codec, __VA_ARGS__); }

/// The members that `test_to_repeat` and `test_to_reach` set.
#define HEDDLE_TEST_MEMBERS(test)                                                                    \
  (test).inputs, (test).prefix, (test).lenient, (test).semantics.kinds, (test).semantics.spurious,   \
      (test).semantics.spinning, (test).semantics.keep_going, (test).watched.memory, (test).targets, \
      (test).limits.max_steps, (test).semantics.memory_model, (test).semantics.reads_from,           \
      (test).semantics.symmetry, (test).semantics.sleeps, (test).semantics.faults,                   \
      (test).semantics.fault_kinds.bits, (test).limits.max_unrecorded_steps

HEDDLE_RECORD(runner::InputStream, it.kind, it.size, it.path)
HEDDLE_RECORD(runner::Launch, it.executable, it.arguments, it.streams, it.threads, it.allow_side_effects,
              it.abort_discards, it.max_input_objects, it.suppressions, it.max_input_length, it.start_time)
HEDDLE_RECORD(runner::Recipe, it.directory, it.files, it.options, it.entry, it.arrays)

HEDDLE_RECORD(search::InterferenceOptions, it.core_guidance, it.deduplication, it.priority)
HEDDLE_RECORD(search::GuidedOptions, it.backtracking, it.detours, it.summaries)
HEDDLE_RECORD(search::InterferenceResults, it.level, it.branches, it.failures, it.finished_degree,
              it.final_degree, it.has_given_up, it.is_approximate)
HEDDLE_RECORD(search::SearchOptions, it.semantics.kinds, it.semantics.spurious, it.semantics.keep_going,
              it.limits.max_steps, it.seed, it.order, it.depth, it.preemptions, it.interferences,
              it.interference, it.checkpoint_megabytes, it.targets, it.warnings, it.memory_model, it.symmetry,
              it.semantics.sleeps, it.semantics.faults, it.semantics.fault_kinds.bits, it.guided)

HEDDLE_RECORD(report::CallStack, it.title, it.frames)
HEDDLE_RECORD(report::NamedValue, it.name, it.value, it.target)
HEDDLE_RECORD(report::InputObject, it.name, it.type, it.fields)
HEDDLE_RECORD(report::Step, it.thread, it.action, it.place, it.source, it.locks, it.preempts, it.fails,
              it.missed, it.is_other_side)
HEDDLE_RECORD(report::StrongerOrder, it.place, it.operation, it.order, it.needed)
HEDDLE_RECORD(report::Call, it.thread, it.text, it.result, it.begin, it.end)
HEDDLE_RECORD(report::Delay, it.thread, it.nanoseconds, it.place)
HEDDLE_RECORD(report::Finding, it.kind, it.message, it.test, it.stacks, it.inputs, it.objects, it.steps,
              it.output, it.witness, it.run, it.dropped_output_lines, it.stronger_orders, it.delay, it.memory,
              it.fingerprint, it.is_known, it.calls)
HEDDLE_RECORD(report::Coverage::Moment, it.seconds, it.branches_covered)

HEDDLE_RECORD(verdict::Exits, it.failing_statuses, it.test_progress, it.has_inputs)
HEDDLE_RECORD(verdict::Qualifications, it.gaps, it.assumptions, it.exits)
HEDDLE_RECORD(verdict::Shard, it.number, it.count)

HEDDLE_RECORD(findings::Signature, it.kind, it.lines)
HEDDLE_RECORD(findings::Origin, it.recipe, it.hash, it.sources)
HEDDLE_RECORD(findings::Witness, it.origin, it.launch, it.finding, it.message, it.test_name,
              HEDDLE_TEST_MEMBERS(it.test))
HEDDLE_RECORD(findings::KnownFinding, it.kind, it.test, it.fingerprint, it.lines)
HEDDLE_RECORD(findings::RecordedRun, it.threads, HEDDLE_TEST_MEMBERS(it.test))
HEDDLE_RECORD(findings::CoveringRun, it.run, it.blocks)
HEDDLE_RECORD(findings::UnconfirmedFailure, it.signature, it.site, it.run, it.ordinal)
HEDDLE_RECORD(findings::ConfirmedFinding, it.finding, it.witness)

HEDDLE_RECORD(workers::SearchConfiguration, it.launch, it.strategy, it.options, it.baseline)
HEDDLE_RECORD(workers::WorkerConfiguration, it.search, it.release, it.program, it.directory, it.first_run)
HEDDLE_RECORD(workers::WorkUnit, it.work, it.threads, it.weight, it.watched.memory, it.watched.sections)
HEDDLE_RECORD(Prospect, it.runs, it.percent, it.grounds)

/// The prospects of the targets are a member of their own, since `TargetStatus` cannot grow.
void transfer(auto& codec, MaybeConst<workers::Statistics> auto& it) {
  std::vector<Prospect> prospects;
  prospects.reserve(it.targets.size());
  for (const TargetStatus& target : it.targets) prospects.push_back(target.prospect);
  transfer_members(codec, it.figures, it.gaps, it.remarks, it.targets, it.is_incomplete, it.interference,
                   prospects);
  if constexpr (std::is_same_v<decltype(codec), Decoder&>) {
    prospects.resize(it.targets.size());
    for (std::size_t i = 0; i < prospects.size(); i++) it.targets[i].prospect = std::move(prospects[i]);
  }
}

HEDDLE_RECORD(workers::Job, it.unit, it.seconds, it.seconds_left, it.max_runs, it.max_bytes, it.parts,
              it.known_failures, it.covered)
HEDDLE_RECORD(workers::JobResult, it.statistics, it.remaining, it.is_whole_search, it.is_out_of_memory,
              it.weight_left, it.qualifications, it.covering_runs, it.failures)
HEDDLE_RECORD(workers::CoverageRecord, it.blocks, it.history)
HEDDLE_RECORD(workers::SearchState::Attempts, it.site, it.count, it.ran_out_of_time, it.run)
HEDDLE_RECORD(workers::SearchState, it.test, it.launch, it.units, it.statistics, it.qualifications,
              it.findings, it.attempts, it.covering_runs, it.notes, it.seconds, it.stopped_because, it.split,
              it.has_whole_search)
HEDDLE_RECORD(workers::CheckState, it.subject, it.origin, it.installation, it.configuration, it.keep_going,
              it.shard, it.format_1_options, it.assumptions, it.notes, it.searches, it.coverage, it.map)

}  // namespace heddle::inline support

namespace heddle::workers {
namespace {

constexpr std::string_view header = "heddle record 2\n";

/// What follows the header and the checksum.
std::string_view checked_body(std::string_view bytes, std::string_view expected_header) {
  if (!bytes.starts_with(expected_header)) throw UserError(unknown_format);
  bytes.remove_prefix(expected_header.size());
  const std::string_view checksum = bytes.substr(0, digest_of("").size());
  bytes.remove_prefix(checksum.size());
  if (digest_of(bytes) != checksum) throw UserError(damaged);
  return bytes;
}

}  // namespace

template <class Record>
std::string encode(const Record& record) {
  Encoder encoder;
  encoder(record);
  const std::string body = encoder.take();
  return std::string(header) + digest_of(body) + body;
}

template <class Record>
Record decode(std::string_view bytes) {
  Decoder decoder(checked_body(bytes, header), damaged);
  auto record = decoder.read<Record>();
  decoder.require(decoder.at_end());
  return record;
}

CheckState decode_saved_check(std::string_view bytes) {
  const bool is_format_1 = bytes.starts_with(format_1::header);
  CheckState state =
      is_format_1 ? format_1::read_check(checked_body(bytes, format_1::header)) : decode<CheckState>(bytes);
  if (state.searches.empty()) throw UserError(damaged);
  return state;
}

template std::string encode(const SearchConfiguration&);
template std::string encode(const WorkerConfiguration&);
template std::string encode(const Job&);
template std::string encode(const JobResult&);
template std::string encode(const CheckState&);
template WorkerConfiguration decode(std::string_view);
template Job decode(std::string_view);
template JobResult decode(std::string_view);

}  // namespace heddle::workers
