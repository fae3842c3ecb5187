#include "instrument/holders.hpp"

namespace heddle::instrument {

void load_at_each_use(Value& local, AllocaInst& holder) {
  // A phi that names one block twice must have the same value for both.
  SmallDenseMap<Instruction*, Value*> loads;
  for (Use& use : make_early_inc_range(local.uses())) {
    auto* user = cast<Instruction>(use.getUser());
    if (getLoadStorePointerOperand(user) == &holder) continue;
    auto* phi = dyn_cast<PHINode>(user);
    Instruction* place = phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : user;
    Value*& load = loads[place];
    if (load == nullptr) load = Builder(place).CreateLoad(local.getType(), &holder);
    use.set(load);
  }
}

}  // namespace heddle::instrument
