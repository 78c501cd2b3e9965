// The C++ half of aarch64.rs.

#include "llvm/TargetParser/AArch64TargetParser.h"

using namespace llvm;

// Whether a 64-bit Arm CPU has the Large System Extensions, or -1 for an unknown name.
extern "C" int joclrs_aarch64_cpu_has_lse(const char *name) {
  std::optional<AArch64::CpuInfo> cpu = AArch64::parseCpu(name);
  return cpu ? cpu->getImpliedExtensions().test(AArch64::AEK_LSE) : -1;
}
