// All that belongs to a run lives in one object, `Run` of entry/run.hpp, which is constructed for each run
// and destroyed after it. So nothing has to be reset, and nothing can be left over from the run before.
//
// A lower layer cannot see `Run`. Each file declares its own part of it, and reaches that through `part`.
#pragma once

#include "runtime/base/containers.hpp"

namespace heddle::rt::inline base {

/// The base of each member of `Run`.
template <class Part>
class RunPart {
 public:
  RunPart(const RunPart&) = delete;  // NOLINT(bugprone-crtp-constructor-accessibility)
  RunPart& operator=(const RunPart&) = delete;

  static inline constinit Part* of_this_run = nullptr;

 protected:
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): `Part` derives from this class alone.
  RunPart() { of_this_run = static_cast<Part*>(this); }
};

/// Only during a run.
template <class Part>
Part& part() {
  return *RunPart<Part>::of_this_run;
}

/// A container of a `RunPart`. It starts empty, but takes over the memory that the same container had in the
/// run before, since mapping it anew would cost more than a short run does.
template <class Container>
class Recycled : public Container {
 public:
  Recycled() {
    // Parts are destroyed in reverse order, so each container gets its own memory back.
    if (spare_count_ == 0) return;
    spare_count_--;
    static_cast<Container&>(*this) = spares_[spare_count_];
    this->clear();
  }

  ~Recycled() {
    HEDDLE_CHECK(spare_count_ < max_of_one_type);
    spares_[spare_count_] = *this;
    spare_count_++;
  }

  Recycled(const Recycled&) = delete;
  Recycled& operator=(const Recycled&) = delete;

 private:
  static constexpr unsigned max_of_one_type = 16;

  static inline constinit Container spares_[max_of_one_type];
  static inline constinit unsigned spare_count_ = 0;
};

template <class T, Word Capacity>
using RunBuffer = Recycled<Buffer<T, Capacity>>;

template <class T>
using RunMap = Recycled<WordMap<T>>;

struct RunMemory : RunPart<RunMemory> {
  Recycled<Arena> arena;
};

/// Memory that lasts until the run ends.
inline Arena& run_arena() { return part<RunMemory>().arena; }

}  // namespace heddle::rt::inline base
