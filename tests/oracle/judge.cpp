#include "judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "c_source.hpp"
#include "relay.hpp"
#include "search/table.hpp"
#include "shrinker.hpp"

namespace oracle {
namespace {

using heddle::search::Order;

/// A program is too large if the enumerator or the first contender needs more.
constexpr std::size_t max_states = 50'000;
constexpr std::uint64_t max_runs = 2'000;
/// The others may then take this many.
constexpr std::uint64_t patience = 100 * max_runs;

constexpr std::string_view program_prefix = "// program: ";

std::string first_missing(const std::set<std::string>& wanted, const std::set<std::string>& had) {
  const auto missing =
      std::ranges::find_if(wanted, [&](const std::string& item) { return !had.contains(item); });
  return missing == wanted.end() ? "" : *missing;
}

/// Something in `part` that is not in `whole`.
std::string excess(const Behaviour& part, const Behaviour& whole) {
  const std::string finding = first_missing(part.findings, whole.findings);
  return finding.empty() ? first_missing(part.lines, whole.lines) : finding;
}

/// heddle's races are those of C11, where an attempt that fails orders nothing, and `free` is a write.
bool has_subtler_races(const Program& program) {
  return !needs_happens_before(program) && any_statement(program, [](const Statement& statement) {
    return statement.patience != Patience::blocking || statement.kind == Kind::release;
  });
}

bool seeks_races(const Contender& contender) {
  return contender.options.semantics.kinds.has(heddle::FindingKind::data_race);
}

bool has_sections(const Program& program) {
  return any_statement(program, [](const Statement& statement) { return statement.kind == Kind::section; });
}

bool is_undefined(const Behaviour& truth) {
  return truth.initialises_held_mutex || truth.races_with_initialisation;
}

std::string compare(const Program& program, Behaviour truth, const Contender& contender,
                    const Observation& seen) {
  if (!seen.ended) return "did not end";
  const bool is_verified = seen.summary.exhaustive && seen.summary.gaps.empty();
  const std::optional<unsigned> bound = contender.options.preemptions;
  if (is_undefined(truth)) {
    const bool may_miss = !truth.races_with_initialisation || (!is_verified && bound) ||
                          !seeks_races(contender) || (!is_verified && calls_library(program));
    return may_miss || seen.behaviour.findings.contains("data-race") ? ""
                                                                     : "missed a race with an initialisation";
  }
  const bool gives_up = !is_verified && calls_library(program);
  if (!is_verified && !bound && !gives_up)
    return "is inconclusive: " + (seen.summary.gaps.empty() ? "no gap" : describe(seen.summary.gaps[0]));

  Behaviour required;
  if (!gives_up)
    required = is_verified ? truth : enumerate(program, {.preemptions = bound}).value_or(Behaviour{});
  if (!seeks_races(contender)) required.findings.erase("data-race");
  if (const std::string item = excess(required, seen.behaviour); !item.empty())
    return "missed '" + item + "'";
  if (has_subtler_races(program)) truth.findings.insert("data-race");
  if (const std::string item = excess(seen.behaviour, truth); !item.empty()) return "made up '" + item + "'";

  if (contender.is_optimal && !gives_up && !seen.summary.figures.contains("hardenings") &&
      std::ranges::adjacent_find(seen.classes) != seen.classes.end())
    return "ran a class twice";
  return "";
}

std::set<std::uint64_t> distinct(const Observation& seen) {
  return {seen.classes.begin(), seen.classes.end()};
}

}  // namespace

std::vector<Contender> all_contenders() {
  const auto make = [](std::string_view name) { return heddle::search::strategy_named(name).make; };
  // Only then do atomic sections commute.
  heddle::search::SearchOptions no_races;
  no_races.semantics.kinds.remove(heddle::FindingKind::data_race);
  return {
      {.name = "dpor", .make = make("dpor"), .is_optimal = true},
      {.name = "flip", .make = make("flip")},
      {"dpor --ignore data-race", make("dpor"), no_races, true, 1},
      {"flip --ignore data-race", make("flip"), no_races, false, 2},
      {"egt", make("egt"), {}, true, 4},
      {"dpor --order random", make("dpor"), {.order = Order::random}, true, 8},
      {"flip --order bfs", make("flip"), {.order = Order::bfs}, false, 8},
      {"flip --order random", make("flip"), {.order = Order::random}, false, 8},
      {"flip --order coverage", make("flip"), {.order = Order::coverage}, false, 32},
      {"dpor --preemptions 0", make("dpor"), {.preemptions = 0}, false, 8},
      {"dpor --preemptions 1", make("dpor"), {.preemptions = 1}, false, 8},
      {"dpor --preemptions 2", make("dpor"), {.preemptions = 2}, false, 16},
      {"auto", make("auto"), {}, false, 8, true},
      {"dpor in units", in_relay(make("dpor")), {}, true, 8},
      {"flip in units", in_relay(make("flip")), {}, false, 32},
      {"auto in units", in_relay(make("auto")), {}, false, 32, true},
  };
}

std::string Disagreement::to_file() const {
  return fmt::format("// {} {}, with --spurious {}.\n{}{}\n{}", contender, what, program.spurious,
                     program_prefix, encode(program), to_c({&program, 1}));
}

std::optional<Program> read_program(const std::filesystem::path& file) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);)
    if (line.starts_with(program_prefix)) return decode(line.substr(program_prefix.size()));
  return std::nullopt;
}

std::vector<Disagreement> Judge::examine(std::span<const Program> programs, std::size_t most) {
  const Batch batch(programs);
  std::vector<Disagreement> found;
  for (std::size_t number = 0; number < programs.size() && found.size() < most; number++) {
    const std::optional<Behaviour> truth = enumerate(programs[number], {.states = max_states});
    if (!truth) {
      skipped_++;
    } else if (auto disagreement = examine(programs[number], *truth, *batch.start(number))) {
      found.push_back(std::move(*disagreement));
    }
  }
  return found;
}

std::optional<Disagreement> Judge::examine(const Program& program, const Behaviour& truth,
                                           heddle::runner::Runner& runner) {
  const std::uint64_t program_hash = heddle::solver::hash_of(encode(program));
  std::optional<Observation> first;
  for (const Contender& contender : contenders_) {
    if ((program_hash + heddle::solver::hash_of(contender.name)) % contender.rarity != 0) continue;
    if (!seeks_races(contender) && !has_sections(program)) continue;
    heddle::search::SearchOptions options = contender.options;
    options.semantics.spurious = program.spurious;
    Observation seen = observe(runner, solver_, contender.make, options, first ? patience : max_runs);
    if (!first && !seen.ended) {
      skipped_++;
      return std::nullopt;
    }
    Statistics& statistics = statistics_[contender.name];
    statistics.programs++;
    statistics.runs += seen.runs;
    statistics.classes += distinct(seen).size();

    std::string what = compare(program, truth, contender, seen);
    const bool has_fixed_classes = !calls_library(program) && !is_undefined(truth);
    if (what.empty() && has_fixed_classes && first && first->watched == seen.watched &&
        !options.preemptions && !contender.samples && seeks_races(contender) &&
        distinct(*first) != distinct(seen)) {
      what = fmt::format("met {} classes, and {} met {}", distinct(seen).size(), contenders_[0].name,
                         distinct(*first).size());
    }
    if (!what.empty()) return Disagreement{program, contender.name, what};
    if (!first) first = std::move(seen);
  }
  compared_++;
  return std::nullopt;
}

Disagreement Judge::shrink(const Disagreement& found) {
  std::vector<Contender> involved;
  for (const Contender& contender : contenders_)
    if (involved.empty() || contender.name == found.contender) involved.emplace_back(contender).rarity = 1;
  Judge judge(involved);
  Disagreement smallest = found;
  oracle::shrink(found.program, [&](std::span<const Program> programs) -> std::optional<std::size_t> {
    const std::vector<Disagreement> again = judge.examine(programs);
    if (again.empty()) return std::nullopt;
    smallest = again.front();
    return std::ranges::find(programs, smallest.program) - programs.begin();
  });
  return smallest;
}

}  // namespace oracle
