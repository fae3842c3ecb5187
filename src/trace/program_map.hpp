#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trace/ids.hpp"

namespace heddle {

struct SourceLine {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// As the user would write it.
  std::string function;
  /// False in system headers and in heddle's own models.
  bool in_user_code = false;

  bool operator==(const SourceLine&) const = default;
};

enum class SiteKind : std::uint8_t {
  none,
  block,
  branch,
  call,
  load,
  store,
  atomic,
  arithmetic,
  loop,
  object
};

struct Site {
  SiteKind kind = SiteKind::none;
  /// The block that holds it. A block holds itself.
  SiteId block = SiteId::none;
  /// For a branch, the block that each side leads to and that nothing else does; the true side first.
  /// For a block, where control can go next within its function.
  std::vector<SiteId> successors;
  /// The callee of a direct call, or the variable that an object site declares.
  std::string name;
  /// Indices into `ProgramMap::lines`: its own line, then those of the calls that it was inlined at.
  std::vector<std::uint32_t> lines;
};

/// What the search and the reports know of a program, in any language.
struct ProgramMap {
  /// The first is a placeholder, for `SiteId::none`.
  std::vector<Site> sites{1};
  std::vector<SourceLine> lines;

  const Site& operator[](SiteId id) const { return sites[index(id)]; }

  /// The innermost line of the site that is in the user's code, else its innermost; null if it has none.
  [[nodiscard]] const SourceLine* line_of(SiteId id) const;

  /// Adds one compiled file's map. Its sites are numbered on from those already here.
  void add_module(std::string_view encoded);
};

}  // namespace heddle
