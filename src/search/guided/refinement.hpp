#pragma once

#include "search/guided/definitions.hpp"
#include "search/guided/setback.hpp"

namespace heddle::search::guided {

/// Refinement, the paper's section 6: when a thread cannot take the wanted side of a fork, a trace to a
/// definition of what the fork reads goes before its own, with the release of any lock that both take.
///
/// The paper commits to one definition. This proposes a trial for each, so that a wrong choice is taken back.
/// Besides putting the definition before the whole trace, it puts it after each of the thread's last steps,
/// which is what a check-then-act bug needs. And if the thread had to wait on its way, it puts the step that
/// woke it before the definitions, so that nothing runs unguided between those and the fork.
class Refiner {
 public:
  Refiner(Analyses& analyses, Routes& routes) : analyses_(analyses), routes_(routes) {}

  /// Each costs what `trial` does, and more for what it adds.
  std::vector<Trial> refine(const Trial& trial, const Setback& setback, const Obstacle& obstacle,
                            const Trace& trace);

 private:
  [[nodiscard]] std::vector<Leg> pauses_before(const Obstacle& obstacle, const Setback& setback,
                                               const Trace& trace) const;
  [[nodiscard]] std::optional<Trial> with_waker(const Trial& trial, const Setback& setback,
                                                const Obstacle& obstacle, const Trace& trace) const;
  std::vector<Leg> legs_to(const Definition& definition, std::uint32_t chain, const Obstacle& obstacle,
                           const Leg& blocked);

  Analyses& analyses_;
  Routes& routes_;
  /// By the wanted block of a fork.
  std::unordered_map<SiteId, std::vector<Definition>> definitions_;
};

/// For a leg that got through some of its rounds and not all: the same with fewer.
std::vector<Trial> with_fewer_rounds(const Trial& trial, const Setback& setback);

}  // namespace heddle::search::guided
