// The stages that turn clang's output into the small, fully defined language that emit/ instruments.
// Each is in the file of its topic, and plugin.cpp gives their order.
#pragma once

#include <llvm/IR/PassManager.h>

#include "instrument/site_table.hpp"

namespace heddle::instrument {

// signed_shifts.cpp

/// Marks the shifts that can overflow, and removes the checks by which clang points them out. Call it first.
void mark_signed_shifts(Function& function, SiteTable& sites);

// sync_builtins.cpp

/// Gives `metadata::x86_order` to the `__sync` built-ins. Call it while the code is as clang made it.
void mark_sync_builtins(Module& module);

// compound_literals.cpp

/// Ends the life of C's compound literals with their blocks. Call it while the code is as clang made it.
void mark_compound_literals(Function& function);

// stack_probes.cpp

/// Cuts the run where the address of a local measures the stack. Call it while the code is as clang made it.
void refuse_stack_probes(Function& function);

// coroutine_locals.cpp

/// Keeps the scopes of locals that would become part of a coroutine's frame. Call it before the split.
void keep_scopes_of_coroutine(Function& function, SiteTable& sites);

// trusted_library.cpp

/// Makes the atomics in the headers of libstdc++ keep to the memory model, and adds the checks that
/// those headers lack. Call before inlining.
void repair_trusted_library(Function& function);

// linkage.cpp
/// Makes the set of bodies the same at every -O, and gives this file its own copy of each inline function
/// that it only calls, so that no uninstrumented copy from a library can take its place.
void localize_functions(Module& module, SiteTable& sites);
/// Sends calls of library functions to heddle's models.
void redirect_to_models(Module& module);
inline constexpr StringLiteral model_prefix = "__heddle_model_";
void remove_unused_functions(Module& module);
bool can_instrument(const Function& function);

// inputs.cpp
/// Fills in the types of inputs, and starts the program at the function that `--entry` names.
void describe_inputs(Module& module, SiteTable& sites);

// harness.cpp
/// Translates the conventions of SV-COMP, KLEE and libFuzzer.
void adapt_harness(Module& module);

// test_frameworks.cpp
/// Starts the model of each test framework that the file uses, and shows it the calls that it has to see.
void watch_test_frameworks(Module& module);

// framework_code.cpp
/// Makes `can_instrument` false for the implementation of a test framework. Call after `redirect_to_models`.
void set_framework_aside(Module& module, SiteTable& sites);
inline constexpr StringLiteral is_framework_code = "heddle.framework";

// result_names.cpp
/// Records on each call the variable that receives its result, so that reports can name inputs.
void name_results(Function& function);

// block_types.cpp

/// Gives `metadata::block_type` to the calls that may allocate. Call it while variables are still in memory.
void mark_block_types(Function& function, SiteTable& sites);

// annotations.cpp

/// Finds the code that gets `abi::SiteTrait::unsanitized`, and leaves ThreadSanitizer's annotations to the
/// runtime.
void read_sanitizer_annotations(Module& module, SiteTable& sites);
/// The option that makes clang mark `no_sanitize("thread")` also adds a later pass, which would give each
/// file a constructor. Call this once all functions exist.
void keep_sanitizer_pass_idle(Module& module);

// optimistic_loops.cpp
/// Finds the code that gets `abi::SiteTrait::optimistic`. Call before inlining mixes in the user's code.
void mark_optimistic_loops(Function& function, SiteTable& sites);

// blocks.cpp
/// Makes the sites of blocks and of the user's conditionals, while the code still has the source's shape.
void mark_blocks(Function& function, SiteTable& sites);

// defined_behaviour.cpp
/// Leaves the optimiser no undefined behaviour to exploit, in a definition or a declaration.
void define_behaviour(Function& function, SiteTable& sites);
/// Converts a float to an integer, and gives what x86 does for one that does not fit.
Value* convert_to_integer(Builder& builder, Value* number, Type* type, bool is_signed);

// assembly.cpp
/// Replaces the x86 assembly of lock-free code with LLVM's atomics.
void lift_assembly(Function& function);

// inlining.cpp
/// Inlines small library functions, and promotes locals in callees before their callers.
void inline_and_promote(Module& module, SiteTable& sites, FunctionAnalysisManager& analyses);

// promotion.cpp
/// Moves to registers each local that no access can misuse.
void promote_locals(Function& function, FunctionAnalysisManager& analyses);

// scalars.cpp
/// Leaves vectors and aggregates only to be built, taken apart and passed on, and makes each plain load and
/// store a scalar of 1 to 8 bytes.
void scalarize(Function& function);

// intrinsics.cpp
/// Expands the intrinsics that the operations of expression.hpp can express.
void expand_intrinsics(Function& function);
/// Emits a test for overflow of a sum, difference or product. Null if the operands are too wide.
Value* overflows(Builder& builder, Instruction::BinaryOps operation, bool is_signed, Value* a, Value* b);

}  // namespace heddle::instrument
