// The pass runs first in clang's pipeline, while the code still says what the source does. The optimiser
// then works on the instrumented code, and can no longer change what heddle sees.
//
//   prepare/   reduces the module to a small language with no undefined behaviour
//   facts/     records in the program map what guided search analyses
//   emit/      adds shadows, the calls of runtime/abi.hpp and the module's descriptor
#include <llvm/Analysis/CGSCCPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Coroutines/CoroCleanup.h>
#include <llvm/Transforms/Coroutines/CoroEarly.h>
#include <llvm/Transforms/Coroutines/CoroSplit.h>

#include "instrument/emit/emit.hpp"
#include "instrument/facts/facts.hpp"
#include "instrument/prepare/member_arrays.hpp"
#include "instrument/prepare/prepare.hpp"
#include "instrument/prepare/simd_loops.hpp"

namespace heddle::instrument {
namespace {

/// Afterwards a coroutine is a few plain functions and a frame on the heap.
void lower_coroutines(Module& module, ModuleAnalysisManager& analyses) {
  const auto is_coroutine_intrinsic = [](const Function& function) {
    return function.getName().starts_with("llvm.coro.");
  };
  if (none_of(module, is_coroutine_intrinsic)) return;
  ModulePassManager passes;
  passes.addPass(CoroEarlyPass());
  passes.addPass(createModuleToPostOrderCGSCCPassAdaptor(CoroSplitPass()));
  passes.addPass(CoroCleanupPass());
  passes.run(module, analyses);
  analyses.invalidate(module, PreservedAnalyses::none());
}

void prepare(Module& module, SiteTable& sites, FunctionAnalysisManager& analyses) {
  describe_inputs(module, sites);
  localize_functions(module, sites);
  adapt_harness(module);
  read_sanitizer_annotations(module, sites);
  watch_test_frameworks(module);
  redirect_to_models(module);
  set_framework_aside(module, sites);
  InnerMembers members(module);
  for (Function& function : module) {
    if (can_instrument(function)) {
      mark_compound_literals(function);
      name_results(function);
      mark_block_types(function, sites);
      mark_member_indices(function, sites, members);
      mark_member_copies(function, sites, members);
      refuse_stack_probes(function);
      lift_assembly(function);
      repair_trusted_library(function);
      note_simd_loops(function);
      mark_optimistic_loops(function, sites);
    }
    define_behaviour(function, sites);
    if (!can_instrument(function)) continue;
    mark_blocks(function, sites);
    describe_data_flow(function, sites);
  }
  inline_and_promote(module, sites, analyses);
  remove_unused_functions(module);
  for (Function& function : make_filter_range(module, can_instrument)) {
    scalarize(function);
    expand_intrinsics(function);
  }
}

struct HeddlePass : PassInfoMixin<HeddlePass> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager& analyses) {
    if (is_instrumented(module)) return PreservedAnalyses::all();
    const Triple target(module.getTargetTriple());
    if (target.getArch() != Triple::x86_64 || target.isX32()) {
      module.getContext().emitError("heddle can only test programs that are built for x86-64");
      return PreservedAnalyses::all();
    }
    SiteTable sites(module);
    for (Function& function : module) mark_signed_shifts(function, sites);
    mark_sync_builtins(module);
    for (Function& function : module) keep_scopes_of_coroutine(function, sites);
    lower_coroutines(module, analyses);
    prepare(module, sites, analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
    const SmallVector<GlobalVariable*> globals = list_globals(module);
    describe_function_tables(module, sites);
    instrument_functions(module, sites);
    describe_module(module, sites, globals);
    remove_marker_declarations(module);
    keep_sanitizer_pass_idle(module);
    // Wrong code could end in a wrong verdict, and clang's release builds check nothing.
    if (verifyModule(module, &errs())) report_fatal_error("a fault in heddle's pass", false);
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

void register_pass(PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager& passes, OptimizationLevel) { passes.addPass(HeddlePass()); });
}

}  // namespace
}  // namespace heddle::instrument

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "heddle", "1", heddle::instrument::register_pass};
}
