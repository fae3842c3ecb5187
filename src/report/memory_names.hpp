#pragma once

#include <map>
#include <optional>
#include <string>

#include "trace/program_map.hpp"
#include "trace/source_types.hpp"
#include "trace/trace.hpp"

namespace heddle::report {

/// Names the memory of one run, which was made with `Recording::explain`, as the source would:
///
///   nodes[3].next             a part of a variable
///   Node(list.c:12).next      a part of a heap block, by the block's type and the line that allocated it
///   Node#2(list.c:12).next    objects that would have one name are numbered as they are first named
///   mutex#1                   memory in no object that heddle knows
class MemoryNames {
 public:
  MemoryNames(const ProgramMap& program, const Trace& trace);

  /// `site` is that of the object, as in `Event::object`. Each function takes bytes as a footprint names
  /// them. Null if the trace lists no such object.
  [[nodiscard]] const MemoryObject* object_at(Range bytes, SiteId site) const;

  /// No bytes stand for the largest part that starts there. Without an object, the name is `noun` and a
  /// number.
  std::string name_of(Range bytes, SiteId site, std::string_view noun);
  /// What the bytes hold, as their type would have it.
  std::string value_of(Range bytes, SiteId site, std::uint64_t value);

 private:
  struct Typed {
    const SourceTypes* table = nullptr;
    TypeId type = TypeId::unknown;
    /// The user's site that declares or allocates the object.
    SiteId site = SiteId::none;
  };

  struct Part {
    /// Of the object. It is empty if the object has no name.
    std::string stem;
    /// Where an object that is no variable comes from, in parentheses.
    std::string origin;
    /// Such as `[3].next`.
    std::string path;
    SourceType::Kind kind = SourceType::Kind::opaque;
  };

  const SourceTypes& types_around(SiteId site);
  std::optional<TypeId> type_at(SiteId site);
  Typed type_of(const MemoryObject& object);
  Part part_of(const MemoryObject& object, Range bytes);
  std::string text_of(const MemoryObject& object, const Part& part);
  std::optional<std::string> pointee_at(std::uint64_t address);

  const ProgramMap& program_;
  const Trace& trace_;
  /// By the start of the range, and by the address.
  std::multimap<std::uint64_t, const MemoryObject*> by_name_;
  std::map<std::uint64_t, const MemoryObject*> by_address_;
  /// By module.
  std::map<std::size_t, SourceTypes> types_;
  /// For each name, the number of each address that has it.
  std::map<std::string, std::map<std::uint64_t, std::size_t>> numbers_;
};

}  // namespace heddle::report
