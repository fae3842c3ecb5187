// Puts memory back as it was at an earlier moment.
#pragma once

#include <algorithm>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline base {

/// What some ranges of memory held when they were added.
///
/// Small ranges are copied whole. Larger ones are write-protected, and a page joins the list of what is
/// copied back, for good, when it first faults. So a run pays only for the pages that runs do write.
///
/// A fault costs as much as some fifty copies of its page. So a *short-lived* image protects a range only if
/// much of it is writable. Otherwise it copies the writable pages at once, and shares the others' faults with
/// the earlier images.
///
/// Images form a stack. One may be restored or discarded only when those made after it have been discarded.
class MemoryImage {
 public:
  enum class Life : bool { long_lived, short_lived };

  /// While the image is empty.
  void expect(Life life) { life_ = life; }
  /// For memory that the kernel may write to at any time, such as a stack.
  void add_whole(Range range);
  /// Only pages that lie wholly in the range are protected.
  void add_by_page(Range range);

  template <class T>
  void add_variable(const T& variable) {
    add_whole({address_of(&variable), sizeof(T)});  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
  }

  /// For a buffer that is no part of `Run`.
  template <class T, Word Capacity>
  void add_buffer(Buffer<T, Capacity>& buffer) {
    // Restoring must not lose memory that the buffer reserves later.
    buffer.prepare();
    add_variable(buffer);
    add_by_page({address_of(buffer.begin()), buffer.view().size_bytes()});
  }

  /// Whether it has protected pages itself, whose faults are yet to be paid for.
  [[nodiscard]] bool causes_faults() const { return std::ranges::any_of(segments_, &Protected::is_own); }

  void restore() const;
  /// Leaves the memory as it is, and the image empty.
  void discard();

 private:
  friend void keep_across_runs(Range range);
  friend bool unprotect(Range range);

  struct Copy {
    Range range;
    std::uint8_t* saved;
  };

  struct Protected {
    Range pages;
    /// For each page; null while it is protected.
    std::uint8_t** saved;
    /// Otherwise earlier images protect all its pages that are not saved.
    bool is_own = true;

    [[nodiscard]] std::uint8_t*& copy_of(Word address) const {
      return saved[(address - pages.address) / page_size];
    }
  };

  static bool save_in_all_images(Range pages);
  static void protect_unsaved(const Protected& segment);
  std::uint8_t* save(Range range);
  bool save_few_writable(const Protected& segment);
  bool save_unsaved(Range pages);
  void update(Range range);

  Life life_ = Life::long_lived;
  Buffer<Copy, 1 << 24> copies_;
  /// Those of `copies_` that are not for a page of `segments_`.
  Buffer<Copy, 1 << 20> whole_;
  Buffer<Protected, 1 << 20> segments_;
  Arena store_;
};

/// The loaded files' data, the main thread's thread-local block, and `heaps`.
void add_program_data(MemoryImage& image, std::span<const Range> heaps);

/// Makes the present content of these bytes, which lie in one page, the one that every image has.
void keep_across_runs(Range range);

/// Lets the range be written, and returns whether any of it was protected. The kernel does not fault on a
/// protected page, but fails, so call this before it writes.
bool unprotect(Range range);

}  // namespace heddle::rt::inline base
