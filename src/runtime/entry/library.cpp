#include "runtime/entry/library.hpp"

#include <ucontext.h>

#include <algorithm>

#include "runtime/base/rewind.hpp"
#include "runtime/kernel/abort.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/sync/sync_object.hpp"

// This exists only if the program links the C++ library.
extern "C" [[gnu::weak]] void** __cxa_get_globals();

namespace heddle::rt::inline entry {
namespace {

// What some rows do before their call.

/// The kernel cannot push a signal's frame onto a page that is still protected.
void open_context_stack(Arguments arguments) {
  const stack_t& stack = pointer_to<ucontext_t>(arguments[0].value)->uc_stack;
  unprotect({address_of(stack.ss_sp), stack.ss_size});
}

void record_throw(Arguments /*arguments*/) { note_throw(); }

/// The C++ library counts the owners of an exception with atomics that the pass does not see.
void drop_exception(Word object) {
  if (object == 0 || alone()) return;
  // Before the object lies the library's header, which the program never touches.
  const SyncObject& count = sync_object_at(object - 1);
  perform(calling_site(), {.kind = EventKind::update,
                           .accesses = {bookkeeping(stable_name(Range{count.address, 1}), Mode::update)},
                           .acquires = {count.clock},
                           .releases = {count.clock}});
}

void drop_exception_pointer(Arguments arguments) { drop_exception(*pointer_to<Word>(arguments[0].value)); }

void drop_caught_exception(Arguments /*arguments*/) {
  // By the layout that the Itanium C++ ABI gives `__cxa_exception`.
  constexpr Word class_offset = 80;
  constexpr Word header_size = 112;
  const Word header = address_of(*__cxa_get_globals());
  if (header == 0) return;
  const bool was_rethrown_from_pointer = *pointer_to(header + class_offset) == 1;
  drop_exception(was_rethrown_from_pointer ? *pointer_to<Word>(header) : header + header_size);
}

struct Row {
  enum class Match : std::uint8_t { own_symbol, exact, pattern, library };

  Match match;
  std::string_view name;
  Behaviour behaviour = behaviours::modelled;
};

using behaviours::independent, behaviours::keeps, behaviours::modelled, behaviours::prints, behaviours::pure,
    behaviours::reads_file, behaviours::scans, behaviours::stateful, behaviours::transparent;

constexpr Row rows[] = {
#define HEDDLE_INTERPOSED(symbol, parameters, model, ...) {Row::Match::own_symbol, #symbol, __VA_ARGS__},
#define HEDDLE_DEFINED(symbol, ...) {Row::Match::own_symbol, #symbol, __VA_ARGS__},
#define HEDDLE_INSTRUMENTED(symbol, behaviour) {Row::Match::exact, #symbol, behaviour},
#define HEDDLE_FUNCTION(symbol, behaviour) {Row::Match::exact, #symbol, behaviour},
#define HEDDLE_PATTERN(text, behaviour) {Row::Match::pattern, text, behaviour},
#define HEDDLE_LIBRARY(prefix, behaviour) {Row::Match::library, prefix, behaviour},
#include "runtime/library.def"
};

bool is_digit(char character) { return character >= '0' && character <= '9'; }

/// A final star stands for anything, and another for the digits of a length in a mangled name.
bool fits(std::string_view pattern, std::string_view symbol) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == symbol;
  // `substr` could throw, which needs the C++ library.
  if (!symbol.starts_with(std::string_view(pattern.begin(), pattern.begin() + star))) return false;
  pattern.remove_prefix(star + 1);
  if (pattern.empty()) return true;
  symbol.remove_prefix(star);
  while (!symbol.empty() && is_digit(symbol.front())) symbol.remove_prefix(1);
  return fits(pattern, symbol);
}

}  // namespace

Behaviour behaviour_of(std::string_view symbol, std::string_view library, bool is_in_runtime) {
  for (const Row& row : rows) {
    if (is_in_runtime != (row.match == Row::Match::own_symbol)) continue;
    if (row.match == Row::Match::library ? library.starts_with(row.name) : fits(row.name, symbol))
      return row.behaviour;
  }
  // The runtime's harness functions have no rows, unless they follow an argument.
  return is_in_runtime ? modelled : stateful;
}

}  // namespace heddle::rt::inline entry
