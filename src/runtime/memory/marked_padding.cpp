#include "runtime/memory/marked_padding.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/abi.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/threads.hpp"

namespace heddle::rt::inline memory {
namespace {

/// In order, by their offsets into `thread_local_variables`.
constinit Buffer<Range, 1 << 20> thread_locals;

/// The size of the variable that ends at `address`, or 0 if no mark is there.
Word size_marked_at(Word address) {
  constexpr abi::MarkedPadding expected;
  if (std::memcmp(pointer_to(address), expected.mark, sizeof expected.mark) != 0) return 0;
  abi::MarkedPadding found;
  std::memcpy(&found, pointer_to(address), sizeof found);
  return found.variable_size;
}

}  // namespace

bool has_marked_padding(Range variable) {
  const LoadedFile* file = file_holding(variable.address);
  if (file == nullptr || !file->instrumented) return false;
  // The last variable of a segment may end with its page.
  const Word last = variable.end() + abi::global_padding - 1;
  const bool is_mapped = round_down(last, page_size) < variable.end() || layout::holds(file->writable, last);
  return is_mapped && size_marked_at(variable.end()) == variable.size;
}

void register_thread_locals() {
  const Range all = thread_local_variables(main_thread_pointer());
  for (Word end = 0; end + abi::global_padding <= all.size; end++) {
    const Word size = size_marked_at(all.address + end);
    if (size != 0 && size <= end) thread_locals.push({end - size, size});
  }
}

std::optional<Object> own_thread_local_at(Word address) {
  const Range all = thread_local_variables(current().thread_pointer);
  if (!layout::holds(all, address)) return std::nullopt;
  const Word offset = address - all.address;
  const Range* after = std::ranges::upper_bound(thread_locals, offset, {}, &Range::address);
  if (after == thread_locals.begin()) return std::nullopt;
  const Range variable = *(after - 1);
  if (offset >= variable.end() + abi::global_padding) return std::nullopt;
  return Object{.address = all.address + variable.address, .size = variable.size, .origin = Origin::thread};
}

}  // namespace heddle::rt::inline memory
