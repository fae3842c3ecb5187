// Every heap block, escaped local and global, and the memory that they are made from.
//
// Heap addresses are never used twice in a run, and a local's only after a long quarantine. So the record
// of a dead object is still there when a dangling pointer reaches it.
#pragma once

#include <array>
#include <span>

#include "runtime/core/state.hpp"

namespace heddle::rt {

enum class Origin : std::uint8_t {
  heap,
  library,  ///< heap, asked for by a binary library
  input,    ///< heap, made by heddle
  startup,  ///< heap, from before the first run
  local,
  global,
  constant,
};

enum class Life : std::uint8_t { alive, out_of_scope, ended };

struct Object {
  Word address;
  Word size;
  /// Where it was declared or allocated.
  SiteId site;
  SiteId ended_at;
  ThreadId ended_by;
  Origin origin;
  Life life;
  /// Unused bytes follow, so a pointer just past its end belongs to it.
  bool padded;
  /// For walks over the heap, which leave it false.
  bool marked;

  [[nodiscard]] Range range() const { return {address, size}; }
  [[nodiscard]] bool contains(Range part) const {
    return part.address - address <= size && part.size <= size - (part.address - address);
  }
  [[nodiscard]] bool on_heap() const { return origin <= Origin::startup; }
};

void register_globals();
void reset_objects();

/// A heap block of the running thread. It holds `abi::fill`, or zeros if `zeroed`.
Object& allocate(Word size, Word alignment, Origin origin, bool zeroed = false);
/// Gives back the pages of a large block that has been freed.
void discard_content(const Object& block);

Object& allocate_local(Word size, Word alignment, SiteId site);
/// Lets the memory of an ended local be used again, much later.
void quarantine_local(Object& local);
/// Gives an object the content of new memory.
void make_fresh(const Object& object);

/// The object, dead or alive, that starts at or most closely before `address` in the same part of memory.
Object* object_before(Word address);
/// The object that `pointer` points into or just past.
Object* object_meant_by(Word pointer);

/// Whether the address lies where only objects that heddle knows can be.
bool in_managed_memory(Word address);

/// The blocks of one thread's region, small and large.
std::array<std::span<Object>, 2> heap_blocks(unsigned region);
/// The used parts of the heap from before the first run.
std::array<Range, 2> startup_heap();

}  // namespace heddle::rt
