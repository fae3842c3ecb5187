// What every part of the pass needs from LLVM, and the markers and metadata that its stages share.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "support/check.hpp"
#include "trace/ids.hpp"

namespace heddle::instrument {

using namespace llvm;
using llvm::Function;  // rather than the program map's

using Builder = IRBuilder<>;
using Values = SmallVector<Value*, 4>;

inline constexpr unsigned word_bits = 64;
inline constexpr unsigned word_bytes = 8;

/// Calls to functions that do not exist. They survive inlining and promotion, and none outlives the pass.
enum class Marker : std::uint8_t {
  block,      ///< the block whose `SiteId` is the argument starts here
  undefined,  ///< yields the contents of an uninitialised local
  keep,       ///< keeps its argument, a local, in memory
  streamed,   ///< a non-temporal store comes next
  aligned,    ///< the next access faults if the argument, some low bits of its address, is not 0
  index,      ///< an element of an array is accessed; the arguments are the array, the index and the count
  tree_node,  ///< the argument, a node of a `std::map` or its kin, has to hold an element
  list_node,  ///< likewise for a `std::list`
  bit_scan,   ///< the next instruction is undefined if the argument is true
};

CallInst* insert_marker(Builder& builder, Marker marker, Type* result, ArrayRef<Value*> arguments = {});
bool is_marker(const Value* value, Marker marker);
bool is_marker(const Value* value);
void remove_marker_declarations(Module& module);
/// The argument of a `Marker::block`.
SiteId marked_block(const Instruction& marker);

/// Metadata on instructions.
namespace metadata {
/// On a conditional that the user wrote: its `SiteId`.
inline constexpr StringLiteral site = "heddle.site";
/// On arithmetic whose signed overflow is undefined in the source, and on the `and` that reduces the count of
/// a shift, which is undefined if that changes it.
inline constexpr StringLiteral signed_arithmetic = "heddle.signed";
/// On a store of the pointer to a virtual table.
inline constexpr StringLiteral stores_vtable = "heddle.vtable";
/// On an atomic access that is as strong as x86 makes it, whatever its own order.
inline constexpr StringLiteral x86_order = "heddle.x86";
/// On a fence that the source does not have: the library's operation that is taken to be one.
inline constexpr StringLiteral assumed_fence = "heddle.fence";
/// On a call that the source guarantees to be a jump.
inline constexpr StringLiteral tail_call = "heddle.tail";
/// On a call: the variable that receives its result.
inline constexpr StringLiteral result_name = "heddle.result";
}  // namespace metadata

/// For metadata that is only there or not.
inline void add_flag(Instruction& instruction, StringRef flag) {
  instruction.setMetadata(flag, MDNode::get(instruction.getContext(), {}));
}

/// The attribute of a function whose registers may hold a pointer that belongs to no variable of the source.
inline constexpr StringLiteral has_promoted_temporary = "heddle.temporary";

/// The instruction's `metadata::site`, or `SiteId::none`.
SiteId conditional_site(const Instruction& instruction);

/// The instructions of a kind, in a list that stays valid while the function is rewritten.
template <class Kind = Instruction>
SmallVector<Kind*, 32> all(Function& function) {
  SmallVector<Kind*, 32> found;
  for (Instruction& instruction : instructions(function)) {
    if (auto* match = dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

/// The calls that name `function`, whatever type they take it to have.
SmallVector<CallBase*> calls_to(Function& function);

/// Calls a function of the runtime or of a library, as the source could. With no `result` it returns nothing.
CallInst* call_plainly(Builder& builder, StringRef name, ArrayRef<Value*> arguments, Type* result = nullptr);

/// Erases `instruction` in favour of `value`, which is null if it has no result.
void replace(Instruction& instruction, Value* value);

/// As a plain call, for a callee that is known not to throw.
CallInst* without_unwinding(CallBase& call);

/// The width of a scalar, in bits.
unsigned width_of(Type* type);
inline unsigned width_of(const Value* value) { return width_of(value->getType()); }

/// A scalar as an integer of its width, and back from an integer of any width.
Value* to_bits(Builder& builder, Value* scalar);
Value* from_bits(Builder& builder, Value* bits, Type* type);

/// Aggregates and vectors as their scalars, in order.
SmallVector<Type*, 4> scalar_types(Type* type);
Values flatten(Builder& builder, Value* value);
Value* assemble(Builder& builder, Type* type, ArrayRef<Value*> scalars);

/// A pointer as a base and a constant number of bytes.
struct BaseAndOffset {
  const Value* base;
  std::uint64_t offset;

  bool operator==(const BaseAndOffset&) const = default;
};
BaseAndOffset split_pointer(const Value* pointer, const DataLayout& layout);

/// The first place in a function that is after its fixed locals.
BasicBlock::iterator after_locals(Function& function);
AllocaInst* new_local(Function& function, Type* type, Align alignment);
/// A local of `size` bytes.
AllocaInst* new_buffer(Function& function, std::uint64_t size, Align alignment);
GlobalVariable* new_constant(Module& module, Constant* contents, StringRef name);

/// The variable of the source that a local holds, if any.
DILocalVariable* variable_of(Value* local);
/// Whether `scope` is `outer`, or lies within it.
bool encloses(const DIScope* outer, const DIScope* scope);

/// The count of a shift as x86 takes it: modulo `width`.
Value* reduce_shift_count(Builder& builder, Value* count, unsigned width);

/// Where a `switch` can go other than its default, in order of first mention.
SmallVector<BasicBlock*> destinations_of(SwitchInst& choice);

}  // namespace heddle::instrument
