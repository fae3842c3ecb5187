#include "report/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <vector>

#include "report/describe.hpp"
#include "report/reasons.hpp"
#include "report/text.hpp"

namespace heddle::report {
namespace {

constexpr double minute = 60;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;
constexpr double year = 365 * day;
/// Estimates are mostly right to within this factor, so the time to ask for has it as a margin.
constexpr double margin = 2;

/// The largest shares are named until they make up this much, or are this many.
constexpr double most = 0.75;
constexpr std::size_t max_named = 3;

class Tally {
 public:
  void add(const std::string& name, std::size_t count) {
    if (!name.empty()) counts_[name] += count;
    total_ += count;
  }
  [[nodiscard]] std::size_t total() const { return total_; }

  /// Such as "40 at a.c:7, 12 at a.c:9".
  [[nodiscard]] std::string largest(std::string_view preposition) const {
    std::vector<std::pair<std::string, std::size_t>> ranking(counts_.begin(), counts_.end());
    std::ranges::sort(ranking, [](const auto& a, const auto& b) {
      return std::tie(b.second, a.first) < std::tie(a.second, b.first);
    });
    ranking.resize(std::min(ranking.size(), max_named));
    std::string text;
    std::size_t named = 0;
    for (const auto& [name, count] : ranking) {
      if (static_cast<double>(named) >= most * static_cast<double>(total_)) break;
      append_item(text, fmt::format("{} {} {}", count, preposition, name));
      named += count;
    }
    return text;
  }

 private:
  std::map<std::string, std::size_t> counts_;
  std::size_t total_ = 0;
};

/// Steps that only start or end a thread, and those that heddle added, are none that the user could take out.
bool is_work(const Event& event) {
  constexpr EventKind others[] = {EventKind::start, EventKind::create, EventKind::join, EventKind::follow};
  return event.is_step() && !event.has(Event::check) && std::ranges::count(others, event.kind) == 0;
}

bool is_branch_on_input(const Event& event) {
  return event.kind == EventKind::branch || event.kind == EventKind::concretise;
}

Tally by_line(const ProgramMap& program, const Trace& trace, bool (*counts)(const Event&)) {
  std::map<SiteId, std::size_t> by_site;
  for (const Event& event : trace.events)
    if (counts(event)) by_site[event.site]++;
  Tally tally;
  for (const auto& [site, count] : by_site) tally.add(brief_place(place_of(program, site)), count);
  return tally;
}

/// Threads that one line creates count together.
Tally by_thread(const ProgramMap& program, const Trace& trace) {
  std::map<ThreadId, std::size_t> steps;
  std::map<std::string, std::vector<ThreadId>> created_at;
  for (const Event& event : trace.events) {
    if (is_work(event)) steps[event.thread]++;
    if (event.kind == EventKind::create)
      created_at[brief_place(place_of(program, event.site))].push_back(event.other);
  }
  Tally tally;
  tally.add("main", steps[ThreadId::main]);
  for (const auto& [place, threads] : created_at) {
    const std::string who = threads.size() == 1 ? "the thread" : "the " + counted(threads.size(), "thread");
    for (const ThreadId thread : threads)
      tally.add(fmt::format("{} created at {}", who, place.empty() ? "no known line" : place), steps[thread]);
  }
  return tally;
}

/// In the largest unit of which there are two, and with no more digits than an estimate has.
std::string rough_duration(double seconds, double (*round)(double), std::string_view gap) {
  constexpr double coarse = 10;
  double amount = seconds;
  std::string_view unit = "s";
  if (seconds >= 2 * hour) {
    amount = seconds / hour;
    unit = "h";
  } else if (seconds >= 2 * minute) {
    amount = seconds / minute;
    unit = gap.empty() ? "m" : "min";
  }
  amount = amount > 2 * coarse ? round(amount / coarse) * coarse : std::max(round(amount), 1.0);
  return fmt::format("{:.0f}{}{}", amount, gap, unit);
}

std::string in_words(double seconds) { return rough_duration(seconds, std::round, " "); }
std::string as_option(double seconds) { return rough_duration(seconds, std::ceil, ""); }

/// Empty if the forecast says nothing.
std::string what_time_would_do(const Forecast& forecast, double seconds_so_far, bool is_one_of_several) {
  if (forecast.seconds > 2 * margin * day)
    return fmt::format("it would take {}, so make the test smaller rather than raise --time",
                       forecast.seconds > 2 * margin * year ? "years" : "days or more");
  // A settled estimate far below the time already spent is plainly wrong.
  if (forecast.is_settled && forecast.seconds * margin > seconds_so_far) {
    const double seconds = std::max(forecast.seconds, seconds_so_far);
    return fmt::format("it needs about {} in all, so give it --time {}{}", in_words(seconds),
                       as_option(seconds * margin), is_one_of_several ? " and a --filter of its own" : "");
  }
  if (forecast.seconds > 2 * margin * seconds_so_far)
    return fmt::format("it probably needs more than {}; give it more with --time",
                       in_words(forecast.seconds / margin));
  return "";
}

}  // namespace

std::string what_to_make_smaller(const ProgramMap& program, const Trace& trace) {
  std::vector<std::string> parts;
  const Tally steps = by_line(program, trace, is_work);
  if (steps.total() > 0 && trace.threads.size() > 1)
    parts.push_back(fmt::format("{} ({}; {})", counted(steps.total(), "step"),
                                by_thread(program, trace).largest("by"), steps.largest("at")));
  const Tally branches = by_line(program, trace, is_branch_on_input);
  if (branches.total() > 0)
    parts.push_back(
        fmt::format("{} on inputs ({})", counted(branches.total(), "branch"), branches.largest("at")));
  if (parts.empty()) return "";
  return fmt::format("to shorten the search, cut down what a run has: {}", fmt::join(parts, ", and "));
}

std::string sentence_for(const Gap& time_limit, const Forecast& forecast, double seconds_so_far,
                         bool is_one_of_several) {
  const std::string usual = sentence_for(time_limit);
  const std::string advice = what_time_would_do(forecast, seconds_so_far, is_one_of_several);
  return advice.empty() ? usual : usual.substr(0, usual.find(';')) + "; " + advice;
}

}  // namespace heddle::report
