#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/ConstantRange.h>

#include "instrument/facts/facts.hpp"
#include "instrument/facts/keys.hpp"

namespace heddle::instrument {
namespace {

using Words = std::initializer_list<StringRef>;

bool has_any(StringRef text, Words words) {
  return any_of(words, [&](StringRef word) { return text.contains(word); });
}

bool is_one_of(StringRef word, Words words) { return is_contained(words, word); }

/// What a function does to the lock that it is given.
std::optional<Fact::Kind> lock_operation(StringRef name) {
  for (const StringRef prefix : {"pthread_mutex_", "pthread_spin_", "pthread_rwlock_", "mtx_"}) {
    if (!name.starts_with(prefix) || !name.ends_with("lock")) continue;
    return name.ends_with("unlock") ? Fact::Kind::unlock : Fact::Kind::lock;
  }
  return std::nullopt;
}

void set_range(Fact& fact, const ConstantRange& values) {
  if (values.isFullSet() || values.isEmptySet() || values.getBitWidth() > 64) return;
  const auto number = [](const APInt& bits) {
    return bits.getBitWidth() == 1 ? static_cast<std::int64_t>(bits.getZExtValue()) : bits.getSExtValue();
  };
  fact.low = number(values.getLower());
  fact.high = number(values.getUpper() - 1);
}

void set_constant(Fact& fact, const Value* value) {
  if (const auto* number = dyn_cast<ConstantInt>(value)) set_range(fact, number->getValue());
  if (isa<ConstantPointerNull>(value)) fact.low = fact.high = 0;
}

/// The values of a variable for which a condition is true; all, unless it only tests one against a constant.
ConstantRange values_where_true(const Value* condition) {
  const auto is_variable = [](const Value* value) {
    while (isa<CastInst>(value)) value = cast<CastInst>(value)->getOperand(0);
    return isa<LoadInst, CallBase>(value);
  };
  const auto* test = dyn_cast<ICmpInst>(condition);
  if (test == nullptr) return is_variable(condition) ? APInt(1, 1) : ConstantRange::getFull(1);
  const auto* limit = dyn_cast<ConstantInt>(test->getOperand(1));
  if (!is_variable(test->getOperand(0)) ||
      (limit == nullptr && !isa<ConstantPointerNull>(test->getOperand(1))))
    return ConstantRange::getFull(1);
  return ConstantRange::makeExactICmpRegion(test->getPredicate(), limit ? limit->getValue() : APInt(64, 0));
}

class DataFlow {
 public:
  DataFlow(Function& function, SiteTable& sites)
      : function_(function), sites_(sites), keys_(function, sites) {}

  void run() {
    DenseMap<BasicBlock*, SiteId> block_on_entry;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) {
      block_ = block->isEHPad() ? SiteId::none : block_on_entry.lookup(block);
      for (Instruction& instruction : *block) visit(instruction);
      for (BasicBlock* next : successors(block)) block_on_entry.try_emplace(next, block_);
    }
  }

 private:
  static SiteId number_in(const Value* constant) {
    return static_cast<SiteId>(cast<ConstantInt>(constant)->getZExtValue());
  }

  /// A fact without a key is dropped.
  Fact& add(Fact::Kind kind, std::string key, KeyList uses = {}) {
    Fact fact{kind, block_, sites_.line_at(*place_->getDebugLoc()), std::move(key), std::move(uses)};
    if (fact.key.empty() && kind != Fact::Kind::side) return dropped_ = std::move(fact);
    return sites_.map().facts.emplace_back(std::move(fact));
  }

  void read(const std::string& key, bool is_atomic) {
    if (!key.starts_with('%'))
      add(Fact::Kind::read, key).is_atomic = is_atomic || StringRef(key).starts_with(closure_prefix);
  }

  void assign(const std::string& key, const Value* value, bool is_atomic = false) {
    if (key.empty()) return;
    if (std::string target = keys_.place(value); !target.empty()) add(Fact::Kind::alias, "*" + key, {target});
    KeyList uses = keys_.sources(value);
    if (uses == KeyList{key} && isa<LoadInst, Argument>(value)) return;
    Fact& write = add(Fact::Kind::write, key, std::move(uses));
    // A closure is filled in before any other thread has it.
    write.is_atomic = is_atomic || StringRef(key).starts_with(closure_prefix);
    set_constant(write, stored_in_temporary(value));
  }

  /// Clang hands the operand of an atomic built-in over in a local.
  static const Value* stored_in_temporary(const Value* value) {
    const auto* load = dyn_cast<LoadInst>(value);
    const auto* store = load != nullptr ? dyn_cast_or_null<StoreInst>(load->getPrevNode()) : nullptr;
    return store != nullptr && store->getPointerOperand() == load->getPointerOperand()
               ? store->getValueOperand()
               : value;
  }

  void update(const std::string& key, ArrayRef<Use> operands, bool is_atomic) {
    KeyList uses{key};
    for (const Value* operand : operands) append_range(uses, keys_.sources(operand));
    add(Fact::Kind::write, key, std::move(uses)).is_atomic = is_atomic;
  }

  void visit(Instruction& instruction) {
    if (is_marker(&instruction, Marker::block)) block_ = number_in(instruction.getOperand(0));
    if (block_ == SiteId::none || !sites_.is_user_code(instruction) || is_marker(&instruction)) return;
    place_ = &instruction;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      read(keys_.place(load->getPointerOperand()), load->isAtomic());
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      assign(keys_.place(store->getPointerOperand()), store->getValueOperand(), store->isAtomic());
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
      update(keys_.place(instruction.getOperand(0)), {instruction.op_begin() + 1, instruction.op_end()},
             true);
    } else if (auto* exit = dyn_cast<ReturnInst>(&instruction); exit && exit->getReturnValue() != nullptr) {
      assign(Keys::result(function_), exit->getReturnValue());
    } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
      visit_call(*call);
    } else if (const MDNode* site = instruction.getMetadata(note::site)) {
      visit_branch(instruction, sites_[number_in(mdconst::extract<ConstantInt>(site->getOperand(0)))]);
    }
  }

  void visit_branch(Instruction& end, const Site& branch) {
    const KeyList uses = keys_.sources(end.getOperand(0));
    auto* choice = dyn_cast<SwitchInst>(&end);
    const SmallVector<BasicBlock*> cases = choice ? destinations_of(*choice) : SmallVector<BasicBlock*>();
    for (const auto [number, side] : enumerate(branch.successors)) {
      Fact& fact = add(Fact::Kind::side, "", uses);
      fact.block = side;
      if (choice == nullptr) {
        const ConstantRange values = values_where_true(end.getOperand(0));
        set_range(fact, number == 0 ? values : values.inverse());
      } else if (const Value* only = number < cases.size() ? choice->findCaseDest(cases[number]) : nullptr) {
        set_constant(fact, only);
      }
    }
  }

  void visit_call(CallBase& call) {
    const Function* callee = call.getCalledFunction();
    if (auto* bulk = dyn_cast<MemIntrinsic>(&call)) {
      const std::string from = keys_.place(bulk->getArgOperand(1));
      read(from, false);
      add(Fact::Kind::write, keys_.place(bulk->getRawDest()), from.empty() ? KeyList{} : KeyList{from});
    } else if (call.isIndirectCall()) {
      add(Fact::Kind::dispatch, dispatch_key(call), keys_.sources(call.getCalledOperand()));
    } else if (const LibraryFunction* function = keys_.library_function(call)) {
      if (subject_of(call) != nullptr && !visit_locking(call, *function)) visit_method(call, *function);
    } else if (callee != nullptr && !callee->isIntrinsic()) {
      visit_function_call(call, *callee);
    }
  }

  void visit_function_call(CallBase& call, const Function& callee) {
    const StringRef name = callee.getName();
    if (const std::optional<Fact::Kind> operation = lock_operation(name); operation && call.arg_size() > 0) {
      add(*operation, keys_.place(call.getArgOperand(0)));
    } else if (is_one_of(name, {"__VERIFIER_atomic_begin", "__VERIFIER_atomic_end"})) {
      add(name.ends_with("end") ? Fact::Kind::unlock : Fact::Kind::lock, "@atomic section");
    } else if (is_one_of(name, {"pthread_create", "thrd_create"}) && call.arg_size() >= 3) {
      if (const auto* routine = dyn_cast<Function>(call.getArgOperand(call.arg_size() - 2)))
        assign(Keys::parameter(*routine, 0), call.getArgOperand(call.arg_size() - 1));
    } else {
      for (unsigned i = call.hasStructRetAttr(); i < std::min<unsigned>(call.arg_size(), callee.arg_size());
           i++)
        assign(Keys::parameter(callee, i), call.getArgOperand(i));
      if (call.hasStructRetAttr())
        add(Fact::Kind::write, keys_.place(call.getArgOperand(0)), {Keys::result(callee)});
    }
  }

  /// Returns whether it is a method of a mutex or of a guard.
  bool visit_locking(CallBase& call, const LibraryFunction& method) {
    const StringRef type = StringRef(method.scope).split('<').first;
    const bool is_guard = type.ends_with("lock_guard") || type.ends_with("_lock");
    if (!is_guard && !type.ends_with("mutex")) return false;
    KeyList& guarded = guards_[subject_of(call)];
    if (!is_guard) guarded = {keys_.place(subject_of(call))};
    if (is_guard && method.is_constructor)
      for (const Value* lock : drop_begin(call.args())) guarded.push_back(keys_.place(lock));

    const StringRef name = method.name;
    const bool takes = method.is_constructor
                           ? is_guard && !call.getCalledOperand()->getName().contains("defer")
                           : name.starts_with("lock") || name.starts_with("try_lock");
    if (takes || name.starts_with("unlock") || (is_guard && method.is_destructor))
      for (const std::string& lock : guarded) add(takes ? Fact::Kind::lock : Fact::Kind::unlock, lock);
    return true;
  }

  /// A library's object counts as one variable, which a method reads, and writes unless it only looks.
  void visit_method(CallBase& call, const LibraryFunction& method) {
    if (method.is_destructor || (method.scope == "std" && !StringRef(method.name).starts_with("atomic")))
      return;
    const std::string key = keys_.place(subject_of(call));
    const StringRef type = StringRef(method.scope).split('<').first;
    const bool is_atomic = method.is_constructor || StringRef(method.name).starts_with("atomic") ||
                           has_any(type, {"atomic", "condition", "semaphore", "latch", "barrier", "future",
                                          "promise", "thread", "stop_", "stream"});
    const bool only_looks =
        method.is_const || is_one_of(method.name, {"operator[]", "operator*", "operator->", "at", "front",
                                                   "back", "begin", "end", "find", "data", "atomic_load"});
    if (only_looks) return read(key, is_atomic);
    const ArrayRef<Use> operands(call.arg_begin() + 1, call.arg_end());
    if (!operands.empty() && is_one_of(method.name, {"operator=", "store", "exchange", "atomic_store"}))
      return assign(key, operands.front(), is_atomic);
    update(key, operands, is_atomic);
  }

  Function& function_;
  SiteTable& sites_;
  Keys keys_;
  SiteId block_ = SiteId::none;
  Instruction* place_ = nullptr;
  DenseMap<const Value*, KeyList> guards_;
  Fact dropped_;
};

}  // namespace

void describe_data_flow(Function& function, SiteTable& sites) {
  if (sites.is_user_code(function)) DataFlow(function, sites).run();
}

}  // namespace heddle::instrument
