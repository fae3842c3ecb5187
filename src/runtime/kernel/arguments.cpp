#include "runtime/kernel/arguments.hpp"

#include <utility>

#include "runtime/access/input_graph.hpp"
#include "runtime/access/plain.hpp"
#include "runtime/base/threads.hpp"
#include "runtime/memory/bytes.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// Calls `visit(offset, piece)` for the pieces of a range, none of which crosses a word.
template <class Visit>
void for_each_piece(Range range, Visit visit) {
  for (Word offset = 0; offset < range.size;) {
    const Word address = range.address + offset;
    const Word size = std::min(sizeof(Word) - address % sizeof(Word), range.size - offset);
    visit(offset, Range{address, size});
    offset += size;
  }
}

Value load_piece(Range piece, Word base) {
  return caller().is_program ? load(calling_site(), piece, base) : Value{peek(calling_site(), piece)};
}

void store_piece(Range piece, Word base, Value value) {
  if (caller().is_program)
    store(calling_site(), piece, base, value);
  else
    write_value(calling_site(), piece, value);
}

}  // namespace

Caller caller() { return part<Callers>().by_thread.get(index(current().id)); }
Caller set_caller(Caller next) { return std::exchange(part<Callers>().by_thread[index(current().id)], next); }

Value load_argument(Range range) { return load_piece(range, range.address); }
void store_argument(Range range, Value value) { store_piece(range, range.address, value); }

void copy_in(void* to, Range from) {
  for_each_piece(from, [&](Word offset, Range piece) {
    const Value value = load_piece(piece, from.address);
    const auto expression = static_cast<NodeId>(value.shadow);
    // A shadow may only say that padding is uninitialised.
    const bool is_input = value.shadow != 0 && is_symbolic(expression);
    const Bits bits = is_input ? concretise(calling_site(), expression) : value.bits;
    std::memcpy(static_cast<char*>(to) + offset, &bits, piece.size);
  });
}

void copy_out(Range to, const void* from) {
  for_each_piece(to, [&](Word offset, Range piece) {
    Word bits = 0;
    std::memcpy(&bits, static_cast<const char*>(from) + offset, piece.size);
    store_piece(piece, to.address, {bits});
  });
}

}  // namespace heddle::rt::inline kernel
