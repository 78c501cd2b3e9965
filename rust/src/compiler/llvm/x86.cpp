// The C++ half of x86.rs.

#include "llvm-c/Core.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

// The features of an x86-64 CPU, joined by commas, or null for an unknown name.
extern "C" char *joclrs_x86_cpu_features(const char *name) {
  if (X86::parseArchX86(name, true) == X86::CK_None)
    return nullptr;
  SmallVector<StringRef> features;
  X86::getFeaturesForCPU(name, features);
  return LLVMCreateMessage(join(features, ",").c_str());
}
