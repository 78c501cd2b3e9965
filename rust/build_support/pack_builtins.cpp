// Splits a library of built-ins into two modules for each name: its overloads for scalars, and those for vectors.
// Loading one takes time for each of its overloads, and most programs call only scalar ones. Runs at build time only.
//
//     pack_builtins OUTPUT SKIPPED WRAPPED INPUT.bc...
//
// OUTPUT gets a zstd frame for each module, and OUTPUT.index a line "symbol start end" for each function. Names that
// the regular expression SKIPPED matches are left out. Symbols that WRAPPED matches get the prefix __joclrs_libclc.

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

using namespace llvm;

// "max" for "_Z3maxff".
static StringRef sourceName(StringRef symbol) {
  size_t length;
  return symbol.consume_front("_Z") && !symbol.consumeInteger(10, length) ? symbol.take_front(length) : symbol;
}

static void eraseUnused(Module &module) {
  for (bool erased = true; std::exchange(erased, false);) {
    for (GlobalObject &object : make_early_inc_range(module.global_objects())) {
      object.removeDeadConstantUsers();
      if (object.use_empty() && (object.isDeclaration() || object.hasLocalLinkage())) {
        object.eraseFromParent();
        erased = true;
      }
    }
  }
}

// Adds the private functions and tables that `user` needs. Another module's overloads are linked by their symbols.
static void addDependencies(const User &user, SmallPtrSetImpl<const Value *> &needed) {
  if (auto *function = dyn_cast<Function>(&user))
    for (const Instruction &instruction : instructions(function))
      addDependencies(instruction, needed);
  for (const Value *operand : user.operands()) {
    auto *global = dyn_cast<GlobalValue>(operand);
    if ((global ? global->hasLocalLinkage() : isa<ConstantExpr>(operand)) && needed.insert(operand).second)
      addDependencies(*cast<User>(operand), needed);
  }
}

// A built-in is called with any arguments at all, so it may promise nothing about them.
static void dropAssumptions(Function &function) {
  if (!function.isDeclaration())
    function.setAttributes({});
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    instruction.dropPoisonGeneratingAnnotations();
    // The weights of a branch promise nothing, and tell the planner which side is rare.
    instruction.dropUnknownNonDebugMetadata({LLVMContext::MD_prof});
    if (isa<AssumeInst>(instruction) || instruction.isLifetimeStartOrEnd())
      instruction.eraseFromParent();
    else if (auto *call = dyn_cast<CallInst>(&instruction))
      call->setAttributes({});
  }
}

int main(int count, char **arguments) {
  LLVMContext context;
  context.setDiscardValueNames(true);
  Module library("built-ins", context);
  for (int i = 4; i < count; ++i) {
    SMDiagnostic error;
    auto input = parseIRFile(arguments[i], error, context);
    if (!input)
      error.print(arguments[0], errs());
    if (!input || Linker::linkModules(library, std::move(input)))
      return 1;
  }
  for (NamedMDNode &node : make_early_inc_range(library.named_metadata()))
    library.eraseNamedMetadata(&node);

  Regex skipped(arguments[2]), wrapped(arguments[3]);
  std::map<std::pair<std::string, bool>, std::vector<Function *>> families;
  for (Function &function : library) {
    dropAssumptions(function);
    if (function.isDeclaration() || function.hasLocalLinkage())
      continue;
    if (wrapped.match(function.getName()))
      function.setName("__joclrs_libclc" + function.getName().str());
    if (skipped.match(sourceName(function.getName())))
      function.deleteBody();
    else
      families[{sourceName(function.getName()).str(), function.getName().contains("Dv")}].push_back(&function);
  }
  eraseUnused(library);

  std::error_code error;
  raw_fd_ostream modules(arguments[1], error), index(std::string(arguments[1]) + ".index", error);
  for (auto &[name, functions] : families) {
    SmallPtrSet<const Value *, 32> needed(functions.begin(), functions.end());
    for (Function *function : functions)
      addDependencies(*function, needed);
    ValueToValueMapTy copies;
    auto family = CloneModule(library, copies, [&](const GlobalValue *value) { return needed.contains(value); });
    // The linker takes such a function only if it is called.
    for (Function *function : functions)
      cast<Function>(copies[function])->setLinkage(GlobalValue::LinkOnceODRLinkage);
    eraseUnused(*family);

    uint64_t start = modules.tell();
    SmallString<0> bitcode;
    raw_svector_ostream stream(bitcode);
    WriteBitcodeToFile(*family, stream);
    SmallVector<uint8_t, 0> frame;
    compression::zstd::compress(arrayRefFromStringRef(bitcode), frame, compression::zstd::BestSizeCompression);
    modules << toStringRef(frame);
    for (Function *function : functions)
      index << function->getName() << ' ' << start << ' ' << modules.tell() << '\n';
  }
  return error ? 1 : 0;
}
