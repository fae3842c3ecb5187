// The layout of the source's types, as far as naming memory needs it. The pass describes only the types of
// globals, of the user's locals in memory, and of heap blocks.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::inline trace {

/// An index into `SourceTypes::types`.
enum class TypeId : std::uint32_t { unknown = 0 };

struct SourceType {
  enum class Kind : std::uint8_t {
    opaque,  ///< its parts have no names that would help, as in a `pthread_mutex_t`
    signed_integer,
    unsigned_integer,
    boolean,
    floating,
    pointer,
    array,
    record,
  };

  struct Member {
    /// Empty for a base class or an anonymous member.
    std::string name;
    std::uint64_t offset = 0;
    TypeId type = TypeId::unknown;
  };

  Kind kind = Kind::opaque;
  /// Without namespaces, and without template arguments if those are long.
  std::string name;
  /// 0 for an array of any length.
  std::uint64_t size = 0;
  TypeId element = TypeId::unknown;
  std::vector<Member> members;
};

/// Those of one module.
struct SourceTypes {
  /// Each comes after the types of its parts.
  std::vector<SourceType> types{1};
  /// By the number of a site within the module, from 1: the type of the variable that it declares, or of the
  /// block that the call returns. For a call, `TypeId::unknown` says that its function returns the block as a
  /// `void*`, so that the caller may know more.
  std::map<std::uint32_t, TypeId> of_sites;

  const SourceType& operator[](TypeId id) const { return types[static_cast<std::uint32_t>(id)]; }

  [[nodiscard]] std::string encode() const;
  /// No bytes stand for no types. Throws `UserError` if they are damaged.
  static SourceTypes decode(std::string_view bytes);
};

}  // namespace heddle::inline trace
