#include "instrument/emit/memory.hpp"

#include <llvm/Analysis/ConstantFolding.h>

#include "trace/event.hpp"

namespace heddle::instrument {
namespace {

Value* base_of(Value* address) {
  while (auto* part = dyn_cast<GEPOperator>(address)) address = part->getPointerOperand();
  return address;
}

/// Whether some byte of an access lacks a bit of `tag`.
Value* lacks_tag(Emitter& out, Value* address, Type* bits, std::uint8_t tag) {
  Value* offset = out.CreateAnd(to_bits(out, address), abi::tag_mask);
  Value* place = out.CreateIntToPtr(out.CreateAdd(offset, out.getInt64(abi::tag_base)), out.getPtrTy());
  Value* wanted = out.getInt(APInt::getSplat(width_of(bits), APInt(8, tag)));
  return out.CreateICmpNE(out.CreateAnd(out.CreateAlignedLoad(bits, place, Align(1)), wanted), wanted);
}

/// What a load finds within a constant whose bytes are known; else null.
Constant* known_contents(LoadInst& load) {
  const DataLayout& layout = load.getDataLayout();
  APInt offset(64, 0);
  auto* global = dyn_cast<GlobalVariable>(
      load.getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (global == nullptr || !global->isConstant() || !global->hasDefinitiveInitializer()) return nullptr;
  const std::uint64_t size = layout.getTypeAllocSize(global->getValueType());
  if (offset.uge(size) || offset.getZExtValue() + width_of(&load) / 8 > size) return nullptr;
  Constant* value = ConstantFoldLoadFromConst(global->getInitializer(), load.getType(), offset, layout);
  return isa_and_nonnull<UndefValue>(value) ? nullptr : value;
}

MemoryOrder order_of(AtomicOrdering ordering) {
  switch (ordering) {
    case AtomicOrdering::Acquire: return MemoryOrder::acquire;
    case AtomicOrdering::Release: return MemoryOrder::release;
    case AtomicOrdering::AcquireRelease: return MemoryOrder::acq_rel;
    case AtomicOrdering::SequentiallyConsistent: return MemoryOrder::seq_cst;
    default: return MemoryOrder::relaxed;
  }
}

std::optional<abi::Atomic> operation_of(AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case AtomicRMWInst::Xchg: return abi::Atomic::exchange;
    case AtomicRMWInst::Add: return abi::Atomic::add;
    case AtomicRMWInst::Sub: return abi::Atomic::sub;
    case AtomicRMWInst::And: return abi::Atomic::bit_and;
    case AtomicRMWInst::Or: return abi::Atomic::bit_or;
    case AtomicRMWInst::Xor: return abi::Atomic::bit_xor;
    case AtomicRMWInst::Nand: return abi::Atomic::nand;
    case AtomicRMWInst::Max: return abi::Atomic::max;
    case AtomicRMWInst::Min: return abi::Atomic::min;
    case AtomicRMWInst::UMax: return abi::Atomic::umax;
    case AtomicRMWInst::UMin: return abi::Atomic::umin;
    case AtomicRMWInst::FAdd: return abi::Atomic::fadd;
    case AtomicRMWInst::FSub: return abi::Atomic::fsub;
    default: return std::nullopt;
  }
}

/// The four kinds of atomic instruction in one form.
struct AtomicAccess {
  std::optional<abi::Atomic> operation;
  Value* address;
  Type* type;
  AtomicOrdering order;
  Value* operand = nullptr;
  Value* expected = nullptr;
  AtomicOrdering failure_order = order;
};

AtomicAccess describe(Instruction& access) {
  if (auto* load = dyn_cast<LoadInst>(&access)) {
    return {abi::Atomic::load, load->getPointerOperand(), load->getType(), load->getOrdering()};
  }
  if (auto* store = dyn_cast<StoreInst>(&access)) {
    Value* value = store->getValueOperand();
    return {abi::Atomic::store, store->getPointerOperand(), value->getType(), store->getOrdering(), value};
  }
  if (auto* update = dyn_cast<AtomicRMWInst>(&access)) {
    return {operation_of(update->getOperation()), update->getPointerOperand(), update->getType(),
            update->getOrdering(), update->getValOperand()};
  }
  auto& exchange = cast<AtomicCmpXchgInst>(access);
  return {exchange.isWeak() ? abi::Atomic::compare_exchange_weak : abi::Atomic::compare_exchange,
          exchange.getPointerOperand(),
          exchange.getCompareOperand()->getType(),
          exchange.getSuccessOrdering(),
          exchange.getNewValOperand(),
          exchange.getCompareOperand(),
          exchange.getFailureOrdering()};
}

}  // namespace

void instrument_load(Context& context, LoadInst& load) {
  if (Constant* value = load.isVolatile() ? nullptr : known_contents(load)) return replace(load, value);
  Type* bits = context.out.getIntNTy(width_of(&load));
  const bool is_volatile = load.isVolatile();
  const auto access = [&](Emitter& out, ArrayRef<Value*> in) {
    const auto ask = [&] {
      Value* loaded =
          out.call(HEDDLE_HOOK(load), {in[0], in[1], in[2], out.getInt64(width_of(bits) / 8), in[3]});
      return Values{out.CreateTrunc(out.CreateExtractValue(loaded, 0), bits),
                    out.CreateTrunc(out.CreateExtractValue(loaded, 1), out.getInt32Ty())};
    };
    const auto read = [&] {
      return Values{out.CreateAlignedLoad(bits, in[1], Align(1), is_volatile), out.no_shadow()};
    };
    return out.choose(out.either(lacks_tag(out, in[1], bits, abi::tag_readable), out.any(in[2])), ask, read);
  };
  const Term address = context.shadows.term(load.getPointerOperand());
  const Values loaded = context.out.fast_path(
      "load" + Twine(width_of(bits)),
      {context.new_site(SiteKind::load, load), address.value, address.shadow, base_of(address.value)},
      access);
  Value* value = from_bits(context.out, loaded[0], load.getType());
  context.shadows.set(value, loaded[1]);
  replace(load, value);
}

void instrument_store(Context& context, StoreInst& store) {
  const bool is_volatile = store.isVolatile();
  const auto access = [&](Emitter& out, ArrayRef<Value*> in) {
    const auto tell = [&] {
      out.call(HEDDLE_HOOK(store),
               {in[0], in[1], in[2], out.getInt64(width_of(in[4]) / 8), in[3], in[4], in[5]});
      return Values{};
    };
    const auto write = [&] {
      out.CreateAlignedStore(in[4], in[1], Align(1), is_volatile);
      return Values{};
    };
    Value* is_guarded = lacks_tag(out, in[1], in[4]->getType(), abi::tag_writable);
    return out.choose(out.either(is_guarded, out.any({in[2], in[5]})), tell, write);
  };
  const Term address = context.shadows.term(store.getPointerOperand());
  const Term value = context.shadows.term(store.getValueOperand());
  context.out.fast_path("store",
                        {context.new_site(SiteKind::store, store), address.value, address.shadow,
                         base_of(address.value), to_bits(context.out, value.value), value.shadow},
                        access);
  replace(store, nullptr);
}

void emit_copy(Emitter& out, Value* site, Term to, Term from, Term size) {
  out.call(HEDDLE_HOOK(copy), {site, to.value, to.shadow, from.value, from.shadow, size.value, size.shadow});
}

void instrument_bulk(Context& context, MemIntrinsic& call) {
  Value* site = context.new_site(SiteKind::store, call);
  const Term to = context.shadows.term(call.getRawDest());
  const Term source = context.shadows.term(call.getArgOperand(1));
  Term size = context.shadows.term(call.getLength());
  if (width_of(size.value) != 64) size = {context.pin(site, size.value), context.out.no_shadow()};
  if (isa<MemSetInst>(call)) {
    context.out.call(HEDDLE_HOOK(fill),
                     {site, to.value, to.shadow, source.value, source.shadow, size.value, size.shadow});
  } else {
    emit_copy(context.out, site, to, source, size);
  }
  replace(call, nullptr);
}

void instrument_atomic(Context& context, Instruction& access, Value* scratch) {
  using abi::AtomicCall;
  Emitter& out = context.out;
  Value* site = context.new_site(SiteKind::atomic, access);
  const AtomicAccess atomic = describe(access);
  const unsigned width = width_of(atomic.type);
  if (!atomic.operation || atomic.type->isVectorTy() || !isPowerOf2_32(width) || width > 128) {
    out.call(HEDDLE_HOOK(unsupported), {site, out.text("an unusual atomic operation")});
    return context.concretize_operands(access, "an unusual atomic operation");
  }
  const auto put = [&](std::size_t offset, Value* value) {
    out.CreateAlignedStore(value, out.at(scratch, offset), Align(4));
  };
  const auto put_term = [&](std::size_t value_offset, std::size_t shadow_offset, Value* value) {
    put(value_offset,
        value != nullptr ? out.CreateZExt(to_bits(out, value), out.getInt128Ty()) : out.getIntN(128, 0));
    put(shadow_offset, value != nullptr ? context.shadows.term(value).shadow : out.no_shadow());
  };
  put_term(offsetof(AtomicCall, operand), offsetof(AtomicCall, operand_shadow), atomic.operand);
  put_term(offsetof(AtomicCall, expected), offsetof(AtomicCall, expected_shadow), atomic.expected);
  const AtomicCall fixed{.operation = *atomic.operation,
                         .size = static_cast<std::uint8_t>(width / 8),
                         .order = index(order_of(atomic.order)),
                         .failure_order = index(order_of(atomic.failure_order))};
  static_assert(offsetof(AtomicCall, operation) == sizeof(AtomicCall) - sizeof(std::uint32_t));
  put(offsetof(AtomicCall, operation),
      out.getInt32(std::bit_cast<std::array<std::uint32_t, sizeof fixed / 4>>(fixed).back()));

  const Term address = context.shadows.term(atomic.address);
  Value* stored = out.call(HEDDLE_HOOK(atomic), {site, address.value, address.shadow, scratch});
  if (access.use_empty()) return replace(access, nullptr);
  Values values{out.CreateAlignedLoad(atomic.type, out.at(scratch, offsetof(AtomicCall, old)), Align(8))};
  Values shadows{out.CreateLoad(out.getInt32Ty(), out.at(scratch, offsetof(AtomicCall, old_shadow)))};
  if (atomic.expected != nullptr) {
    values.push_back(out.CreateIsNotNull(stored));
    shadows.push_back(out.no_shadow());
  }
  Value* result = assemble(out, access.getType(), values);
  context.shadows.set(result, shadows);
  replace(access, result);
}

void instrument_fence(Context& context, FenceInst& fence) {
  if (fence.getSyncScopeID() == SyncScope::SingleThread) return;
  Value* order = context.out.getInt64(index(order_of(fence.getOrdering())));
  context.out.call(HEDDLE_HOOK(fence), {context.new_site(SiteKind::atomic, fence), order});
}

}  // namespace heddle::instrument
