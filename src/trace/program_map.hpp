#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "trace/ids.hpp"

namespace heddle::inline trace {

struct SourceLine {
  /// An absolute path, where the compiler knew one.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// The function's name, as the user would write it.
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
  /// The block that holds the site. A block holds itself.
  SiteId block = SiteId::none;
  /// For a branch, the block that each side leads to and that nothing else does; the true side first.
  /// A `switch` lists its destinations in their order, then the default. Only a conditional that the user
  /// wrote has any. For a block, where control can go next within its function.
  std::vector<SiteId> successors;
  /// The symbol that a direct call names, or the variable that an object site declares.
  std::string name;
  /// For a call, the variable that receives its result, if the source names one.
  std::string result_name;
  /// Indices into `ProgramMap::lines`: its own line, then those of the calls that it was inlined at.
  std::vector<std::uint32_t> lines;
  /// For a block, indices into `ProgramMap::lines`: one for each line of the user's that has code in it.
  std::vector<std::uint32_t> statements;

  bool operator==(const Site&) const = default;
};

/// An inline function or a template appears once for each compiled file that uses it.
struct Function {
  /// As the user would write it.
  std::string name;
  /// As calls name it.
  std::string symbol;
  /// Its first block. Code that is not the user's has no other, and runs never report it as covered.
  SiteId entry = SiteId::none;

  bool operator==(const Function&) const = default;
};

/// Something that a block does, for the static analyses of guided search. Facts only steer a search, so a
/// missing or wrong one costs time and never changes a verdict. Those of a block are in the order of its
/// code.
///
/// Memory is named by *keys*, and places that have the same key may be the same place:
///   `@name`, `Type.field`     a global; that field of any object
///   `%name`, `&name`          a variable that no other thread can see; a local whose address is taken
///   `%symbol#2`, `%symbol#r`  that function's third parameter, and its result
///   `*key`                    what the pointer in `key` points to; an array's elements share one key
struct Fact {
  enum class Kind : std::uint8_t {
    read,      ///< of `key`, which is not a `%` variable
    write,     ///< to `key`, of a value from `low` to `high` that is computed from `uses`
    alias,     ///< `key` and each of `uses` may be the same place
    side,      ///< its block is a side of a branch on `uses`, taken if their value is from `low` to `high`
    lock,      ///< of `key`
    unlock,    ///< of `key`
    dispatch,  ///< an indirect call, chosen by `uses`, of any function that is offered under the key `key`
    /// The function whose symbol is `key` can be called under each of `uses`. If it has a block, that makes
    /// the function, or those offered under `key`, available: it takes an address, or makes an object.
    offer,
    callback,  ///< the function whose symbol is `key` is handed to a library, which may call it
    start,     ///< of a thread, in the function whose symbol is `key`, or in one offered under that key
  };

  Kind kind = Kind::read;
  SiteId block = SiteId::none;
  /// An index into `ProgramMap::lines`. The sites that do the work have it among their `lines`.
  std::uint32_t line = 0;
  std::string key;
  std::vector<std::string> uses;
  /// If `low` is above `high`, the values between the two are the ones left out.
  std::int64_t low = INT64_MIN;
  std::int64_t high = INT64_MAX;
  /// A read or write that cannot be part of a data race.
  bool is_atomic = false;

  bool operator==(const Fact&) const = default;
};

/// What the search and the reports know of a program, in any language.
struct ProgramMap {
  /// The first is a placeholder, for `SiteId::none`.
  std::vector<Site> sites{1};
  std::vector<SourceLine> lines;
  std::vector<Function> functions;
  std::vector<Fact> facts;
  /// The first site of each module that was added.
  std::vector<SiteId> module_starts;
  /// Each module's `SourceTypes`, still encoded, since only a finding needs them. Empty where there are none.
  std::vector<std::string> module_types;
  /// The shared library that holds each module, as far as the runner says. Empty for the executable.
  std::vector<std::string> module_libraries;

  const Site& operator[](SiteId id) const { return sites[index(id)]; }

  /// The innermost line of the site that is in the user's code, else its innermost; null if it has none.
  [[nodiscard]] const SourceLine* line_of(SiteId id) const;

  /// Adds one compiled file's map. Its sites are numbered on from those already here.
  /// Throws `UserError` if that map is damaged or from another release.
  void add_module(std::string_view encoded);

  /// The index of the module that has the site, which must not be `SiteId::none`.
  [[nodiscard]] std::size_t module_of(SiteId id) const;

  /// All of this map as one module, which has those `types`. program_map.cpp describes the format.
  [[nodiscard]] std::string encode(std::string_view types = {}) const;
};

}  // namespace heddle::inline trace
