// What the Clang shim and `clang.rs` know of each other. The two files declare the same layouts.

#pragma once

#include <cstddef>
#include <cstdint>

namespace joclrs {

struct Bytes {
  const char *data;
  size_t size;
};

// A complaint of Clang's that a more lenient second attempt may remove.
enum class Obstacle : uint32_t {
  UnmatchedCall,
  IncompatiblePointer,
  ScalarOutranksVector,
  HiddenBuiltin,
  MissingAddressSpace,
  MissingHalf,
  NeedlessAddressSpace,
  ZeroForImage,
  NestedVariable,
};

// A keyword to drop, or the start of a null constant that is to be an image of some type.
struct Repair {
  uint64_t token;
  uint32_t imageType;
};

struct Limits {
  uint64_t sourceBytes;
  uint64_t tokens;
  uint64_t tokensInOneExpansion;
  uint64_t bracketDepth;
  uint64_t expressionDepth;
  uint64_t initialisedBytes;
  uint64_t stackBytes;
  uint64_t heapBytes;
  uint64_t logBytes;
};

struct Request {
  const char *const *arguments;
  size_t argumentCount;
  Limits limits;
  // Whether a function that is named like a built-in leaves that one's other overloads visible.
  bool keepsBuiltins;
  // What the options ask for. Clang may be reading an earlier language as a later one.
  bool isOpenCl2OrLater;
  const Repair *repairs;
  size_t repairCount;
  void *host;
  // The contents are followed by a NUL, and stay valid to the end of the request. Null if there is no such file.
  Bytes (*readFile)(void *host, Bytes path);
  void (*writeLog)(void *host, Bytes text);
  void (*noteObstacle)(void *host, Obstacle obstacle, Bytes functionName, Bytes place, Repair repair);
};

} // namespace joclrs
