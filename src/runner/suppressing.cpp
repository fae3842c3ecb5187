#include "runner/suppressing.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <unordered_map>

#include "runner/suppressions.hpp"
#include "support/check.hpp"

namespace heddle::runner {
namespace {

using Type = Suppression::Type;
using Lines = std::vector<std::string>;

/// With its parameters, as ThreadSanitizer shows a function of C++. Empty for any other symbol.
std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return "";
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text != nullptr ? text.get() : "";
}

/// Finds the first suppression of one type that matches a site.
class SiteMatcher {
 public:
  /// An index into the lines.
  using Match = std::optional<std::size_t>;

  SiteMatcher(Type type, const Lines& lines, const ProgramMap& program) : program_(program) {
    for (std::size_t i = 0; i < lines.size(); i++) {
      Suppression suppression = Suppression::parse(lines[i]);
      if (suppression.type == type) suppressions_.emplace(i, std::move(suppression));
    }
    if (is_empty()) return;
    for (const Function& function : program.functions)
      if (function.entry != SiteId::none)
        functions_[function.entry] = first_match(demangled(function.symbol));
  }

  [[nodiscard]] bool is_empty() const { return suppressions_.empty(); }

  /// Any of the frames that the site stands for: its own, those that it was inlined into, and what it calls.
  Match anywhere(SiteId id) {
    const Site& site = program_[id];
    if (is_empty() || id == SiteId::none) return std::nullopt;
    if (Match match = of_library(id)) return match;
    if (Match match = site.name.starts_with("_Z") ? std::nullopt : of_text(site.name)) return match;
    if (site.kind == SiteKind::object) return std::nullopt;
    for (const std::uint32_t line : site.lines)
      if (Match match = of_line(line)) return match;
    return of_function(site);
  }

  Match innermost(SiteId id) {
    const Site& site = program_[id];
    if (is_empty() || site.lines.empty()) return std::nullopt;
    if (Match match = of_library(id)) return match;
    if (Match match = of_line(site.lines.front())) return match;
    return site.lines.size() == 1 ? of_function(site) : std::nullopt;
  }

  Match in_stack(std::span<const SiteId> stack) {
    for (const SiteId site : stack)
      if (Match match = anywhere(site)) return match;
    return std::nullopt;
  }

 private:
  [[nodiscard]] Match first_match(std::string_view text) const {
    for (const auto& [position, suppression] : suppressions_)
      if (suppression.matches(text)) return position;
    return std::nullopt;
  }

  /// The text must be one of the map's.
  Match of_text(std::string_view text) {
    const auto [entry, is_new] = texts_.try_emplace(text);
    if (is_new) entry->second = first_match(text);
    return entry->second;
  }

  Match of_line(std::uint32_t line) {
    const Match match = of_text(program_.lines[line].function);
    return match ? match : of_text(program_.lines[line].file);
  }

  Match of_library(SiteId id) { return of_text(program_.module_libraries.at(program_.module_of(id))); }

  /// The blocks of a function are numbered on from its entry.
  [[nodiscard]] Match of_function(const Site& site) const {
    const auto after = functions_.upper_bound(site.block);
    return after == functions_.begin() ? std::nullopt : std::prev(after)->second;
  }

  const ProgramMap& program_;
  std::map<std::size_t, Suppression> suppressions_;
  /// By entry.
  std::map<SiteId, Match> functions_;
  std::unordered_map<std::string_view, Match> texts_;
};

bool waits_for_lock(const PendingThread& thread) {
  const bool is_on_lock =
      thread.next.intent == EventKind::lock || thread.next.intent == EventKind::lock_shared;
  return thread.state == PendingThread::State::blocked && is_on_lock;
}

/// The threads that wait for each other's locks with `first`, which is among them; empty if there is no
/// cycle.
std::vector<const PendingThread*> lock_cycle_from(const PendingThread& first, const Trace& trace) {
  std::vector<const PendingThread*> cycle;
  const PendingThread* thread = &first;
  while (waits_for_lock(*thread) && cycle.size() < trace.pending.size()) {
    cycle.push_back(thread);
    const auto holder = std::ranges::find(trace.pending, thread->blocker,
                                          [](const PendingThread& each) { return each.next.thread; });
    if (holder == trace.pending.end()) break;
    thread = &*holder;
    if (thread == &first) return cycle;
  }
  return {};
}

bool is_call_on_mutex(const Site& site) {
  const auto is_named = [&](const char* prefix) { return site.name.starts_with(prefix); };
  return std::ranges::any_of(std::array{"pthread_mutex_", "pthread_rwlock_", "pthread_spin_", "mtx_"},
                             is_named);
}

class SuppressingRunner final : public Runner {
 public:
  SuppressingRunner(std::unique_ptr<Runner> runner, Lines lines)
      : runner_(std::move(runner)), lines_(std::move(lines)) {}

  [[nodiscard]] const ProgramMap& program() const override { return runner_->program(); }
  [[nodiscard]] std::uint64_t private_bytes(std::uint64_t exact_above) const override {
    return runner_->private_bytes(exact_above);
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return runner_->notes(); }

  const Trace& run(const Test& test) override {
    const Trace& trace = runner_->run(test);
    if (trace.failures.empty()) return trace;
    failures_.clear();
    assumptions_.assign(trace.assumptions.begin(), trace.assumptions.end());
    text_.assign(trace.text.begin(), trace.text.end());
    for (const Failure& failure : trace.failures) {
      const bool is_suppressed = suppress_deadlock(trace, failure) || suppress_misuse(trace, failure);
      if (!is_suppressed) failures_.push_back(failure);
    }
    trace_ = trace;
    trace_.failures = failures_;
    trace_.assumptions = assumptions_;
    trace_.text = text_;
    return trace_;
  }

 private:
  struct Suppressed {
    std::size_t line;
    SiteId site;
    SiteId other_site;
  };

  /// ThreadSanitizer knows only cycles of locks. So there must be one, and each must be matched.
  bool suppress_deadlock(const Trace& trace, const Failure& failure) {
    if (failure.kind != FindingKind::deadlock) return false;
    std::vector<Suppressed> cycles;
    for (const PendingThread& first : trace.pending) {
      SiteMatcher::Match match;
      std::vector<SiteId> sites;
      for (const PendingThread* thread : lock_cycle_from(first, trace)) {
        sites.push_back(thread->next.site);
        const SiteMatcher::Match own = deadlocks_.in_stack(trace[thread->stack]);
        if (own && (!match || own < match)) match = own;
      }
      if (sites.empty()) continue;
      if (!match) return false;
      cycles.push_back({*match, std::ranges::min(sites), std::ranges::max(sites)});
    }
    for (const Suppressed& cycle : cycles) assume_harmless(failure.kind, cycle);
    return !cycles.empty();
  }

  bool suppress_misuse(const Trace& trace, const Failure& failure) {
    const std::span<const SiteId> stack = trace[failure.stack];
    if (failure.kind != FindingKind::sync_misuse || stack.empty()) return false;
    const SiteMatcher::Match match = misuses_.in_stack(stack);
    if (!match || !is_call_on_mutex(program()[stack.front()])) return false;
    assume_harmless(failure.kind, {*match, failure.site, SiteId::none});
    assumptions_.push_back(
        {.kind = AssumptionKind::stop_at_ignored_finding, .subject = add_text(name_of(failure.kind))});
    return true;
  }

  void assume_harmless(FindingKind kind, const Suppressed& suppressed) {
    assumptions_.push_back({AssumptionKind::finding_suppressed, suppressed.site,
                            add_text(lines_[suppressed.line]), add_text(name_of(kind)),
                            index(suppressed.other_site)});
  }

  TextId add_text(std::string_view text) {
    const auto id = static_cast<TextId>(text_.size());
    text_.insert(text_.end(), text.begin(), text.end());
    text_.push_back('\0');
    return id;
  }

  std::unique_ptr<Runner> runner_;
  Lines lines_;
  SiteMatcher deadlocks_{Type::deadlock, lines_, runner_->program()};
  SiteMatcher misuses_{Type::mutex, lines_, runner_->program()};

  // The last trace that had failures, and the lists in which it differs from the other runner's.
  Trace trace_;
  std::vector<Failure> failures_;
  std::vector<AssumptionRecord> assumptions_;
  std::vector<char> text_;
};

}  // namespace

void put_suppressions(wire::Suppressions& block, const Lines& lines, const ProgramMap& program) {
  SiteMatcher races(Type::race, lines, program);
  SiteMatcher top_frames(Type::race_top, lines, program);
  if (races.is_empty() && top_frames.is_empty()) return;
  if (program.sites.size() > block.sites.capacity)
    throw UserError("the program is too large for suppressions");

  block.text.push('\0');
  std::vector<std::uint32_t> offsets;
  for (const std::string& line : lines) {
    if (block.text.size + line.size() >= block.text.capacity)
      throw UserError("there are too many suppressions");
    offsets.push_back(block.text.size);
    for (const char character : line) block.text.push(character);
    block.text.push('\0');
  }
  const auto offset_of = [&](SiteMatcher::Match match) { return match ? offsets[*match] : 0; };
  for (std::uint32_t number = 1; number < program.sites.size(); number++) {
    const auto id = static_cast<SiteId>(number);
    const wire::SuppressedSite site = {offset_of(races.anywhere(id)), offset_of(top_frames.innermost(id))};
    if (site.anywhere == 0 && site.innermost == 0) continue;
    // The sites between are zero already.
    block.sites[number] = site;
    block.sites.size = number + 1;
  }
}

std::unique_ptr<Runner> with_suppressions(std::unique_ptr<Runner> runner, const Lines& lines) {
  const auto needs_filter = [](const std::string& line) {
    const Type type = Suppression::parse(line).type;
    return type == Type::deadlock || type == Type::mutex;
  };
  if (std::ranges::none_of(lines, needs_filter)) return runner;
  return std::make_unique<SuppressingRunner>(std::move(runner), lines);
}

}  // namespace heddle::runner
