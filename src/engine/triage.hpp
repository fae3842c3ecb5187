#pragma once

#include <functional>
#include <map>
#include <unordered_set>

#include "engine/caveat_log.hpp"
#include "engine/subject.hpp"
#include "engine/witness.hpp"
#include "report/report.hpp"

namespace heddle {

/// Turns failures into findings. A failure is only suspected until it has happened again in a new process
/// with real threads; one that never does is a reason for `inconclusive`.
class Triage {
 public:
  /// Gets each finding, with a witness that lacks its origin.
  using Sink = std::function<void(Finding, Witness)>;

  Triage(Subject& subject, FindingKinds kinds, Sink sink)
      : subject_(subject), kinds_(kinds), sink_(std::move(sink)) {}

  /// Notes the run's new failures. It makes no run, so the trace stays valid.
  void screen(const Test& test, const Trace& trace, std::uint64_t run);
  [[nodiscard]] bool has_suspects() const { return !suspects_.empty(); }
  /// Shrinks and confirms those that were noted.
  void examine();

  [[nodiscard]] bool found_fatal() const { return found_fatal_; }
  /// Failures that did not happen again, and those that were ignored.
  void add_caveats(CaveatLog& log) const;

 private:
  struct Suspect {
    Signature signature;
    Test test;
    std::uint64_t run = 0;
  };
  struct Record {
    SiteId site = SiteId::none;
    unsigned attempts = 0;
    bool confirmed = false;
  };

  bool confirm(const Suspect& suspect, const std::vector<Test>& candidates);

  Subject& subject_;
  FindingKinds kinds_;
  Sink sink_;
  std::map<Signature, Record> records_;
  /// Fingerprints of failures that need no further look.
  std::unordered_set<std::uint64_t> settled_;
  std::vector<Suspect> suspects_;
  bool found_fatal_ = false;
};

}  // namespace heddle
