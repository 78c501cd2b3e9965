// Runs Clang on one translation unit. Files come from the caller and text goes to it: nothing here touches the disk,
// the standard streams or global state, so any number of threads may compile at once.

#include "heap.h"
#include "repairs.h"
#include "screen.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/Stack.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Sema/Lookup.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;
namespace vfs = llvm::vfs;

namespace joclrs {
namespace {

Bytes bytesOf(StringRef text) { return {text.data(), text.size()}; }

class HostFile : public vfs::File {
public:
  HostFile(vfs::Status known, StringRef contents) : known(std::move(known)), contents(contents) {}

  llvm::ErrorOr<vfs::Status> status() override { return known; }
  std::error_code close() override { return {}; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool, bool) override {
    return llvm::MemoryBuffer::getMemBuffer(contents, name.str());
  }

private:
  vfs::Status known;
  StringRef contents;
};

// Every path that is not one of the caller's files is a directory, so that any search path is worth a look.
class HostFiles : public vfs::FileSystem {
public:
  explicit HostFiles(const Request &request) : request(request) {}

  llvm::ErrorOr<vfs::Status> status(const Twine &path) override { return describe(path, read(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    Bytes contents = read(path);
    if (!contents.data)
      return std::errc::no_such_file_or_directory;
    return std::make_unique<HostFile>(describe(path, contents), StringRef(contents.data, contents.size));
  }

  vfs::directory_iterator dir_begin(const Twine &, std::error_code &) override { return {}; }
  std::error_code setCurrentWorkingDirectory(const Twine &) override { return {}; }
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override { return std::string("/"); }

private:
  Bytes read(const Twine &path) { return request.readFile(request.host, bytesOf(path.str())); }

  // `#pragma once` goes by the identity, which must not depend on how the path is spelled.
  static vfs::Status describe(const Twine &path, Bytes contents) {
    SmallString<256> plain(path.str());
    llvm::sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
    using llvm::sys::fs::file_type;
    return {path, {0, llvm::hash_value(plain.str())}, {}, 0, 0, contents.size,
            contents.data ? file_type::regular_file : file_type::directory_file, llvm::sys::fs::all_all};
  }

  const Request &request;
};

class Diagnostics : public TextDiagnosticPrinter {
public:
  Diagnostics(const Request &request, Repairs &repairs, llvm::raw_ostream &log, DiagnosticOptions &options)
      : TextDiagnosticPrinter(log, options), request(request), repairs(repairs), log(log) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    if (repairs.meet(diagnostic))
      return;
    switch (diagnostic.getID()) {
    case diag::err_opencl_global_invalid_addr_space:
    case diag::err_static_function_scope:
    case diag::err_typecheck_incompatible_address_space:
    case diag::err_typecheck_incompatible_nested_address_space:
    case diag::err_typecheck_op_on_nonoverlapping_address_space_pointers:
      note(Obstacle::MissingAddressSpace, diagnostic);
      break;
    case diag::err_half_const_requires_fp16:
    case diag::err_opencl_cast_to_half:
    case diag::err_opencl_half_declaration:
    case diag::err_opencl_half_load_store:
    case diag::err_opencl_invalid_param:
    case diag::err_opencl_invalid_return:
    case diag::err_undeclared_var_use:
    case diag::err_undeclared_var_use_suggest:
    case diag::err_unknown_typename:
    case diag::err_unknown_typename_suggest:
      if (isAboutHalf(diagnostic))
        note(Obstacle::MissingHalf, diagnostic);
      break;
    case diag::err_ovl_ambiguous_call:
    case diag::err_ovl_no_viable_function_in_call:
      if (diagnostic.getArgKind(0) == DiagnosticsEngine::ak_declarationname)
        note(Obstacle::UnmatchedCall, diagnostic,
             DeclarationName::getFromOpaqueInteger(diagnostic.getRawArg(0)).getAsString());
      break;
    case diag::ext_typecheck_convert_incompatible_pointer:
      note(Obstacle::IncompatiblePointer, diagnostic);
      break;
    case diag::err_opencl_scalar_type_rank_greater_than_vector_type:
      note(Obstacle::ScalarOutranksVector, diagnostic);
      break;
    }
    // Errors have a limit of their own, and the log must name one if there is one.
    if (level >= DiagnosticsEngine::Error || log.tell() < request.limits.logBytes)
      TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
  }

private:
  static bool isAboutHalf(const Diagnostic &diagnostic) {
    SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    return llvm::Regex("^[^;]*(cl_khr_fp16|[' ](as_|convert_)?half[0-9]*(_rt.)?')").match(text);
  }

  void note(Obstacle obstacle, const Diagnostic &diagnostic, StringRef name = "") {
    noteObstacle(request, obstacle, name, FullSourceLoc(diagnostic.getLocation(), diagnostic.getSourceManager()));
  }

  const Request &request;
  Repairs &repairs;
  llvm::raw_ostream &log;
};

class ScreenAction : public PreprocessorFrontendAction {
public:
  explicit ScreenAction(const Request &request) : request(request) {}

  void ExecuteAction() override { screen(getCompilerInstance().getPreprocessor(), request); }

private:
  const Request &request;
};

// Clang declares a built-in only where it finds no function of that name, so one of the program's hides every overload.
class HiddenBuiltins : public ASTConsumer {
public:
  HiddenBuiltins(CompilerInstance &compiler, const Request &request) : compiler(compiler), request(request) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      meet(declaration);
    return true;
  }

  // The only call that comes before a function's own body.
  bool shouldSkipFunctionBody(Decl *declaration) override {
    meet(declaration);
    return false;
  }

  void HandleTranslationUnit(ASTContext &tree) override {
    if (request.keepsBuiltins || !compiler.getDiagnostics().hasErrorOccurred())
      return;
    for (FunctionDecl *function : functions)
      if (!hiddenBy(*function).empty())
        noteObstacle(request, Obstacle::HiddenBuiltin, function->getName(), tree.getFullLoc(function->getLocation()));
  }

private:
  void meet(Decl *declaration) {
    auto *function = dyn_cast<FunctionDecl>(declaration);
    if (!function || function->isInvalidDecl() || compiler.getSourceManager().isInSystemHeader(function->getLocation()))
      return;
    if (!names.insert(function->getIdentifier()).second)
      return;
    functions.push_back(function);
    if (request.keepsBuiltins)
      for (FunctionDecl *builtin : hiddenBy(*function))
        compiler.getSema().PushOnScopeChains(builtin, compiler.getSema().TUScope, /*AddToContext=*/false);
  }

  SmallVector<FunctionDecl *> hiddenBy(FunctionDecl &function) {
    Sema &sema = compiler.getSema();
    LookupResult found(sema, function.getDeclName(), function.getLocation(), Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    // Such a name is one of C's library, or Clang's own.
    if (function.getIdentifier()->getBuiltinID() == 0)
      sema.LookupBuiltin(found);
    SmallVector<FunctionDecl *> others;
    for (NamedDecl *declaration : found)
      if (auto *builtin = dyn_cast<FunctionDecl>(declaration); builtin && !haveSameParameters(*builtin, function))
        others.push_back(builtin);
    return others;
  }

  static bool haveSameParameters(const FunctionDecl &first, const FunctionDecl &second) {
    auto plainType = [](const ParmVarDecl *parameter) { return parameter->getType().getCanonicalType().getTypePtr(); };
    return llvm::equal(llvm::map_range(first.parameters(), plainType), llvm::map_range(second.parameters(), plainType));
  }

  CompilerInstance &compiler;
  const Request &request;
  llvm::DenseSet<const IdentifierInfo *> names;
  SmallVector<FunctionDecl *> functions;
};

// In C99 a plain `inline` function defines no symbol. Kernels expect it to, and may repeat it in each linked unit.
void defineInlineFunction(FunctionDecl &function) {
  if (function.isInlined() && function.isExternallyVisible()) {
    function.setInlineSpecified(false);
    function.addAttr(WeakAttr::CreateImplicit(function.getASTContext()));
  }
}

// Clang has skipped this check for the variables that `Repairs` has accepted.
void requireCompleteType(const VarDecl &variable) {
  if (!variable.isLocalVarDecl() || variable.hasExternalStorage() || !variable.getType()->isIncompleteType())
    return;
  DiagnosticsEngine &diagnostics = variable.getASTContext().getDiagnostics();
  diagnostics.Report(variable.getLocation(), diag::err_typecheck_decl_incomplete_type) << variable.getType();
}

// Code generation builds an initialiser in full, so a huge one must be refused before.
void limitInitialiser(const VarDecl &variable, uint64_t limit) {
  ASTContext &context = variable.getASTContext();
  uint64_t bytes = variable.hasInit() ? context.getTypeSizeInChars(variable.getType()).getQuantity() : 0;
  if (bytes <= limit)
    return;
  DiagnosticsEngine &diagnostics = context.getDiagnostics();
  const char message[] = "%0 has an initialiser of %1 bytes; the limit is %2";
  diagnostics.Report(variable.getLocation(), diagnostics.getCustomDiagID(DiagnosticsEngine::Error, message))
      << &variable << std::to_string(bytes) << std::to_string(limit);
}

// Clang 22 gives up on `event_t events[2] = {0, 0}` without a word, and its code generator crashes on what is left.
void refuseSilentErrors(const Stmt *statement, DiagnosticsEngine &diagnostics) {
  if (auto *expression = dyn_cast_or_null<Expr>(statement); expression && expression->containsErrors()) {
    const char message[] = "this initialiser or expression is not supported";
    diagnostics.Report(expression->getExprLoc(), diagnostics.getCustomDiagID(DiagnosticsEngine::Error, message));
  } else if (statement) {
    for (const Stmt *child : statement->children())
      refuseSilentErrors(child, diagnostics);
  }
}

// Parses the whole unit, and then generates IR. Clang's own EmitLLVMOnlyAction would also run a pass pipeline, and
// parse LLVM's global options.
class GenerateAction : public ASTFrontendAction {
public:
  GenerateAction(llvm::LLVMContext &context, const Request &request, Repairs &repairs)
      : context(context), request(request), repairs(repairs) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    // Only makes the parser ask the consumer.
    compiler.getFrontendOpts().SkipFunctionBodies = request.keepsBuiltins;
    return std::make_unique<HiddenBuiltins>(compiler, request);
  }

  void ExecuteAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    repairs.attachTo(compiler);
    parse(compiler);
    if (compiler.getDiagnostics().hasErrorOccurred())
      return;
    ASTContext &tree = compiler.getASTContext();
    prepare(*tree.getTranslationUnitDecl());
    if (compiler.getDiagnostics().hasErrorOccurred())
      return;

    std::unique_ptr<CodeGenerator> generator(CreateLLVMCodeGen(compiler, getCurrentFile(), context));
    generator->Initialize(tree);
    for (Decl *declaration : tree.getTranslationUnitDecl()->decls()) {
      generator->HandleTopLevelDecl(DeclGroupRef(declaration));
      if (auto *variable = dyn_cast<VarDecl>(declaration); variable && variable->getActingDefinition() == variable)
        generator->CompleteTentativeDefinition(variable);
    }
    generator->HandleTranslationUnit(tree);
    module = std::unique_ptr<llvm::Module>(generator->ReleaseModule());
  }

  std::unique_ptr<llvm::Module> module;

private:
  // For NVPTX, Clang 22 takes whatever is declared `kernel` for a function, and crashes on `float kernel[9]`.
  void parse(CompilerInstance &compiler) {
    auto &triple = const_cast<llvm::Triple &>(compiler.getTarget().getTriple());
    llvm::SaveAndRestore anonymous(triple, llvm::Triple());
    ASTFrontendAction::ExecuteAction();
  }

  void prepare(DeclContext &scope) {
    for (Decl *declaration : scope.decls()) {
      DiagnosticsEngine &diagnostics = getCompilerInstance().getDiagnostics();
      if (auto *variable = dyn_cast<VarDecl>(declaration)) {
        requireCompleteType(*variable);
        limitInitialiser(*variable, request.limits.initialisedBytes);
        refuseSilentErrors(variable->isFileVarDecl() ? variable->getInit() : nullptr, diagnostics);
      }
      if (auto *function = dyn_cast<FunctionDecl>(declaration)) {
        refuseSilentErrors(function->doesThisDeclarationHaveABody() ? function->getBody() : nullptr, diagnostics);
        defineInlineFunction(*function);
        prepare(*function);
      }
    }
  }

  llvm::LLVMContext &context;
  const Request &request;
  Repairs &repairs;
};

bool execute(const Request &request, Repairs &repairs, FrontendAction &action) {
  std::string text;
  llvm::raw_string_ostream log(text);
  auto invocation = std::make_shared<CompilerInvocation>();
  Diagnostics printer(request, repairs, log, invocation->getDiagnosticOpts());
  DiagnosticOptions defaults;
  DiagnosticsEngine optionDiagnostics(DiagnosticIDs::create(), defaults, &printer, /*ShouldOwnClient=*/false);

  bool succeeded =
      CompilerInvocation::CreateFromArgs(*invocation, {request.arguments, request.argumentCount}, optionDiagnostics);
  if (succeeded) {
    CompilerInstance compiler(invocation);
    compiler.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<HostFiles>(request));
    compiler.createDiagnostics(&printer, /*ShouldOwnClient=*/false);
    compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
    succeeded = compiler.ExecuteAction(action);
  }
  request.writeLog(request.host, bytesOf(text));
  return succeeded;
}

} // namespace

// Returns a module that the caller owns, or null after logging why not. If memory ran out, it logs nothing, and the
// context may be neither used nor destroyed.
extern "C" LLVMModuleRef joclrs_run_clang(const Request *request, LLVMContextRef context, bool *ranOutOfMemory) {
  // Clang takes every stack for 8 MB, and moves to a new one of that size when it is nearly used up. It leaves a
  // stack alone that is already deeper, so skip that much of ours.
  noteBottomOfStack();
  void *volatile skipped = __builtin_alloca(DesiredStackSize + 4096);
  (void)skipped;

  LLVMModuleRef module = nullptr;
  *ranOutOfMemory = !runWithinHeapLimit(request->limits.heapBytes, [&] {
    Repairs repairs(*request);
    ScreenAction screenAction(*request);
    GenerateAction generateAction(*llvm::unwrap(context), *request, repairs);
    if (execute(*request, repairs, screenAction) && execute(*request, repairs, generateAction))
      module = llvm::wrap(generateAction.module.release());
  });
  return *ranOutOfMemory ? nullptr : module;
}

} // namespace joclrs
