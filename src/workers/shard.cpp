#include "workers/shard.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>

#include "support/files.hpp"
#include "support/codec.hpp"

namespace heddle::workers {
namespace {

/// Enough for most racing memory to show before the split, after which it would cost a shard its share.
constexpr std::uint64_t first_runs = 200;
constexpr std::size_t units_per_shard = 256;
constexpr std::size_t max_parts = 64;

class Divider {
 public:
  Divider(Explorer& explorer, Job terms) : explorer_(explorer), terms_(std::move(terms)) {
    terms_.covered.clear();
    end_.set(after(Seconds(terms_.seconds_left)));
  }

  Division divide(const Unit& whole, Shard shard) {
    std::optional<std::vector<Unit>> rest = work_on(whole, first_runs);
    // A strategy that cannot write its work down leaves all of it to the first shard.
    const std::size_t goal = rest ? units_per_shard * shard.count : 0;
    if (!rest && !is_out_of_budget()) common_.tally = {};
    add(rest.value_or(std::vector{whole}));
    for (std::size_t step = 0; step < goal && !units_.empty() && units_.size() < goal; step++)
      if (is_out_of_budget() || !cut_largest()) break;
    if (is_out_of_budget() && !units_.empty()) return {.common = std::move(common_)};

    if (shard.number != 1)
      for (auto& [name, figure] : common_.tally.figures) figure = 0;
    return {share_of(shard), hash(), std::move(common_)};
  }

 private:
  [[nodiscard]] bool is_out_of_budget() const {
    return end_.passed() || common_.tally.runs() >= terms_.max_runs;
  }

  /// Returns what is left after that many runs, in many parts.
  std::optional<std::vector<Unit>> work_on(const Unit& unit, std::uint64_t runs) {
    const std::uint64_t goal = std::min(common_.tally.runs() + runs, terms_.max_runs);
    Job job = terms_;
    job.unit = unit;
    job.parts = max_parts;
    while (true) {
      job.seconds_left = Seconds(end_.when() - Clock::now()).count();
      job.max_runs = goal - common_.tally.runs();
      job.settled = terms_.settled;
      Yield yield = explorer_.explore(job);
      collect(yield);
      if (!yield.rest || yield.rest->empty() || common_.tally.runs() >= goal || end_.passed())
        return std::move(yield.rest);
      job.unit.reset();
    }
  }

  void collect(Yield& yield) {
    for (Suspect& suspect : yield.suspects) {
      suspect.ordinal += common_.tally.runs();
      terms_.settled.insert(suspect.signature);
      common_.suspects.push_back(std::move(suspect));
    }
    if (yield.is_whole_search) {
      units_.clear();
      common_.tally.void_results();
    }
    common_.tally.add(yield.tally);
    common_.caveats.add_all(yield.caveats);
    common_.examples = std::move(yield.examples);
  }

  bool cut_largest() {
    auto largest = units_.extract(units_.begin());
    const Tally before = common_.tally;
    std::optional<std::vector<Unit>> rest = work_on(largest.mapped(), 1);
    if (rest) {
      add(std::move(*rest));
    } else {
      units_.insert(std::move(largest));
      common_.tally = before;
    }
    return rest.has_value();
  }

  /// Strategies give their oldest work first, and in a tree, a branch is about as deep as it has younger
  /// siblings.
  void add(std::vector<Unit> units) {
    for (std::size_t i = 0; i < units.size(); i++) units_.emplace(units.size() - i, std::move(units[i]));
  }

  /// Dealt to and fro, so that no shard always gets the largest of a round.
  [[nodiscard]] Ledger::Units share_of(Shard shard) const {
    Ledger::Units own;
    std::size_t dealt = 0;
    for (const auto& [depth, unit] : units_) {
      const std::size_t place = dealt++ % (2 * shard.count);
      if (std::min(place, 2 * shard.count - 1 - place) == shard.number - 1) own.push_back(unit);
    }
    return own;
  }

  [[nodiscard]] std::string hash() const {
    UnitWriter out;
    for (const auto& [depth, unit] : units_) {
      out(unit.work.value_or(""), unit.watched, unit.threads.size());
      for (const ThreadName& name : unit.threads) out(name.creator, name.ordinal);
    }
    return digest_of(out.take());
  }

  Explorer& explorer_;
  Job terms_;
  Deadline end_;
  /// By a guess at their depth.
  std::multimap<std::size_t, Unit, std::greater<>> units_;
  Yield common_;
};

}  // namespace

Division divide(Explorer& explorer, const Unit& whole, Shard shard, Job terms) {
  return Divider(explorer, std::move(terms)).divide(whole, shard);
}

}  // namespace heddle::workers
