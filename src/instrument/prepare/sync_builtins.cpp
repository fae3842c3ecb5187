// GCC's manual calls the `__sync` built-ins full barriers, which orders more than seq_cst does. Clang emits
// a seq_cst instruction for them, as it does for `__atomic_fetch_add` and for `++` on an `_Atomic`. This file
// tells them apart by the code around the instruction, and where that is the same, by the source.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/MemoryBuffer.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// Clang hands the operand of most `__atomic` and `__c11_atomic` built-ins over in a local of this name.
bool takes_operand_from_temporary(const AtomicRMWInst& update) {
  const auto* load = dyn_cast<LoadInst>(update.getValOperand());
  return load != nullptr && load->getPointerOperand()->getName().starts_with(".atomictmp");
}

class SyncBuiltins {
 public:
  explicit SyncBuiltins(const Module& module) : module_(module) {}

  bool contains(const Instruction& instruction) {
    constexpr AtomicOrdering seq_cst = AtomicOrdering::SequentiallyConsistent;
    // Every other compare-exchange uses both the value that it saw and whether it succeeded.
    if (const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
      return exchange->getSuccessOrdering() == seq_cst && exchange->hasOneUse();
    const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
    if (update == nullptr || update->getOrdering() != seq_cst || takes_operand_from_temporary(*update))
      return false;
    const StringRef source = source_from(update->getDebugLoc());
    if (source.starts_with("__sync_")) return true;
    const bool is_operator = !source.empty() && !isAlpha(source.front()) && source.front() != '_';
    if (is_operator || source.starts_with("__atomic_")) return false;
    // A macro hides what was written. `__atomic_test_and_set` and `__atomic_exchange` use no temporary
    // either, and GCC's manual does not promise a full barrier of `__sync_lock_test_and_set`.
    return update->getOperation() != AtomicRMWInst::Xchg && !has_atomic_types();
  }

 private:
  /// The text of the file from that place on. Empty if the file cannot be read.
  StringRef source_from(const DILocation* location) {
    if (location == nullptr || location->getColumn() == 0) return "";
    const auto [entry, is_new] = sources_.try_emplace(location->getFile());
    if (is_new) {
      SmallString<256> path(location->getFilename());
      sys::fs::make_absolute(location->getDirectory(), path);
      const bool is_file = sys::fs::is_regular_file(path);
      if (auto contents = is_file ? MemoryBuffer::getFile(path) : std::unique_ptr<MemoryBuffer>())
        entry->second = std::move(*contents);
    }
    if (entry->second == nullptr) return "";
    line_iterator line(*entry->second, /*SkipBlanks=*/false);
    while (!line.is_at_end() && line.line_number() < location->getLine()) ++line;
    return line.is_at_end() ? "" : line->substr(location->getColumn() - 1);
  }

  bool has_atomic_types() {
    if (!has_atomic_types_) {
      DebugInfoFinder finder;
      finder.processModule(module_);
      has_atomic_types_ = any_of(
          finder.types(), [](const DIType* type) { return type->getTag() == dwarf::DW_TAG_atomic_type; });
    }
    return *has_atomic_types_;
  }

  const Module& module_;
  DenseMap<const DIFile*, std::unique_ptr<MemoryBuffer>> sources_;
  std::optional<bool> has_atomic_types_;
};

}  // namespace

void mark_sync_builtins(Module& module) {
  SyncBuiltins builtins(module);
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (builtins.contains(instruction)) add_flag(instruction, metadata::x86_order);
    }
  }
}

}  // namespace heddle::instrument
