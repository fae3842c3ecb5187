#include "runtime/entry/library.hpp"

#include <netinet/in.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <ucontext.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <cstdio>
#include <ctime>

#include "runtime/access/heap.hpp"
#include "runtime/access/plain.hpp"
#include "runtime/base/rewind.hpp"
#include "runtime/entry/call_accesses.hpp"
#include "runtime/entry/jumps.hpp"
#include "runtime/entry/test_framework.hpp"
#include "runtime/kernel/abort.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/sync/keys.hpp"
#include "runtime/sync/openmp.hpp"
#include "runtime/sync/sync_object.hpp"

// This exists only if the program links the C++ library.
extern "C" [[gnu::weak]] void** __cxa_get_globals();

namespace heddle::rt::inline entry {
namespace {

// What some rows do before their call.

void choose_stack_size(Arguments /*arguments*/) { add_assumption(AssumptionKind::stack_suffices); }

/// The kernel cannot push a signal's frame onto a page that is still protected.
void open_context_stack(Arguments arguments) {
  const stack_t& stack = pointer_to<ucontext_t>(arguments[0].value)->uc_stack;
  unprotect({address_of(stack.ss_sp), stack.ss_size});
  choose_stack_size(arguments);
}

void read_identity(Arguments /*arguments*/) {
  need_team_thread();
  reveal_identity(current());
  check_thread_is_known(calling_site());
}

void record_throw(Arguments /*arguments*/) { note_throw(); }

/// Expressions do not say which exceptions their arithmetic raises.
void read_exception_flags(Arguments /*arguments*/) {
  if (recorded().inputs.size != 0)
    add_gap(calling_site(), GapKind::not_followed, {"floating-point exception flags in a run with inputs"});
}

pthread_key_t key_in(Arguments arguments) {
  return static_cast<pthread_key_t>(CallAccesses::fix(arguments[0]));
}

void use_key(Arguments arguments) {
  need_team_thread();
  if (!key_exists(key_in(arguments)))
    add_gap(calling_site(), GapKind::not_followed, {"a key that has not been created, or has been deleted,"});
}

/// The uses of a key are no steps, so their order against its end is not searched.
void delete_key(Arguments arguments) {
  use_key(arguments);
  remove_key(key_in(arguments));
  if (!alone()) add_gap(calling_site(), GapKind::not_followed, {"deleting a key that other threads may use"});
}

/// A program may walk `environ` itself.
void change_environment(Arguments /*arguments*/) {
  access_buffer({address_of(&environ), sizeof(Word)}, Mode::may_write);
}

// These structures have members that a caller need not set.

template <class T>
void require_set(const T& member) {
  require_defined_bytes({address_of(&member), sizeof member}, "what a library's function does");
}

void read_date(Arguments arguments) {
  const tm* date = pointer_to<tm>(CallAccesses::fix(arguments[0]));
  if (date == nullptr) return;
  for (const auto member : {&tm::tm_sec, &tm::tm_min, &tm::tm_hour, &tm::tm_mday, &tm::tm_mon, &tm::tm_year})
    require_set(date->*member);
}

void read_local_date(Arguments arguments) {
  read_date(arguments);
  if (const tm* date = pointer_to<tm>(arguments[0].value)) require_set(date->tm_isdst);
}

void read_signal_set(Arguments arguments) {
  if (const auto* set = pointer_to<rows::SignalBits>(CallAccesses::fix(arguments[0]))) require_set(*set);
}

void read_signal_action(Arguments arguments) {
  const auto* action = pointer_to<struct sigaction>(CallAccesses::fix(arguments[1]));
  if (action == nullptr) return;
  require_set(action->sa_handler);
  require_set(action->sa_flags);
  require_set(*pointer_to<rows::SignalBits>(address_of(&action->sa_mask)));
}

void flush_all_if_null(Arguments arguments) {
  if (arguments[0].value == 0) check_files_before_flush();
}

void fill_jump_buffer(Arguments arguments) { note_jump_target(CallAccesses::fix(arguments[0])); }

void read_jump_buffer(Arguments arguments) {
  const Word buffer = CallAccesses::fix(arguments[0]);
  access_buffer({buffer, sizeof(rows::SavedRegisters)}, Mode::read);
  check_jump_target(buffer);
}

/// A local whose address is taken lies elsewhere, so comparing it with the bounds could give a false finding.
void read_stack_bounds(Arguments /*arguments*/) {
  cut_run(calling_site(), GapKind::not_followed, {"the address of a thread's stack"});
}

/// libc's figures leave out the program's blocks, so going on with them could give a false finding.
void read_heap_statistics(Arguments /*arguments*/) {
  cut_run(calling_site(), GapKind::not_followed, {"a measurement of the heap"});
}

/// The first argument is the family, which decides the size of the address.
void check_internet_address(Arguments arguments, unsigned position, Mode mode) {
  const auto family = static_cast<int>(CallAccesses::fix(arguments[0]));
  if (family != AF_INET && family != AF_INET6) return;
  const Word size = family == AF_INET ? sizeof(in_addr) : sizeof(in6_addr);
  access_buffer({CallAccesses::fix(arguments[position]), size}, mode);
}

void read_internet_address(Arguments arguments) { check_internet_address(arguments, 1, Mode::read); }

void write_internet_address(Arguments arguments) { check_internet_address(arguments, 2, Mode::may_write); }

void give_own_stack(Arguments /*arguments*/) {
  add_gap(calling_site(), GapKind::not_followed, {"a stack that the program gives to a thread"});
}

template <Allocator Used>
void check_deleted_size(Arguments arguments) {
  constexpr std::size_t alignment_position = 2;
  const Word alignment = arguments.size() > alignment_position ? arguments[alignment_position].value : 1;
  check_size_of_delete(arguments[0].value, arguments[1].value, alignment, Used);
}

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

// libc says where its static results are only by returning them. Each is asked for before its first use.

Range static_date() {
  static constinit Word address = 0;
  const time_t epoch = 0;
  if (address == 0) address = address_of(std::gmtime(&epoch));
  return {address, sizeof(tm)};
}

Range static_date_text() {
  static constinit Word address = 0;
  const tm date = {};
  if (address == 0) address = address_of(std::asctime(&date));  // NOLINT(bugprone-unsafe-functions)
  return {address, rows::date_text_size};
}

/// Unlike `rand`, these have no lock. libc does not say where their state is, so a word stands in for it.
Range state_of_rand48() {
  static constinit Word stand_in = 0;
  return {address_of(&stand_in), sizeof stand_in};
}

void write_static_date(Arguments /*arguments*/) { access_buffer(static_date(), Mode::write); }

struct Row {
  enum class Kind : std::uint8_t { heading, in_runtime, in_library };

  Kind kind;
  /// The symbol. For a heading, the names of its libraries, with spaces between them.
  std::string_view name;
  const Behaviour* behaviour = nullptr;
};

/// One copy of each behaviour serves all the rows that have it.
template <Behaviour Shared>
constexpr Behaviour shared = Shared;

template <Behaviour Given = rows::modelled>
constexpr const Behaviour* or_modelled = &shared<Given>;

using namespace rows;  // NOLINT(google-build-using-namespace): the table is written in these words.

constexpr Row table[] = {
#define HEDDLE_LIBRARIES(names) {Row::Kind::heading, names},
#define HEDDLE_INTERPOSED(symbol, parameters, model, ...) \
  {Row::Kind::in_runtime, #symbol, or_modelled<__VA_ARGS__>},
#define HEDDLE_DEFINED(symbol, ...) {Row::Kind::in_runtime, #symbol, or_modelled<__VA_ARGS__>},
#define HEDDLE_INSTRUMENTED(symbol, behaviour) {Row::Kind::in_library, #symbol, &shared<behaviour>},
#define HEDDLE_FUNCTION(symbol, behaviour) {Row::Kind::in_library, #symbol, &shared<behaviour>},
#include "runtime/library.def"
};

bool is_among(std::string_view library, std::string_view names) {
  if (names.empty()) return true;
  // The version follows the name.
  const std::size_t end = library.find(".so");
  if (end == std::string_view::npos) return false;
  const std::string_view stem(library.begin(), library.begin() + end);
  for (std::size_t at = names.find(stem); at != std::string_view::npos; at = names.find(stem, at + 1)) {
    const std::size_t after = at + stem.size();
    if ((at == 0 || names[at - 1] == ' ') && (after == names.size() || names[after] == ' ')) return true;
  }
  return false;
}

}  // namespace

const Behaviour& behaviour_of(std::string_view symbol, std::string_view library, bool is_in_runtime) {
  const Row::Kind wanted = is_in_runtime ? Row::Kind::in_runtime : Row::Kind::in_library;
  bool is_right_library = true;
  for (const Row& row : table) {
    if (row.kind == Row::Kind::heading) is_right_library = is_in_runtime || is_among(library, row.name);
    if (row.kind == wanted && is_right_library && row.name == symbol) return *row.behaviour;
  }
  // The runtime's harness functions have no rows, unless they follow an argument.
  return is_in_runtime ? modelled : unknown;
}

}  // namespace heddle::rt::inline entry
