// Puts a function's variables into SSA form, in time that grows with the blocks in which each is live. That of mem2reg
// grows, for each variable, with the whole function. Declared in extras.rs.

#include "llvm-c/Core.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace {

// What is left of a variable's accesses once each block is looked at by itself.
struct Summary {
  // The last of each block.
  SmallVector<StoreInst *> stores;
  // The first of each block, if it reads what another block has stored.
  SmallVector<LoadInst *> loads;
};

using Summaries = MapVector<AllocaInst *, Summary>;

bool isOnlyAccessedWhole(AllocaInst &variable) {
  return all_of(variable.uses(), [&](Use &use) {
    User *user = use.getUser();
    bool isAddress = isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1);
    return isAddress && !cast<Instruction>(user)->isVolatile() && getLoadStoreType(user) == variable.getAllocatedType();
  });
}

void forwardWithin(BasicBlock &block, Summaries &summaries) {
  for (Instruction &access : make_early_inc_range(block)) {
    auto found = summaries.find(dyn_cast_or_null<AllocaInst>(getLoadStorePointerOperand(&access)));
    if (found == summaries.end())
      continue;
    auto &[stores, loads] = found->second;
    auto endsHere = [&](auto &accesses) { return !accesses.empty() && accesses.back()->getParent() == &block; };
    if (auto *store = dyn_cast<StoreInst>(&access)) {
      if (endsHere(stores))
        stores.pop_back_val()->eraseFromParent();
      stores.push_back(store);
    } else if (endsHere(stores) || endsHere(loads)) {
      access.replaceAllUsesWith(endsHere(stores) ? stores.back()->getValueOperand() : loads.back());
      access.eraseFromParent();
    } else {
      loads.push_back(cast<LoadInst>(&access));
    }
  }
}

// Returns the new phis.
SmallVector<PHINode *> connectBlocks(AllocaInst &variable, Summary &summary) {
  SmallVector<PHINode *> phis;
  SSAUpdater updater(&phis);
  updater.Initialize(variable.getAllocatedType(), variable.getName());
  for (StoreInst *store : summary.stores)
    updater.AddAvailableValue(store->getParent(), store->getValueOperand());
  // The updater may hold on to any load, so none is replaced until all have their values.
  SmallVector<WeakTrackingVH> values;
  for (LoadInst *load : summary.loads)
    values.push_back(updater.GetValueInMiddleOfBlock(load->getParent()));
  for (auto [load, value] : zip(summary.loads, values)) {
    // Only in a loop that nothing leads to can a load read itself.
    load->replaceAllUsesWith(value == load ? PoisonValue::get(load->getType()) : &*value);
    load->eraseFromParent();
  }
  for (StoreInst *store : summary.stores)
    store->eraseFromParent();
  return phis;
}

} // namespace

// Leaves alone a variable that is used other than by loading and storing it whole.
extern "C" void joclrs_promote_variables(LLVMBasicBlockRef entry) {
  Function &function = *unwrap(entry)->getParent();
  Summaries summaries;
  for (Instruction &instruction : *unwrap(entry))
    if (auto *variable = dyn_cast<AllocaInst>(&instruction); variable && isOnlyAccessedWhole(*variable))
      summaries.try_emplace(variable);
  for (BasicBlock &block : function)
    forwardWithin(block, summaries);

  // The updater compares a phi with all that its block has, so the new ones wait elsewhere until the end.
  BasicBlock *aside = BasicBlock::Create(function.getContext(), "", &function);
  SmallVector<std::pair<PHINode *, BasicBlock *>> homes;
  for (auto &[variable, summary] : summaries) {
    for (PHINode *phi : connectBlocks(*variable, summary)) {
      homes.emplace_back(phi, phi->getParent());
      phi->moveBefore(*aside, aside->end());
    }
    variable->eraseFromParent();
  }
  for (auto [phi, home] : homes)
    phi->moveBefore(*home, home->begin());
  aside->eraseFromParent();
}
