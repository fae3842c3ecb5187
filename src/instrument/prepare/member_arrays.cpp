// An index that leaves an array inside a structure lands in the next member, and so stays within its object.
//
//   %array = gep %ring, 0, 1                 %array = gep %ring, 0, 1
//   %slot = gep [4 x i32] %array, 0, %i  =>  heddle.index(%array, %i, 4)
//   store %value, %slot                      %slot = ...
#include "instrument/prepare/member_arrays.hpp"

#include <llvm/IR/DebugInfo.h>

#include "instrument/prepare/classes.hpp"

namespace heddle::instrument {
namespace {

bool stays_in_element(const GetElementPtrInst& part) {
  const auto* step = part.hasIndices() ? dyn_cast<ConstantInt>(part.getOperand(1)) : nullptr;
  return step != nullptr && step->isZero();
}

/// The address just past an array may be taken, but not used.
bool is_accessed(const Value& element) {
  return any_of(element.users(), [&](const User* user) {
    if (const auto* part = dyn_cast<GetElementPtrInst>(user))
      return stays_in_element(*part) && is_accessed(*part);
    if (const auto* bulk = dyn_cast<MemIntrinsic>(user)) {
      const auto* size = dyn_cast<ConstantInt>(bulk->getLength());
      return size != nullptr && !size->isZero();
    }
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user)) return user->getOperand(0) == &element;
    return getLoadStorePointerOperand(user) == &element;
  });
}

}  // namespace

/// Those of the structures whose alignment the source has raised.
const std::set<InnerMembers::Shape>& InnerMembers::overaligned_shapes() {
  if (overaligned_shapes_) return *overaligned_shapes_;
  std::set<Shape>& shapes = overaligned_shapes_.emplace();
  DebugInfoFinder finder;
  finder.processModule(module_);
  const auto is_raised = [](const DIType* type) { return type->getAlignInBits() != 0; };
  for (const DIType* type : finder.types()) {
    const DICompositeType* record = as_record(type);
    if (record == nullptr) continue;
    const auto members = data_members_of(*record);
    if (!members.empty() && (is_raised(record) || any_of(members, is_raised)))
      shapes.emplace(record->getSizeInBits(), members.back()->getOffsetInBits());
  }
  return shapes;
}

/// Clang spells out the padding after the last member if the structure is packed, or has a larger alignment
/// than its members.
bool InnerMembers::may_be_last(StructType& record, unsigned member) {
  // Only an attribute gives so much, though perhaps that of a member's type.
  constexpr std::uint64_t surely_raised_alignment = 32;
  const ArrayRef<Type*> rest = record.elements().drop_front(member + 1);
  if (rest.size() != 1) return rest.empty();
  const Type* unit = rest.front()->isArrayTy() ? rest.front()->getArrayElementType() : rest.front();
  if (!unit->isIntegerTy(CHAR_BIT)) return false;
  const StructLayout& layout = *module_.getDataLayout().getStructLayout(&record);
  return record.isPacked() || layout.getSizeInBytes() % surely_raised_alignment == 0 ||
         overaligned_shapes().contains({layout.getSizeInBits(), layout.getElementOffsetInBits(member)});
}

bool InnerMembers::has(Value* pointer, Type* type) {
  StructType* record = nullptr;
  unsigned member = 0;
  if (auto* part = dyn_cast<GEPOperator>(pointer); part != nullptr && part->getNumIndices() == 2) {
    record = dyn_cast<StructType>(part->getSourceElementType());
    if (record != nullptr) member = cast<ConstantInt>(part->getOperand(2))->getZExtValue();
  } else if (auto* global = dyn_cast<GlobalVariable>(pointer)) {
    // The address of a global's first member is folded to the global.
    record = dyn_cast<StructType>(global->getValueType());
  }
  // A literal type follows an initialiser and not the source.
  if (record == nullptr || record->isLiteral() || member >= record->getNumElements()) return false;
  return record->getElementType(member) == type && !record->getName().starts_with("union.") &&
         !may_be_last(*record, member);
}

void mark_member_indices(Function& function, SiteTable& sites, InnerMembers& members) {
  for (GetElementPtrInst* element : all<GetElementPtrInst>(function)) {
    auto* array = dyn_cast<ArrayType>(element->getSourceElementType());
    // An array of one element is the old way to declare one of any length.
    if (array == nullptr || array->getNumElements() <= 1 || element->getNumIndices() != 2) continue;
    Value* position = element->getOperand(2);
    const auto* fixed = dyn_cast<ConstantInt>(position);
    if (fixed != nullptr && fixed->getValue().ult(array->getNumElements())) continue;
    if (!stays_in_element(*element) || !sites.is_user_code(*element) || !is_accessed(*element)) continue;
    if (!members.has(element->getPointerOperand(), array)) continue;
    Builder builder(element);
    insert_marker(builder, Marker::index, builder.getVoidTy(),
                  {element->getPointerOperand(), builder.CreateSExtOrTrunc(position, builder.getInt64Ty()),
                   builder.getInt64(array->getNumElements())});
  }
}

}  // namespace heddle::instrument
