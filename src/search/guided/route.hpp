#pragma once

#include <map>
#include <memory>

#include "search/guided/abstract_system.hpp"
#include "trace/guided_policy.hpp"

namespace heddle::search::guided {

/// A branch or an indirect call at which a thread can leave an abstract trace.
struct Fork {
  /// The site of the branch or the call.
  SiteId decision = SiteId::none;
  SiteId wanted = SiteId::none;
  /// The other sides. For a call, its own block, which is a wrong turn unless `wanted` comes next.
  std::vector<SiteId> wrong;
  Rank rank = hopeless;
  /// What it depends on; may be null.
  const Fact* condition = nullptr;
  FunctionId callee = FunctionId::none;
  /// If it is no branch but a statement that was hoped to fail, what that reads.
  std::vector<const Fact*> reads = {};
};

/// One abstract trace, ready to be followed.
///
/// A site's rank is the paper's two tiers in one number: how many of the trace's blocks are still ahead of
/// it, and then its distance in blocks from the next of them. Sites that lead to the target only through
/// calls that are not on the trace rank behind all others.
struct Route {
  std::vector<Location> trace;
  std::vector<Stretch> table;
  std::vector<Fork> forks;
};

/// Makes abstract systems and routes as they are asked for, and remembers the latest.
class Routes {
 public:
  explicit Routes(Analyses& analyses) : analyses_(analyses) {}

  /// The reference lasts until the next call.
  const AbstractSystem& system_for(Spot target);
  /// Along one of the system's chains.
  std::shared_ptr<const Route> to(Spot target, std::size_t chain);

 private:
  Analyses& analyses_;
  std::map<Spot, AbstractSystem> systems_;
  std::map<std::pair<Spot, std::size_t>, std::shared_ptr<const Route>> routes_;
};

}  // namespace heddle::search::guided
