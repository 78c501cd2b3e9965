// Lets Clang's parser accept what it has no option for, by watching its tokens. The text stays as it is, and so do the
// positions in messages.

#pragma once

#include "bridge.h"

#include <clang/Frontend/CompilerInstance.h>

namespace joclrs {

void noteObstacle(const Request &, Obstacle, llvm::StringRef name, clang::FullSourceLoc, Repair = {});

class Repairs {
public:
  explicit Repairs(const Request &request) : request(request) {}

  // Makes the request's repairs in what `compiler` parses from now on.
  void attachTo(clang::CompilerInstance &compiler);

  // Notes the repair for an error, if it has one. Returns whether the error is dealt with, and must not be shown.
  bool meet(const clang::Diagnostic &diagnostic);

private:
  // An address space's keyword, or the first token after one that ends a declaration.
  struct Landmark {
    clang::SourceLocation location;
    bool isKeyword;
  };

  void watch(clang::Token &token);
  void acceptNestedVariable();
  void noteNeedlessKeyword(clang::FullSourceLoc name);
  void noteZeroForImage(const clang::Diagnostic &diagnostic);
  void replaceWithNullImage(clang::Token &token, uint32_t imageType);
  uint64_t identify(clang::SourceLocation token) const;

  const Request &request;
  clang::CompilerInstance *compiler = nullptr;
  llvm::DenseMap<uint64_t, uint32_t> wanted;
  std::vector<Landmark> landmarks;
  // The variable that Clang is about to mark as invalid, and its complaint.
  clang::SourceLocation nestedVariable;
  llvm::SmallString<128> complaint;
};

} // namespace joclrs
