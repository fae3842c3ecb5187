#include "judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "c_source.hpp"
#include "enumerator.hpp"
#include "rules.hpp"
#include "shrinker.hpp"
#include "truth.hpp"

namespace oracle {
namespace {

/// A program is too large if it has more classes, or if they are not known and the first contender needs more
/// runs.
constexpr std::uint64_t max_runs = 2'000;
/// Otherwise a contender may take this many.
constexpr std::uint64_t patience = 100 * max_runs;
/// For a contender that never ends.
constexpr std::uint64_t samples = 100;

constexpr std::string_view program_prefix = "// program: ";

bool is_tried(const Contender& contender, const Program& program) {
  using heddle::solver::hash_of;
  if ((hash_of(encode(program)) + hash_of(contender.name)) % contender.rarity != 0) return false;
  if (!seeks_races(contender) && !uses(program, {Kind::section})) return false;
  if (!contender.options.symmetry && !has_twins(program)) return false;
  return !contender.options.preemptions || fits_interleavings(program);
}

std::set<std::uint64_t> distinct(const Observation& seen) {
  return {seen.classes.begin(), seen.classes.end()};
}

/// Whether all contenders with its equivalence that have this property meet the same classes.
bool has_fixed_classes(const Program& program, const Behaviour& truth, const Contender& contender,
                       const Observation& seen) {
  if (calls_library(program) || is_undefined(truth)) return false;
  if (contender.options.preemptions || contender.samples || !seeks_races(contender)) return false;
  return contender.equivalence == Equivalence::conflict_order ||
         (contender.options.symmetry && !has_hardened(seen));
}

struct Reference {
  std::string contender;
  Observation seen;
};

std::string compare_classes(const Observation& seen, const Reference& reference) {
  if (seen.watched != reference.seen.watched || distinct(seen) == distinct(reference.seen)) return "";
  return fmt::format("met {} classes, and {} met {}", distinct(seen).size(), reference.contender,
                     distinct(reference.seen).size());
}

}  // namespace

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
    const std::optional<Behaviour> truth = truth_of(programs[number], model_of(contenders_[0]));
    if (!truth || (truth->classes && truth->classes->all > max_runs)) {
      skipped_++;
    } else if (auto disagreement = examine(programs[number], *truth, *batch.start(number))) {
      found.push_back(std::move(*disagreement));
    }
  }
  return found;
}

std::optional<Disagreement> Judge::examine(const Program& program, const Behaviour& truth,
                                           heddle::runner::Runner& runner) {
  bool is_small = truth.classes && contenders_[0].equivalence == Equivalence::reads_from;
  std::map<Equivalence, Reference> references;
  for (Contender contender : contenders_) {
    if (!is_tried(contender, program)) continue;
    contender.options.semantics.spurious = program.spurious;
    const std::uint64_t limit = is_small ? patience : max_runs;
    const Observation seen = observe(runner, solver_, contender, contender.is_complete ? limit : samples);
    if (contender.is_complete && !is_small && !seen.ended) {
      skipped_++;
      return std::nullopt;
    }
    is_small = true;
    count(program, truth, contender, seen);

    std::string what = fault_of(program, truth, contender, seen);
    if (what.empty() && has_fixed_classes(program, truth, contender, seen)) {
      const auto first = references.try_emplace(contender.equivalence, contender.name, seen).first;
      what = compare_classes(seen, first->second);
    }
    if (!what.empty()) return Disagreement{program, contender.name, what};
  }
  compared_++;
  if (is_undefined(truth)) undefined_++;
  return std::nullopt;
}

void Judge::count(const Program& program, const Behaviour& truth, const Contender& contender,
                  const Observation& seen) {
  Statistics& statistics = statistics_[contender.name];
  statistics.programs++;
  statistics.runs += seen.runs;
  statistics.classes += distinct(seen).size();
  if (!seen.summary.gaps.empty()) statistics.gaps++;
  const ClassBounds bounds = class_bounds(program, truth, contender, seen);
  if (bounds.least == bounds.most) statistics.counted++;
  if (bounds.least > 0 && seen.classes.size() < truth.classes->all) statistics.reduced++;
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
