// The contract between instrumented code and the runtime. The pass declares its calls from these
// same declarations, so the two cannot drift apart.
//
// Every integer, pointer and float of up to 128 bits has a `Shadow`: an expression, or 0 if it is
// concrete. A register whose shadow is not 0 may be stale, since a run can resume from a checkpoint with
// other inputs. So wherever such a value is used for real, the hook returns the value to use.
#pragma once

#include <cstdint>

namespace heddle::abi {

inline constexpr std::uint32_t version = 1;

using Shadow = std::uint32_t;
using Word = std::uint64_t;
/// The address of the site's byte in its module's `switches`.
using Site = std::uint8_t*;
/// A `heddle::Shape`, as its four bytes.
using Shape = std::uint32_t;

// Each byte of memory has a tag at `tag_base + (address & tag_mask)`. Code may load bytes that are all
// `tag_readable`, with a shadow of 0, and store concrete values to bytes that are all `tag_writable`,
// through a concrete address, and tell nobody. Every other access is done by `load` or `store`.
inline constexpr Word tag_base = 0x2000'0000'0000;
inline constexpr Word tag_mask = 0x1fff'ffff'ffff;
inline constexpr std::uint8_t tag_readable = 1;
inline constexpr std::uint8_t tag_writable = 3;

/// The memory of two threads never shares an aligned block of this size.
inline constexpr Word thread_memory_unit = Word{1} << 30;

/// The byte that new memory and uninitialised locals hold.
inline constexpr std::uint8_t fill = 0xaa;

/// The four bytes just before the entry of each instrumented function.
inline constexpr std::uint32_t function_mark = 0x1edd'7e48;

/// A trait that is not set promises nothing, so a module that knows of fewer traits still runs.
enum SiteTrait : std::uint8_t {
  in_user_code = 1,  ///< itself, or a call that it was inlined at
  /// In a compare-exchange loop that lies wholly in system headers. Lock-free libraries read memory there
  /// that another thread may be reusing, and throw the value away if so.
  optimistic = 2,
  /// A call that has no result, or whose result nothing uses.
  result_unused = 4,
  /// A call, of `exit` or of instrumented code, during which its function holds no pointer in a register.
  holds_no_pointers = 8,
  /// The same, but for those that are listed after the function's `Frame`: a `Word` that counts them, and
  /// then a `Word` for each.
  lists_pointers = 16,
  /// A call with one of those two traits that lies in `main`.
  in_main = 32,
  /// Written in a function that is marked `no_sanitize("thread")`.
  unsanitized = 64,
};

/// A global variable or constant. At least `global_padding` unused bytes follow it if it is `padded`.
struct Global {
  enum Flag : std::uint32_t { constant = 1, padded = 2 };

  const void* address;
  Word size;
  std::uint32_t site;  ///< within the module
  std::uint32_t flags;
};
inline constexpr Word global_padding = 32;

/// The padding of a variable that `Global` cannot call `padded`. A thread-local variable has no address for
/// that table, and the linker may pick an inline variable from a file that has no padding. So the runtime
/// looks for the mark before the program starts.
struct MarkedPadding {
  char mark[24] = "\xfe heddle's padding \xfd\xfc\xfb\xfa";
  Word variable_size = 0;
};
static_assert(sizeof(MarkedPadding) == global_padding);

/// One for each compiled file. An ELF note named "heddle", of type `version`, holds the 32-bit distance
/// from that field to it. So the runtime finds every module before any constructor has run.
struct Module {
  /// One writable byte for each site, at first 0. While a block's byte is 0, the block calls `block`.
  std::uint8_t* switches;
  const std::uint8_t* traits;
  Word site_count;
  /// For `ProgramMap::add_module`.
  const char* map;
  Word map_size;
  const Global* globals;
  Word global_count;
};

/// A call in progress. A function links its frame in before each call, and unlinks it after the call
/// and at each landing pad.
struct Frame {
  const Frame* caller;
  Site site;
};

/// An argument in the `...` of a call. Offsets below 176 are in the register save area, and the others
/// count on into the arguments on the stack.
struct VariadicShadow {
  std::uint16_t offset;
  std::uint16_t size;
  Shadow shadow;
};

inline constexpr unsigned max_shadows = 64;
inline constexpr unsigned max_variadic = 32;

/// How shadows cross calls. Aggregates and vectors are flattened into their scalars.
struct Calls {
  const Frame* frame;
  /// A caller sets this to its callee, after `arguments`. On entry, a function that finds its own address
  /// here takes the arguments and clears it; otherwise its caller is not instrumented.
  const void* callee;
  /// Cleared by the caller before the call, and set by an instrumented callee only if it took the arguments.
  Shadow results[max_shadows];
  Shadow arguments[max_shadows];
  /// For each argument passed `byval`, in order, the memory that it was copied from.
  const void* copied_from[8];
  /// The symbolic ones only; and how many bytes of `...` are on the stack.
  std::uint32_t variadic_count;
  std::uint32_t variadic_stack_bytes;
  VariadicShadow variadic[max_variadic];
};

struct Loaded {
  Word value;
  Word shadow;
};

struct Wide {
  Word low;
  Word high;
};

/// One scalar argument of a call into code that is not instrumented.
struct Argument {
  Word value;  ///< its low 64 bits; the runtime brings it up to date
  Shadow shadow;
  std::uint32_t is_pointer;
};

/// One loop-carried scalar; one that is wider than 64 bits takes two.
struct Carried {
  Word value;
  Word shadow;
};

enum LoopFlag : std::uint32_t {
  loop_entry = 1,     ///< this is the arrival from outside, not a back edge
  loop_may_step = 2,  ///< the body holds an atomic or volatile access, or a call
  /// The loop's only carried value, which is left out of `carried`, is what a compare-exchange expects:
  /// on entry an atomic load of the same place made just before and used for nothing else, and after
  /// that what the failed compare-exchange saw.
  loop_retries_exchange = 4,
  /// Beside one compare-exchange, a round writes only what the next is sure to overwrite before reading it.
  loop_redoes_stores = 8,
};
inline constexpr std::uint32_t iterations_per_step = 4096;

/// What a counted loop is to do about the rounds ahead of it.
enum class Rounds : std::uint8_t { report_next, report_none, skip };
inline constexpr Word endless_rounds = UINT64_MAX;

enum class Atomic : std::uint8_t {
  load,
  store,
  exchange,
  compare_exchange,
  compare_exchange_weak,
  add,
  sub,
  bit_and,
  bit_or,
  bit_xor,
  nand,
  max,
  min,
  umax,
  umin,
  fadd,
  fsub,
};

/// The operands and results of `atomic`.
struct AtomicCall {
  Wide operand;   ///< in
  Wide expected;  ///< in, for a compare-exchange
  Wide old;       ///< out
  Shadow operand_shadow;
  Shadow expected_shadow;
  Shadow old_shadow;  ///< out
  Atomic operation;
  std::uint8_t size;           ///< 1, 2, 4, 8 or 16
  std::uint8_t order;          ///< a `heddle::MemoryOrder`
  std::uint8_t failure_order;  ///< likewise
};

/// How a class of libstdc++ holds its `element`s.
enum class Layout : std::uint32_t {
  string,
  string_view,
  span,
  vector,
  bit_vector,
  deque,
  list,
  forward_list,
  tree,
  hash_table,
  optional,
  smart_pointer,
  variant,  ///< `fields` are the alternatives, and end with a null type and the offset of the index
  tuple,    ///< `fields` are the elements, and end with a null type
  other,
};

/// What `input_value` and `input_array` make.
enum class InputPurpose : Word {
  variable,
  parameter,
  part,  ///< of the C++ object that the thread is building
};

/// The linker gathers these in the section `derived_classes_section`.
struct DerivedClass {
  /// These two tell classes apart, in whichever file they were compiled.
  const char* base_key;
  const char* key;
  const char* name;
  /// Null if the file was not compiled to build the class. <heddle/recipes.hpp> calls it.
  const void* maker;
};
inline constexpr char derived_classes_section[] = "heddle_classes";

/// What a call reads as text, or writes text to.
enum class TextUse : std::uint32_t {
  scans_string,  ///< the subject is the string
  scans_file,    ///< the subject is the `FILE`
  scans_standard_input,
  prints,
  reads_stream,  ///< the subject is the stream
  writes_stream,
  reads_buffer,  ///< the subject is the `streambuf`
  writes_buffer,
  copies_string,  ///< to or from a string stream
};

struct InputField;

/// A type of the source, as far as making an input of it needs.
struct InputType {
  enum class Kind : std::uint32_t {
    signed_integer,
    unsigned_integer,
    character,
    boolean,
    floating,
    pointer,
    reference,      ///< a pointer that is never null
    array,          ///< of `count` times `element`
    record,         ///< of `count` `fields`
    partial_union,  ///< a record whose one field stands for a union with pointers in it
    opaque,         ///< heddle cannot make one, so only pointers to it are inputs
    container,      ///< of the C++ library, with the `Layout` `count`; only in types that are read
  };

  Kind kind;
  std::uint32_t count;
  Word size;
  /// Equal for types whose pointers may alias, in whichever file they were compiled.
  Word identity;
  const char* name;
  /// What a pointer points to, or an array holds.
  const InputType* element;
  const InputField* fields;
};

struct InputField {
  /// Empty for a base class or an anonymous member.
  const char* name;
  const InputType* type;
  Word bit_offset;
  /// 0 unless it is a bit-field.
  Word bit_size;
};

enum class Fault : std::uint32_t {
  division_by_zero,
  division_overflow,
  signed_overflow,
  unreachable,
  trap,
  shift_count,  ///< negative, or not less than the width
  misaligned_vector,
};

}  // namespace heddle::abi

#pragma GCC visibility push(default)
extern "C" {

extern __thread heddle::abi::Calls __heddle_calls __attribute__((tls_model("initial-exec")));

/// The shadow of an uninitialised scalar of any width, whose bytes are `fill`. 0 unless they are checked.
extern heddle::abi::Shadow __heddle_undefined;

/// Arithmetic reports `Fault::signed_overflow` and `Fault::shift_count` only while this is not 0.
extern std::uint8_t __heddle_checks_overflow;

/// Code calls `address` and `order` only while this is not 0.
extern std::uint8_t __heddle_seeks_twins;
}

namespace heddle::abi {
extern "C" {

// Expressions. An operand's value is used only if its shadow is 0; an operand of over 64 bits must have a
// shadow, if need be from `constant`. If no operand has a shadow, the result has none. In an addition that
// offsets a pointer, the pointer comes first.
Shadow __heddle_constant(std::uint32_t width, Word low, Word high);
Shadow __heddle_unary(Shape shape, Shadow a);
Shadow __heddle_binary(Shape shape, Shadow a, Word a_value, Shadow b, Word b_value);
Shadow __heddle_select(std::uint32_t width, Shadow condition, Word condition_value, Shadow a, Word a_value,
                       Shadow b, Word b_value);

// Decisions, for shadows that are not 0.
/// Returns which way to go: 0 or 1.
Word __heddle_branch(Site site, Shadow condition);
/// `cases` has a value and a destination number for each case, those of one destination together and
/// those that lead to the default left out. Returns the value to switch on, of at most 64 bits.
Word __heddle_switch(Site site, Shadow value, const Word* cases, Word count);
/// Returns the value; each other value that it can have is another path.
Wide __heddle_pin(Site site, Shadow value);
/// Returns the value, for an operation that heddle cannot follow. `what` is a noun phrase.
Wide __heddle_concretize(Site site, Shadow value, const char* what);
/// Returns the value, with no effect on the search.
Wide __heddle_value(Shadow value);
/// For a fault whose condition is true or has a shadow. Returns if the program may go on.
void __heddle_fault(Site site, Fault fault, Shadow happens, Word happens_value);
/// The program reached something, such as unknown assembly that touches memory, that heddle cannot follow.
void __heddle_unsupported(Site site, const char* what);

// Memory. `size` is 1 to 8, and the shadow is 8 * `size` bits wide. `base` is the pointer that the address
// was computed from, and so tells which object is meant.
Loaded __heddle_load(Site site, const void* address, Shadow address_shadow, Word size, const void* base);
void __heddle_store(Site site, void* address, Shadow address_shadow, Word size, const void* base, Word value,
                    Shadow value_shadow);
/// As `store`, for the pointer to a virtual table that a constructor or a destructor sets.
void __heddle_store_vtable(Site site, void* address, Shadow address_shadow, Word size, const void* base,
                           Word value, Shadow value_shadow);
/// As `memmove`.
void __heddle_copy(Site site, void* to, Shadow to_shadow, const void* from, Shadow from_shadow, Word size,
                   Shadow size_shadow);
/// As `memcpy`: the two ranges must be apart, or else the same, as when a structure is assigned to itself.
void __heddle_copy_apart(Site site, void* to, Shadow to_shadow, const void* from, Shadow from_shadow,
                         Word size, Shadow size_shadow);
/// As `memset`. The byte's shadow is 8 bits wide.
void __heddle_fill(Site site, void* to, Shadow to_shadow, Word byte, Shadow byte_shadow, Word size,
                   Shadow size_shadow);
/// Returns whether it stored. That is concrete: a symbolic comparison has become a branch.
Word __heddle_atomic(Site site, void* address, Shadow address_shadow, AtomicCall* call);
/// As `atomic`, for a `mov` or a locked instruction, which is as strong as x86 makes it.
Word __heddle_x86_atomic(Site site, void* address, Shadow address_shadow, AtomicCall* call);
void __heddle_fence(Site site, Word order);
/// A seq_cst fence that a library's `operation`, a noun phrase, is taken to be.
void __heddle_assumed_fence(Site site, const char* operation);
/// A non-temporal store (1), or an `sfence`, which orders those before it (0).
void __heddle_streaming(Word stores);
/// `pause` and its like.
void __heddle_yield();

// Addresses, in which threads that start alike differ.
/// The program computes with the address as a number.
void __heddle_address(const void* address);
/// The program orders or subtracts two addresses, which lie in different `thread_memory_unit`s.
void __heddle_order(const void* left, const void* right);

// Locals whose address is taken live off the stack, so that no later frame hides a dangling pointer.
/// Returns the memory to use in place of `slot`, which is the function's own `alloca` of that size.
void* __heddle_local(Site site, void* slot, Word size, Word alignment);
/// Its block was entered again (1) or left (0). It starts in scope.
void __heddle_scope(Site site, void* local, Word enters);
/// In place of `__heddle_scope`, as a loop enters the block. Returns the local's new address, so that a
/// pointer from an earlier round dangles.
void* __heddle_renew(void* local, Word alignment);
/// Ends `local` and every local that this thread made after it.
void __heddle_release(Site site, void* local);
/// An exception or a `longjmp` may have come to this function. Ends the locals of the functions that it left.
void __heddle_unwound(Site site);

// Calls.
/// Before a call whose callee lacks `function_mark`, with the frame linked in and `Calls` set as for any
/// call. `name` is null if the call is indirect. The caller passes the values that it then finds in
/// `arguments`.
void __heddle_call_out(const void* callee, const char* name, Argument* arguments, Word count);
/// On entry to a variadic function, with a `va_list` just started. `took_arguments` as in `Calls::callee`.
void __heddle_variadic(void* list, Word took_arguments);

// Inputs. heddle.h calls these as ordinary functions, and the pass fills in `type`.
/// `size` is a multiple of the type's if the variable is an array of variable length.
void __heddle_input_value(void* place, Word size, const InputType* type, const char* name, Word is_parameter);
void* __heddle_input_array(const void* unused, Word count, const InputType* type, const char* name,
                           Word is_parameter);
/// For a `void *` with a size: chooses the size, and makes that many bytes.
Word __heddle_input_size();
void* __heddle_input_bytes(Word size, const char* name);
/// Records a parameter whose value follows from another's.
void __heddle_given(const void* place, const InputType* type, const char* name);
/// After the `--entry` function: records the value at `place`, under `Recording::outcome`.
void __heddle_outcome(const void* place, const InputType* type, const char* name);

/// Before a call of `callee` that has a model in models/text/: whether to call that in its place. `format` is
/// null if the function has none.
Word __heddle_follows_text(TextUse use, const void* callee, const void* subject, const char* format);

// Checks that an object's address and size alone cannot make.
/// Before an access to an array that other members follow, if the index has a shadow or is out of range.
void __heddle_index(Site site, const void* array, Word index, Shadow index_shadow, Word count);
/// An iterator of a `std::map` or its kin is dereferenced.
void __heddle_tree_node(Site site, const void* node);
/// Likewise for a `std::list`.
void __heddle_list_node(Site site, const void* node);
/// The program asks for the first or last bit that is set, which is undefined if `is_zero`.
void __heddle_bit_scan(Site site, Word is_zero, Shadow is_zero_shadow);
/// Before a call that has to replace its caller's frame, and under heddle does not.
void __heddle_tail_call(Site site);

// Control.
void __heddle_block(Site site);
/// At the head of a loop that might come round to the same state, on entry and on back edges. Returns how
/// many back edges to pass before the next call. `activation` is an address in the function's frame.
Word __heddle_loop(Site site, const void* activation, std::uint32_t flags, const Carried* carried,
                   Word count);
/// The same for a loop whose counter, which is left out of `carried`, is only compared with a bound. So many
/// rounds ahead would compare as the last one did. Returns one of `Rounds`.
Word __heddle_counted_loop(Site site, const void* activation, std::uint32_t flags, const Carried* carried,
                           Word count, Word rounds_ahead);
/// After each `iterations_per_step` rounds of a loop that counts, and so cannot repeat a state.
void __heddle_tick(Site site);
}
}  // namespace heddle::abi
#pragma GCC visibility pop
