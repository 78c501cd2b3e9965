#include "repairs.h"

#include <clang/AST/Expr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace joclrs {
namespace {

const unsigned nestedVariableErrors[] = {diag::err_opencl_addrspace_scope, diag::err_opencl_function_variable};

QualType imageTypeOfKind(ASTContext &tree, uint32_t kind) {
  switch (kind) {
#define IMAGE_TYPE(Name, Kind, Singleton, Access, Suffix)                                                              \
  case BuiltinType::Kind:                                                                                              \
    return tree.Singleton;
#include <clang/Basic/OpenCLImageTypes.def>
  }
  return tree.VoidPtrTy;
}

} // namespace

void noteObstacle(const Request &request, Obstacle obstacle, StringRef name, FullSourceLoc location, Repair repair) {
  std::string place = location.getFileLoc().printToString(location.getManager());
  request.noteObstacle(request.host, obstacle, {name.data(), name.size()}, {place.data(), place.size()}, repair);
}

void Repairs::attachTo(CompilerInstance &instance) {
  compiler = &instance;
  for (Repair repair : ArrayRef(request.repairs, request.repairCount))
    wanted[repair.token] = repair.imageType;
  for (unsigned error : nestedVariableErrors)
    compiler->getDiagnostics().setSeverity(error, diag::Severity::Remark, {});
  Preprocessor &preprocessor = compiler->getPreprocessor();
  if (!request.isOpenCl2OrLater)
    for (IdentifierInfo *word : {preprocessor.getIdentifierInfo("pipe"), preprocessor.getIdentifierInfo("generic")})
      if (word->getTokenID() != tok::identifier)
        word->revertTokenIDToIdentifier();
  // The token is the parser's own, which it has yet to look at.
  preprocessor.setTokenWatcher([this](const Token &token) { watch(const_cast<Token &>(token)); });
}

bool Repairs::meet(const Diagnostic &diagnostic) {
  switch (diagnostic.getID()) {
  case diag::err_return_value_with_address_space:
  case diag::err_arg_with_address_space:
  case diag::err_field_with_address_space:
    noteNeedlessKeyword(FullSourceLoc(diagnostic.getLocation(), diagnostic.getSourceManager()));
    break;
  case diag::err_typecheck_convert_incompatible:
    noteZeroForImage(diagnostic);
    break;
  }
  if (!llvm::is_contained(nestedVariableErrors, diagnostic.getID()))
    return false;
  nestedVariable = diagnostic.getLocation();
  complaint.clear();
  diagnostic.FormatDiagnostic(complaint);
  return true;
}

void Repairs::watch(Token &token) {
  if (nestedVariable.isValid())
    acceptNestedVariable();
  bool isKeyword = token.isOneOf(tok::kw___global, tok::kw___local, tok::kw___constant, tok::kw___private);
  bool mayNeedRepair = !wanted.empty() && (isKeyword || token.isOneOf(tok::numeric_constant, tok::l_paren));
  if (auto repair = mayNeedRepair ? wanted.find(identify(token.getLocation())) : wanted.end(); repair != wanted.end())
    return isKeyword ? compiler->getPreprocessor().Lex(token) : replaceWithNullImage(token, repair->second);
  bool endsDeclaration = token.isOneOf(tok::semi, tok::comma, tok::l_brace, tok::r_brace);
  if (isKeyword || (endsDeclaration && !landmarks.empty() && landmarks.back().isKeyword))
    landmarks.push_back({token.getLocation(), isKeyword});
}

// This comes between the declaration and its initialiser. Such a variable has static storage wherever it stands.
void Repairs::acceptNestedVariable() {
  SourceLocation location = std::exchange(nestedVariable, {});
  for (Decl *declaration : compiler->getSema().CurContext->decls()) {
    auto *variable = dyn_cast<VarDecl>(declaration);
    if (!variable || variable->getLocation() != location)
      continue;
    if (LangAS space = variable->getType().getAddressSpace();
        space == LangAS::opencl_local || space == LangAS::opencl_constant) {
      variable->setInvalidDecl(false);
      return noteObstacle(request, Obstacle::NestedVariable, variable->getName(),
                          variable->getASTContext().getFullLoc(location));
    }
  }
  DiagnosticsEngine &diagnostics = compiler->getDiagnostics();
  diagnostics.Report(location, diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << complaint.str();
}

// An address space that comes from a typedef has no keyword in the declaration.
void Repairs::noteNeedlessKeyword(FullSourceLoc name) {
  auto comesBefore = [&](Landmark landmark) { return !name.isBeforeInTranslationUnitThan(landmark.location); };
  auto last = std::find_if(landmarks.rbegin(), landmarks.rend(), comesBefore);
  if (name.isValid() && last != landmarks.rend() && last->isKeyword)
    noteObstacle(request, Obstacle::NeedlessAddressSpace, "", name, {identify(last->location), 0});
}

void Repairs::noteZeroForImage(const Diagnostic &diagnostic) {
  // For an argument, the message names its type and then the parameter's.
  if (diagnostic.getNumRanges() == 0 || diagnostic.getArgKind(1) != DiagnosticsEngine::ak_qualtype)
    return;
  QualType type = QualType::getFromOpaquePtr(reinterpret_cast<void *>(diagnostic.getRawArg(1)));
  const SourceManager &sources = diagnostic.getSourceManager();
  SourceLocation first = diagnostic.getRange(0).getBegin(), last = diagnostic.getRange(0).getEnd();
  auto spelled = CharSourceRange::getTokenRange(sources.getSpellingLoc(first), sources.getSpellingLoc(last));
  StringRef text = Lexer::getSourceText(spelled, sources, compiler->getLangOpts());
  if (type->isImageType() && (text == "0" || text == "((void*)0)"))
    noteObstacle(request, Obstacle::ZeroForImage, "", FullSourceLoc(first, sources),
                 {identify(first), uint32_t(type->castAs<BuiltinType>()->getKind())});
}

void Repairs::replaceWithNullImage(Token &token, uint32_t imageType) {
  SourceLocation location = token.getLocation();
  for (int depth = token.is(tok::l_paren); depth > 0 && token.isNot(tok::eof);) {
    compiler->getPreprocessor().Lex(token);
    depth += token.is(tok::l_paren) - token.is(tok::r_paren);
  }
  ASTContext &tree = compiler->getASTContext();
  Expr *zero = IntegerLiteral::Create(tree, llvm::APInt(32, 0), tree.IntTy, location);
  ExprResult image =
      ImplicitCastExpr::Create(tree, imageTypeOfKind(tree, imageType), CK_NullToPointer, zero, nullptr, VK_PRValue, {});
  token.startToken();
  token.setKind(tok::annot_primary_expr);
  token.setLocation(location);
  token.setAnnotationEndLoc(location);
  token.setAnnotationValue(image.getAsOpaquePointer());
}

// The same in each attempt, unlike a location, which moves with the length of the prelude.
uint64_t Repairs::identify(SourceLocation token) const {
  const SourceManager &sources = compiler->getSourceManager();
  auto place = [&](SourceLocation at) {
    return llvm::hash_combine(sources.getBufferName(at), sources.getFileOffset(at));
  };
  // A DenseMap keeps the highest keys for itself.
  return size_t(llvm::hash_combine(place(sources.getSpellingLoc(token)), place(sources.getExpansionLoc(token)))) >> 1;
}

} // namespace joclrs
