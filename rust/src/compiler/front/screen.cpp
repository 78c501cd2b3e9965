#include "screen.h"

#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>

#include <csetjmp>

using namespace clang;

namespace joclrs {
namespace {

// An upper bound on the depth of the syntax tree, from tokens alone. `a + b + c` is as deep as it is long.
class Nesting {
public:
  uint64_t brackets() const { return levels.size() - 1; }
  uint64_t depth() const { return levels.back().outside + levels.back().depth(); }

  void add(const Token &token) {
    bool startsWord = token.getIdentifierInfo() != nullptr;
    if (previous == tok::semi || (previous == tok::r_brace && startsWord))
      levels.back().startItem(token.is(tok::kw_else));

    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      ++levels.back().operators;
      bool isList = token.is(tok::l_brace) && (previous == tok::equal || levels.back().isList);
      levels.push_back({levels.back().outside + levels.back().elses + levels.back().operators, isList});
    } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) && brackets() > 0) {
      Level closed = levels.pop_back_val();
      levels.back().deepestChild = std::max({levels.back().deepestChild, closed.deepestItem, closed.depth()});
    } else if (token.is(tok::comma) && levels.back().isList) {
      levels.back().startItem(false);
    } else if (!token.isLiteral() && token.isNot(tok::identifier)) {
      ++levels.back().operators;
    }
    previous = token.getKind();
  }

private:
  // The inside of one pair of brackets: a row of items, which are statements or initialisers.
  struct Level {
    uint64_t outside = 0;
    bool isList = false;
    uint64_t operators = 0, elses = 0, deepestChild = 0, deepestItem = 0;

    uint64_t depth() const { return elses + operators + deepestChild; }

    void startItem(bool isElse) {
      deepestItem = std::max(deepestItem, depth());
      // Clang's time grows with the square of a chain of `else if`, so each link counts as several operators.
      elses = isElse ? elses + 5 : 0;
      operators = deepestChild = 0;
    }
  };

  SmallVector<Level> levels{Level{}};
  tok::TokenKind previous = tok::unknown;
};

class Screen : public PPCallbacks {
public:
  Screen(Preprocessor &preprocessor, const Request &request)
      : preprocessor(preprocessor), limits(request.limits), isOpenCl2OrLater(request.isOpenCl2OrLater) {}

  void run() {
    stackBase = static_cast<const char *>(__builtin_frame_address(0));
    preprocessor.getDiagnostics().setSuppressAllDiagnostics(true);
    // Also shows the tokens of directives and of macro arguments.
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher([this](const Token &token) { watch(token); });
    if (setjmp(refused) != 0)
      return;

    preprocessor.EnterMainSourceFile();
    Token token;
    for (preprocessor.Lex(token); token.isNot(tok::eof); preprocessor.Lex(token)) {
      tokensInExpansion = 0;
      if (token.isAnnotation())
        continue;
      if (token.is(tok::kw_asm))
        refuse("assembly and assembler names are not supported: the device runs OpenCL C only");
      if (isOpenCl2OrLater && token.getIdentifierInfo())
        refuseMissingFeatures(token.getIdentifierInfo()->getName());
      nesting.add(token);
      if (nesting.brackets() > limits.bracketDepth)
        refuse("brackets are nested more deeply than the limit of %0", limits.bracketDepth);
      if (nesting.depth() > limits.expressionDepth)
        refuse("an expression or statement passes the nesting limit of %0 operators", limits.expressionDepth);
    }
  }

  void FileChanged(SourceLocation start, FileChangeReason reason, SrcMgr::CharacteristicKind, FileID) override {
    if (reason != EnterFile)
      return;
    const SourceManager &sources = preprocessor.getSourceManager();
    sourceBytes += sources.getFileIDSize(sources.getFileID(start));
    if (sourceBytes > limits.sourceBytes)
      refuse("the source and the files that it includes pass the size limit of %0 bytes", limits.sourceBytes);
  }

  // Included files are cleaned as text, which would damage embedded bytes.
  void EmbedDirective(SourceLocation, StringRef, bool, OptionalFileEntryRef,
                      const LexEmbedParametersResult &) override {
    refuse("#embed is not supported");
  }

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override { isInPragma = true; }

  // A macro can multiply its arguments in one step, so its result is paid for before it is built.
  void MacroExpands(const Token &, const MacroDefinition &definition, SourceRange,
                    const MacroArgs *arguments) override {
    charge(1);
    if (!arguments)
      return;
    const MacroInfo &macro = *definition.getMacroInfo();
    ArrayRef<Token> body = macro.tokens();
    uint64_t result = 0;
    for (size_t i = 0; i < body.size(); ++i) {
      int parameter = body[i].getIdentifierInfo() ? macro.getParameterNum(body[i].getIdentifierInfo()) : -1;
      if (parameter < 0)
        continue;
      bool isVerbatim = (i > 0 && body[i - 1].isOneOf(tok::hash, tok::hashhash)) ||
                        (i + 1 < body.size() && body[i + 1].is(tok::hashhash));
      const Token *token = arguments->getUnexpArgument(parameter);
      // The expanded argument is cached for Clang's own use.
      if (!isVerbatim && arguments->ArgNeedsPreexpansion(token, preprocessor))
        token = const_cast<MacroArgs *>(arguments)->getPreExpArgument(parameter, preprocessor).data();
      for (; token->isNot(tok::eof); ++token)
        result += cost(*token);
      if (result > limits.tokensInOneExpansion)
        charge(result);
    }
  }

private:
  // Pasting makes few tokens but long ones.
  static uint64_t cost(const Token &token) { return token.isAnnotation() ? 1 : 1 + token.getLength() / 32; }

  void refuseMissingFeatures(StringRef word) {
    if (word == "pipe")
      refuse("pipes are not supported: the device lacks __opencl_c_pipes");
    if (word == "enqueue_kernel" || word == "get_default_queue")
      refuse("enqueueing from a kernel is not supported: the device lacks __opencl_c_device_enqueue");
  }

  void watch(const Token &token) {
    if (token.getLocation().isValid() && token.isNot(tok::eof))
      location = token.getLocation();
    // A directive's end is as good as a token for the parser: a header may hold nothing but definitions.
    if (token.is(tok::eod)) {
      tokensInExpansion = 0;
      isInPragma = false;
    }
    // These start another compiler, write files, or print to the process's own streams.
    StringRef word = token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
    if (isInPragma && previousWord == "clang" && (word == "module" || word == "__debug"))
      refuse("Clang's pragmas for modules and for debugging itself are not supported");
    previousWord = word;
    charge(cost(token));
    if (uint64_t(stackBase - static_cast<const char *>(__builtin_frame_address(0))) > limits.stackBytes)
      refuse("a directive or a macro's arguments pass the preprocessor's nesting limit");
  }

  void charge(uint64_t count) {
    if ((tokensInExpansion += count) > limits.tokensInOneExpansion)
      refuse("one macro's expansion passes the limit of %0 tokens", limits.tokensInOneExpansion);
    if ((tokens += count) > limits.tokens)
      refuse("the source passes the limit of %0 tokens after macro expansion", limits.tokens);
  }

  // The preprocessor has no way to stop in the middle of an expansion. Jumping out leaks that expansion's tokens.
  template <size_t Length> [[noreturn]] void refuse(const char (&message)[Length], uint64_t limit = 0) {
    DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
    diagnostics.Reset(/*soft=*/true);
    diagnostics.setSuppressAllDiagnostics(false);
    diagnostics.Report(preprocessor.getSourceManager().getExpansionLoc(location),
                       diagnostics.getCustomDiagID(DiagnosticsEngine::Error, message))
        << std::to_string(limit);
    longjmp(refused, 1);
  }

  Preprocessor &preprocessor;
  const Limits &limits;
  bool isOpenCl2OrLater;
  Nesting nesting;
  SourceLocation location;
  uint64_t sourceBytes = 0, tokens = 0, tokensInExpansion = 0;
  bool isInPragma = false;
  StringRef previousWord;
  const char *stackBase = nullptr;
  std::jmp_buf refused;
};

} // namespace

void screen(Preprocessor &preprocessor, const Request &request) {
  auto owned = std::make_unique<Screen>(preprocessor, request);
  Screen &screen = *owned;
  preprocessor.addPPCallbacks(std::move(owned));
  screen.run();
}

} // namespace joclrs
