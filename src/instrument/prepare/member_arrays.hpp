// The checks of arrays that other members of their structure follow. Call them while the code is as clang
// made it.
#pragma once

#include <optional>
#include <set>

#include "instrument/site_table.hpp"

namespace heddle::instrument {

/// Tells those arrays from last members, of which programs allocate more elements than they declare.
class InnerMembers {
 public:
  explicit InnerMembers(Module& module) : module_(module) {}

  /// Whether `pointer` names a member of that type, and other members follow it.
  bool has(Value* pointer, Type* type);

 private:
  /// The size of a structure and the offset of its last member, in bits.
  using Shape = std::pair<std::uint64_t, std::uint64_t>;

  bool may_be_last(StructType& record, unsigned member);
  const std::set<Shape>& overaligned_shapes();

  Module& module_;
  std::optional<std::set<Shape>> overaligned_shapes_;
};

/// Puts a `Marker::index` before each access to such an array.
void mark_member_indices(Function& function, SiteTable& sites, InnerMembers& members);
/// Does the same for the last element that `memcpy`, `strcpy` or the like uses. In member_copies.cpp.
void mark_member_copies(Function& function, SiteTable& sites, InnerMembers& members);

}  // namespace heddle::instrument
