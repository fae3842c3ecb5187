// Says what each statement of the user's reads, writes and locks. `Fact` describes the keys.
//
//   pthread_mutex_lock(&m);        lock @m
//   if (n > 3)                =>   read @n;  a side for @n from 4 up, and one for the rest
//     total = n;                   read @n;  write @total from @n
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
  if (values.isFullSet() || values.isEmptySet() || values.getBitWidth() > word_bits) return;
  const auto number = [](const APInt& bits) {
    return bits.getBitWidth() == 1 ? static_cast<std::int64_t>(bits.getZExtValue()) : bits.getSExtValue();
  };
  fact.low = number(values.getLower());
  fact.high = number(values.getUpper() - 1);
}

void set_constant(Fact& fact, const Value* value) {
  if (const auto* number = dyn_cast<ConstantInt>(value)) set_range(fact, number->getValue());
  if (isa<ConstantPointerNull>(value)) set_range(fact, APInt(word_bits, 0));
}

/// The values of a variable for which a condition is true. That is all of them, unless the condition only
/// compares the variable with a constant.
ConstantRange values_where_true(const Value* condition) {
  const auto is_variable = [](const Value* value) {
    while (isa<CastInst>(value)) value = cast<CastInst>(value)->getOperand(0);
    return isa<LoadInst, CallBase>(value);
  };
  const auto* test = dyn_cast<ICmpInst>(condition);
  if (test == nullptr) return is_variable(condition) ? APInt(1, 1) : ConstantRange::getFull(1);
  const Value* limit = test->getOperand(1);
  if (!is_variable(test->getOperand(0)) || !isa<ConstantInt, ConstantPointerNull>(limit))
    return ConstantRange::getFull(1);
  const APInt number = isa<ConstantInt>(limit) ? cast<ConstantInt>(limit)->getValue() : APInt(word_bits, 0);
  return ConstantRange::makeExactICmpRegion(test->getPredicate(), number);
}

/// A closure is filled in before any other thread has it, so its fields cannot race.
bool is_captured(StringRef key) { return key.starts_with(closure_prefix); }

/// The class of a method, without its template arguments.
StringRef class_of(const LibraryFunction& method) { return StringRef(method.scope).split('<').first; }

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
  /// A fact that needs a key and has none is dropped.
  Fact& add(Fact::Kind kind, std::string key, KeyList uses = {}) {
    Fact fact{kind, block_, sites_.line_at(*place_->getDebugLoc()), std::move(key), std::move(uses)};
    if (fact.key.empty() && kind != Fact::Kind::side) return dropped_;
    return sites_.map().facts.emplace_back(std::move(fact));
  }

  void read(const std::string& key, bool is_atomic) {
    const bool is_private = key.starts_with('%');
    if (is_private) return;
    Fact& fact = add(Fact::Kind::read, key);
    fact.is_atomic = is_atomic || is_captured(key);
  }

  void assign(const std::string& key, const Value* value, bool is_atomic = false) {
    if (key.empty()) return;
    const std::string target = keys_.pointee(value);
    if (!target.empty()) add(Fact::Kind::alias, "*" + key, {target});
    KeyList uses = keys_.sources(value);
    if (uses == KeyList{key} && isa<LoadInst, Argument>(value)) return;
    Fact& write = add(Fact::Kind::write, key, std::move(uses));
    write.is_atomic = is_atomic || is_captured(key);
    set_constant(write, stored_in_temporary(value));
  }

  /// Clang hands the operand of an atomic built-in over in a local.
  static const Value* stored_in_temporary(const Value* value) {
    const auto* load = dyn_cast<LoadInst>(value);
    const auto* store = load != nullptr ? dyn_cast_or_null<StoreInst>(load->getPrevNode()) : nullptr;
    if (store == nullptr || store->getPointerOperand() != load->getPointerOperand()) return value;
    return store->getValueOperand();
  }

  void update(const std::string& key, ArrayRef<Use> operands, bool is_atomic) {
    KeyList uses{key};
    for (const Value* operand : operands) append_range(uses, keys_.sources(operand));
    Fact& write = add(Fact::Kind::write, key, std::move(uses));
    write.is_atomic = is_atomic;
  }

  void visit(Instruction& instruction) {
    if (is_marker(&instruction, Marker::block)) block_ = marked_block(instruction);
    if (block_ == SiteId::none || !sites_.is_user_code(instruction) || is_marker(&instruction)) return;
    place_ = &instruction;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      read(keys_.pointee(load->getPointerOperand()), load->isAtomic());
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      assign(keys_.pointee(store->getPointerOperand()), store->getValueOperand(), store->isAtomic());
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
      const ArrayRef<Use> operands(instruction.op_begin() + 1, instruction.op_end());
      update(keys_.pointee(instruction.getOperand(0)), operands, /*is_atomic=*/true);
    } else if (auto* exit = dyn_cast<ReturnInst>(&instruction)) {
      if (const Value* result = exit->getReturnValue()) assign(Keys::result(function_), result);
    } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
      visit_call(*call);
    } else if (conditional_site(instruction) != SiteId::none) {
      visit_branch(instruction, sites_[conditional_site(instruction)]);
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
      } else if (number < cases.size()) {
        if (const Value* only_value = choice->findCaseDest(cases[number])) set_constant(fact, only_value);
      }
    }
  }

  void visit_call(CallBase& call) {
    const Function* callee = call.getCalledFunction();
    if (auto* bulk = dyn_cast<MemIntrinsic>(&call)) {
      const std::string from = keys_.pointee(bulk->getArgOperand(1));
      read(from, /*is_atomic=*/false);
      add(Fact::Kind::write, keys_.pointee(bulk->getRawDest()), from.empty() ? KeyList{} : KeyList{from});
    } else if (call.isIndirectCall()) {
      add(Fact::Kind::dispatch, dispatch_key(call), keys_.sources(call.getCalledOperand()));
    } else if (const LibraryFunction* function = keys_.library_function(call)) {
      visit_library_call(call, *function);
    } else if (callee != nullptr && !callee->isIntrinsic()) {
      visit_function_call(call, *callee);
    }
  }

  void visit_function_call(CallBase& call, const Function& callee) {
    const StringRef name = callee.getName();
    const std::optional<Fact::Kind> operation = lock_operation(name);
    if (operation && call.arg_size() > 0) {
      add(*operation, keys_.pointee(call.getArgOperand(0)));
    } else if (is_one_of(name, {"__VERIFIER_atomic_begin", "__VERIFIER_atomic_end"})) {
      add(name.ends_with("end") ? Fact::Kind::unlock : Fact::Kind::lock, "@atomic section");
    } else if (const Value* routine = start_routine_of(call)) {
      if (const auto* started = dyn_cast<Function>(routine))
        assign(Keys::parameter(*started, 0), call.getArgOperand(call.arg_size() - 1));
    } else {
      const unsigned first = call.hasStructRetAttr() ? 1 : 0;
      const unsigned count = std::min<unsigned>(call.arg_size(), callee.arg_size());
      for (unsigned i = first; i < count; ++i) assign(Keys::parameter(callee, i), call.getArgOperand(i));
      if (call.hasStructRetAttr())
        add(Fact::Kind::write, keys_.pointee(call.getArgOperand(0)), {Keys::result(callee)});
    }
  }

  void visit_library_call(CallBase& call, const LibraryFunction& method) {
    if (receiver_of(call) == nullptr) return;
    const StringRef type = class_of(method);
    const bool is_guard = type.ends_with("lock_guard") || type.ends_with("_lock");
    if (is_guard || type.ends_with("mutex")) {
      visit_locking(call, method, is_guard);
    } else {
      visit_method(call, method);
    }
  }

  /// A method of a mutex or of a guard.
  void visit_locking(CallBase& call, const LibraryFunction& method, bool is_guard) {
    KeyList& mutexes = guards_[receiver_of(call)];
    if (!is_guard) {
      mutexes = {keys_.pointee(receiver_of(call))};
    } else if (method.is_constructor) {
      for (const Value* mutex : drop_begin(call.args())) mutexes.push_back(keys_.pointee(mutex));
    }

    const StringRef name = method.name;
    bool locks = name.starts_with("lock") || name.starts_with("try_lock");
    if (method.is_constructor) locks = is_guard && !call.getCalledOperand()->getName().contains("defer");
    const bool unlocks = name.starts_with("unlock") || (is_guard && method.is_destructor);
    if (!locks && !unlocks) return;
    for (const std::string& mutex : mutexes) add(locks ? Fact::Kind::lock : Fact::Kind::unlock, mutex);
  }

  /// A library's object counts as one variable. A method reads it, and most methods also write it.
  void visit_method(CallBase& call, const LibraryFunction& method) {
    if (method.is_destructor || (method.scope == "std" && !StringRef(method.name).starts_with("atomic")))
      return;
    const std::string key = keys_.pointee(receiver_of(call));
    const bool is_atomic = method.is_constructor || StringRef(method.name).starts_with("atomic") ||
                           has_any(class_of(method), {"atomic", "condition", "semaphore", "latch", "barrier",
                                                      "future", "promise", "thread", "stop_", "stream"});
    const bool only_reads =
        method.is_const || is_one_of(method.name, {"operator[]", "operator*", "operator->", "at", "front",
                                                   "back", "begin", "end", "find", "data", "atomic_load"});
    const ArrayRef<Use> operands(call.arg_begin() + 1, call.arg_end());
    if (only_reads) {
      read(key, is_atomic);
    } else if (!operands.empty() &&
               is_one_of(method.name, {"operator=", "store", "exchange", "atomic_store"})) {
      assign(key, operands.front(), is_atomic);
    } else {
      update(key, operands, is_atomic);
    }
  }

  Function& function_;
  SiteTable& sites_;
  Keys keys_;
  SiteId block_ = SiteId::none;
  Instruction* place_ = nullptr;
  /// The mutexes that each guard stands for. A mutex stands for itself.
  DenseMap<const Value*, KeyList> guards_;
  /// Takes what callers of `add` go on to write to a dropped fact.
  Fact dropped_;
};

}  // namespace

void describe_data_flow(Function& function, SiteTable& sites) {
  if (sites.is_user_code(function)) DataFlow(function, sites).run();
}

}  // namespace heddle::instrument
