// What the compiler needs of LLVM and its C interface lacks. Declared in extras.rs.

#include "llvm-c/Core.h"
#include "llvm-c/LLJIT.h"
#include "llvm-c/TargetMachine.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

#include <string>

using namespace llvm;

extern "C" {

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
  APInt total(64, 0);
  Value *base = unwrap(pointer);
  while (auto *gep = dyn_cast<GEPOperator>(base)) {
    APInt step(64, 0);
    if (gep->getPointerAddressSpace() > 5 || !gep->accumulateConstantOffset(unwrap(module)->getDataLayout(), step))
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

LLVMValueRef joclrs_build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                    LLVMValueRef *arguments, unsigned count) {
  Intrinsic::ID id = Intrinsic::lookupIntrinsicID(name);
  if (id == Intrinsic::not_intrinsic)
    return nullptr;
  return wrap(unwrap(builder)->CreateIntrinsic(unwrap(result), id, ArrayRef(unwrap(arguments), count)));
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

bool joclrs_is_normal_float(LLVMValueRef constant) { return unwrap<Constant>(constant)->isNormalFP(); }

void joclrs_set_branch_weights(LLVMValueRef branch, unsigned taken, unsigned not_taken) {
  auto *instruction = unwrap<Instruction>(branch);
  instruction->setMetadata(LLVMContext::MD_prof,
                           MDBuilder(instruction->getContext()).createBranchWeights(taken, not_taken));
}

bool joclrs_is_rarely_taken(LLVMValueRef branch, unsigned successor) {
  SmallVector<uint32_t, 2> weights;
  return extractBranchWeights(*unwrap<Instruction>(branch), weights) && weights.size() == 2 && successor < 2 &&
         uint64_t{100} * weights[successor] < weights[1 - successor];
}

void joclrs_set_memory_effects(LLVMValueRef function, bool reads_arguments, bool writes_arguments, bool hidden) {
  ModRefInfo arguments = (reads_arguments ? ModRefInfo::Ref : ModRefInfo::NoModRef) |
                         (writes_arguments ? ModRefInfo::Mod : ModRefInfo::NoModRef);
  unwrap<Function>(function)->setMemoryEffects(
      MemoryEffects::argMemOnly(arguments) |
      MemoryEffects::inaccessibleMemOnly(hidden ? ModRefInfo::ModRef : ModRefInfo::NoModRef));
}

// Unlike mem2reg, whose time for each variable grows with the function, this visits only where the variable lives.
void joclrs_promote_variables(LLVMValueRef function) {
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : unwrap<Function>(function)->getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction))
      variables.push_back(variable);
  for (AllocaInst *variable : variables) {
    SmallVector<Instruction *> accesses;
    for (User *user : variable->users())
      accesses.push_back(cast<Instruction>(user));
    SSAUpdater updater;
    if (!accesses.empty())
      LoadAndStorePromoter(accesses, updater).run(accesses);
    variable->eraseFromParent();
  }
}

uint64_t joclrs_reported_stack_bytes(LLVMDiagnosticInfoRef diagnostic) {
  auto *report = dyn_cast<DiagnosticInfoStackSize>(unwrap(diagnostic));
  return report ? report->getStackSize() : 0;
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

// The C interface ignores an option that it doesn't know.
bool joclrs_set_options(const char *const *arguments, int count) {
  return cl::ParseCommandLineOptions(count, arguments, "", &nulls());
}

// The features of an x86-64 CPU, joined by commas, or null for an unknown name.
char *joclrs_cpu_features(const char *name) {
  if (X86::parseArchX86(name, true) == X86::CK_None)
    return nullptr;
  SmallVector<StringRef> features;
  X86::getFeaturesForCPU(name, features);
  return LLVMCreateMessage(join(features, ",").c_str());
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
