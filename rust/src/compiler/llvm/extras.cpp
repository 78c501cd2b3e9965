// What the compiler needs of LLVM and its C interface lacks. Declared in extras.rs.

#include "llvm-c/Core.h"
#include "llvm-c/LLJIT.h"
#include "llvm-c/TargetMachine.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

#include <string>

using namespace llvm;

static constexpr StringLiteral TAG_ATTRIBUTE = "joclrs-tag";
// An edge is rare if the other is taken more than this many times as often.
static constexpr uint64_t RARE_ODDS = 100;

extern "C" {

// Takes an instruction or an empty block out of the IR, but keeps its memory.
void joclrs_unlink(LLVMValueRef value) {
  if (auto *instruction = dyn_cast<Instruction>(unwrap(value))) {
    instruction->dropAllReferences();
    instruction->removeFromParent();
  } else {
    unwrap<BasicBlock>(value)->removeFromParent();
  }
}

bool joclrs_is_unlinked(LLVMValueRef value) {
  if (auto *instruction = dyn_cast<Instruction>(unwrap(value)))
    return !instruction->getParent();
  auto *block = dyn_cast<BasicBlock>(unwrap(value));
  return block && !block->getParent();
}

void joclrs_delete_unlinked(LLVMValueRef value) { unwrap(value)->deleteValue(); }

WeakVH *joclrs_create_weak(LLVMValueRef value) { return new WeakVH(unwrap(value)); }

LLVMValueRef joclrs_weak_target(WeakVH *weak) { return wrap(static_cast<Value *>(*weak)); }

void joclrs_dispose_weak(WeakVH *weak) { delete weak; }

unsigned joclrs_operand_count(LLVMValueRef value) {
  if (auto *call = dyn_cast<CallInst>(unwrap(value)))
    return call->arg_size();
  auto *user = dyn_cast<User>(unwrap(value));
  return user ? user->getNumOperands() : 0;
}

// Unlike `getCalledFunction`, this also finds a callee whose type the call doesn't match.
LLVMValueRef joclrs_direct_callee(LLVMValueRef value) {
  auto *call = dyn_cast<CallInst>(unwrap(value));
  return wrap(call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr);
}

void joclrs_set_tag(LLVMValueRef function, unsigned tag) {
  unwrap<Function>(function)->addFnAttr(TAG_ATTRIBUTE, std::to_string(tag));
}

// Gives -1 if there is none.
int64_t joclrs_callee_tag(LLVMValueRef value) {
  auto *callee = cast_or_null<Function>(unwrap(joclrs_direct_callee(value)));
  return callee && !callee->isIntrinsic() ? callee->getFnAttributeAsParsedInteger(TAG_ATTRIBUTE, -1) : -1;
}

LLVMBasicBlockRef joclrs_split_block(LLVMValueRef first) {
  auto *instruction = unwrap<Instruction>(first);
  BasicBlock *head = instruction->getParent();
  BasicBlock *tail = head->splitBasicBlock(instruction);
  head->getTerminator()->eraseFromParent();
  return wrap(tail);
}

void joclrs_drop_assumptions(LLVMValueRef value) {
  if (auto *function = dyn_cast<Function>(unwrap(value))) {
    function->setAttributes(AttributeList().addFnAttribute(function->getContext(), Attribute::NoUnwind));
    function->setCallingConv(CallingConv::C);
    return;
  }
  auto *instruction = unwrap<Instruction>(value);
  instruction->dropPoisonGeneratingFlags();
  if (isa<FPMathOperator>(instruction))
    instruction->copyFastMathFlags(FastMathFlags());
  instruction->dropUnknownNonDebugMetadata({LLVMContext::MD_prof});
  if (auto *call = dyn_cast<CallInst>(instruction)) {
    call->setAttributes({});
    call->setCallingConv(CallingConv::C);
    call->setTailCall(false);
  }
}

LLVMTypeRef joclrs_by_value_type(LLVMValueRef parameter) {
  return wrap(unwrap<Argument>(parameter)->getParamByValType());
}

void joclrs_expand_constant_users(LLVMValueRef global) {
  convertUsersOfConstantsToInstructions({unwrap<Constant>(global)});
}

LLVMValueRef joclrs_build_constant_expression(LLVMBuilderRef builder, LLVMValueRef expression) {
  return wrap(unwrap(builder)->Insert(unwrap<ConstantExpr>(expression)->getAsInstruction()));
}

LLVMValueRef joclrs_build_gep_offset(LLVMBuilderRef builder, LLVMValueRef gep) {
  auto *instruction = unwrap<Instruction>(gep);
  return wrap(emitGEPOffset(unwrap(builder), instruction->getDataLayout(), instruction, true));
}

LLVMValueRef joclrs_strip_constant_offset(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset) {
  const DataLayout &layout = unwrap(module)->getDataLayout();
  APInt total(64, 0);
  Value *base = unwrap(pointer);
  while (auto *gep = dyn_cast<GEPOperator>(base)) {
    APInt step(64, 0);
    if (layout.getIndexSizeInBits(gep->getPointerAddressSpace()) != 64 || !gep->accumulateConstantOffset(layout, step))
      break;
    total += step;
    base = gep->getPointerOperand();
  }
  *offset = total.getSExtValue();
  return wrap(base);
}

unsigned joclrs_known_trailing_zeros(LLVMModuleRef module, LLVMValueRef value) {
  return computeKnownBits(unwrap(value), unwrap(module)->getDataLayout()).countMinTrailingZeros();
}

// Gives null if the intrinsic has no overload of these types.
LLVMValueRef joclrs_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMTypeRef result, LLVMValueRef *arguments,
                                    unsigned count) {
  ArrayRef<Value *> values(unwrap(arguments), count);
  SmallVector<Type *> types, overloaded;
  for (Value *value : values)
    types.push_back(value->getType());
  if (!Intrinsic::getIntrinsicSignature(id, FunctionType::get(unwrap(result), types, false), overloaded))
    return nullptr;
  return wrap(unwrap(builder)->CreateIntrinsic(id, overloaded, values));
}

const char *joclrs_intrinsic_base_name(unsigned id, size_t *length) {
  StringRef name = Intrinsic::getBaseName(id);
  *length = name.size();
  return name.data();
}

LLVMValueRef joclrs_build_opaque(LLVMBuilderRef builder, LLVMValueRef integer) {
  Type *type = unwrap(integer)->getType();
  InlineAsm *nothing = InlineAsm::get(FunctionType::get(type, {type}, false), "", "=r,0", false);
  CallInst *call = unwrap(builder)->CreateCall(nothing, {unwrap(integer)});
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return wrap(call);
}

LLVMValueRef joclrs_build_atomic_result(LLVMBuilderRef builder, LLVMValueRef update, LLVMValueRef old) {
  auto *instruction = unwrap<AtomicRMWInst>(update);
  return wrap(
      buildAtomicRMWValue(instruction->getOperation(), *unwrap(builder), unwrap(old), instruction->getValOperand()));
}

uint64_t joclrs_constant_word(LLVMValueRef number, unsigned index) {
  auto *real = dyn_cast<ConstantFP>(unwrap(number));
  APInt bits = real ? real->getValueAPF().bitcastToAPInt() : unwrap<ConstantInt>(number)->getValue();
  return bits.getRawData()[index];
}

bool joclrs_is_normal_float(LLVMValueRef constant) { return unwrap<Constant>(constant)->isNormalFP(); }

void joclrs_set_branch_weights(LLVMValueRef branch, unsigned taken, unsigned not_taken) {
  auto *instruction = unwrap<Instruction>(branch);
  instruction->setMetadata(LLVMContext::MD_prof,
                           MDBuilder(instruction->getContext()).createBranchWeights(taken, not_taken));
}

bool joclrs_is_rarely_taken(LLVMValueRef branch, unsigned successor) {
  SmallVector<uint32_t, 2> weights;
  return extractBranchWeights(*unwrap<Instruction>(branch), weights) && weights.size() == 2 && successor < 2 &&
         RARE_ODDS * weights[successor] < weights[1 - successor];
}

void joclrs_set_memory_effects(LLVMValueRef function, bool reads_arguments, bool writes_arguments, bool hidden) {
  ModRefInfo arguments = (reads_arguments ? ModRefInfo::Ref : ModRefInfo::NoModRef) |
                         (writes_arguments ? ModRefInfo::Mod : ModRefInfo::NoModRef);
  unwrap<Function>(function)->setMemoryEffects(
      MemoryEffects::argMemOnly(arguments) |
      MemoryEffects::inaccessibleMemOnly(hidden ? ModRefInfo::ModRef : ModRefInfo::NoModRef));
}

uint64_t joclrs_reported_stack_bytes(LLVMDiagnosticInfoRef diagnostic) {
  auto *report = dyn_cast<DiagnosticInfoStackSize>(unwrap(diagnostic));
  return report ? report->getStackSize() : 0;
}

// Mirrored in scalar_evolution.rs.
struct InductionVariable {
  int64_t step;
  unsigned trip_count;
  unsigned max_trip_count;
};

// Leaves a result alone unless its phi has a constant start and step. A trip count that is no constant is 0.
void joclrs_induction_variables(LLVMValueRef value, LLVMValueRef *phis, size_t count, InductionVariable *results) {
  Function &function = *unwrap<Function>(value);
  TargetLibraryInfoImpl target_library(function.getParent()->getTargetTriple());
  TargetLibraryInfo library(target_library);
  AssumptionCache assumptions(function);
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  auto is_counted = [](const SCEV *value) {
    return !isa<SCEVCouldNotCompute>(value) && !SCEVExprContains(value, IsaPred<SCEVUnknown>);
  };
  for (size_t index = 0; index < count; index++) {
    auto *phi = unwrap<PHINode>(phis[index]);
    auto *recurrence = phi->getType()->isIntegerTy() ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(phi)) : nullptr;
    const Loop *loop = recurrence ? recurrence->getLoop() : nullptr;
    if (!loop || loop->getHeader() != phi->getParent() || !is_counted(recurrence) ||
        !is_counted(evolution.getBackedgeTakenCount(loop)))
      continue;
    unsigned trip_count = isa<SCEVConstant>(recurrence->getStart()) ? evolution.getSmallConstantTripCount(loop) : 0;
    if (auto *step = dyn_cast<SCEVConstant>(recurrence->getStepRecurrence(evolution)))
      if (std::optional<int64_t> small = step->getAPInt().trySExtValue())
        results[index] = {*small, trip_count, evolution.getSmallConstantMaxTripCount(loop)};
  }
}

void joclrs_request_unrolling(LLVMValueRef branch, unsigned count) {
  auto *instruction = unwrap<Instruction>(branch);
  LLVMContext &context = instruction->getContext();
  Metadata *times = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), count));
  MDNode *request = MDNode::get(context, {MDString::get(context, "llvm.loop.unroll.count"), times});
  MDNode *loop = MDNode::getDistinct(context, {nullptr, request});
  loop->replaceOperandWith(0, loop);
  instruction->setMetadata(LLVMContext::MD_loop, loop);
}

void joclrs_set_result_range(LLVMValueRef call, uint64_t end) {
  auto *instruction = unwrap<CallInst>(call);
  unsigned bits = instruction->getType()->getIntegerBitWidth();
  instruction->addRangeRetAttr(ConstantRange(APInt(bits, 0), APInt(bits, end)));
}

// Reads the bodies of `root` and of the functions that it calls. Each other function is skipped, and is left as a
// declaration only if something still names it.
LLVMErrorRef joclrs_parse_reachable(LLVMContextRef context, const char *bitcode, size_t size, const char *root,
                                    LLVMModuleRef *result) {
  auto parsed = getLazyBitcodeModule(MemoryBufferRef({bitcode, size}, ""), *unwrap(context));
  if (!parsed)
    return wrap(parsed.takeError());
  Module &module = **parsed;
  SmallVector<Function *> pending = {module.getFunction(root)};
  while (!pending.empty()) {
    Function *function = pending.pop_back_val();
    if (!function || !function->isMaterializable())
      continue;
    if (Error error = function->materialize())
      return wrap(std::move(error));
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        pending.push_back(dyn_cast<Function>(call->getCalledOperand()));
  }
  for (Function &function : module)
    if (function.isMaterializable())
      function.deleteBody();
  // This lets go of the reader, and so of the bitcode.
  if (Error error = module.materializeAll())
    return wrap(std::move(error));
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
  *result = wrap(parsed->release());
  return nullptr;
}

// The C interface ignores an option that it doesn't know.
bool joclrs_set_options(const char *const *arguments, int count) {
  return cl::ParseCommandLineOptions(count, arguments, "", &nulls());
}

// A JIT that sees no symbol of the process and runs no initialisers.
LLVMErrorRef joclrs_create_jit(LLVMOrcLLJITRef *result) {
  auto jit = orc::LLJITBuilder()
                 .setLinkProcessSymbolsByDefault(false)
                 .setPlatformSetUp(orc::setUpInactivePlatform)
                 .create();
  if (!jit)
    return wrap(jit.takeError());
  *result = reinterpret_cast<LLVMOrcLLJITRef>(jit->release());
  return nullptr;
}

LLVMErrorRef joclrs_lookup(LLVMOrcLLJITRef jit, LLVMOrcJITDylibRef library, const char *name, uint64_t *address) {
  auto found = reinterpret_cast<orc::LLJIT *>(jit)->lookup(*reinterpret_cast<orc::JITDylib *>(library), name);
  if (!found)
    return wrap(found.takeError());
  *address = found->getValue();
  return nullptr;
}

LLVMErrorRef joclrs_remove_library(LLVMOrcLLJITRef jit, LLVMOrcJITDylibRef library) {
  auto &session = reinterpret_cast<orc::LLJIT *>(jit)->getExecutionSession();
  return wrap(session.removeJITDylib(*reinterpret_cast<orc::JITDylib *>(library)));
}
}
