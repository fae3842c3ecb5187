#include "instrument/emit/field_addresses.hpp"

namespace heddle::instrument {
namespace {

bool is_address_of_plain_access(const Use& use) {
  const auto* access = cast<Instruction>(use.getUser());
  const bool is_address =
      isa<LoadInst>(access) ||
      (isa<StoreInst>(access) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
  return is_address && !access->isAtomic();
}

/// Adds `address` and those that are computed from it. Returns whether all are addresses of fields.
bool collect_fields(const GetElementPtrInst& address, SmallVectorImpl<const Value*>& fields) {
  if (!address.hasAllConstantIndices() || address.getAddressSpace() != 0) return false;
  fields.push_back(&address);
  return all_of(address.uses(), [&](const Use& use) {
    const auto* part = dyn_cast<GetElementPtrInst>(use.getUser());
    return part != nullptr ? collect_fields(*part, fields) : is_address_of_plain_access(use);
  });
}

}  // namespace

FieldAddresses::FieldAddresses(Function& function) {
  for (const GetElementPtrInst* address : all<GetElementPtrInst>(function)) {
    if (isa<GetElementPtrInst>(address->getPointerOperand())) continue;
    SmallVector<const Value*> fields;
    if (collect_fields(*address, fields)) addresses_.insert(fields.begin(), fields.end());
  }
}

}  // namespace heddle::instrument
