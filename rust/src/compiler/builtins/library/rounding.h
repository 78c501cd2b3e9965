// Directed rounding between floating-point types, and half precision with integer instructions only.

#pragma once

#include "common.h"

enum rounding { NEAREST, TOWARD_ZERO, UPWARD, DOWNWARD };

// Applies `define` to each suffix of a built-in's name, with its rounding mode.
#define EACH_ROUNDING(define, by_default, ...)                                                                         \
  define(, by_default, __VA_ARGS__) define(_rte, NEAREST, __VA_ARGS__) define(_rtz, TOWARD_ZERO, __VA_ARGS__)          \
  define(_rtp, UPWARD, __VA_ARGS__) define(_rtn, DOWNWARD, __VA_ARGS__)

// What to add to the bits of a result that was rounded to nearest, and lies `above` or `below` the exact value.
HELPER int correction(enum rounding mode, bool negative, bool above, bool below) {
  bool too_large = negative ? below : above, too_small = negative ? above : below;
  bool away_from_zero = mode == (negative ? DOWNWARD : UPWARD);
  return mode == NEAREST ? 0 : away_from_zero ? too_small : -too_large;
}

HELPER float from_half(uint bits) {
  uint magnitude = bits & 0x7fff;
  uint normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 224u << 23 : 112u << 23);
  uint subnormal = as_uint((float)(int)magnitude * 0x1p-24f);
  return as_float((magnitude < 0x400 ? subnormal : normal) | (bits & 0x8000) << 16);
}

HELPER uint to_half(float x, enum rounding mode) {
  uint magnitude = as_uint(ABS(x));
  uint normal = (magnitude - (112u << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  // Beside 0.5, a float's last place is that of a subnormal half.
  uint subnormal = as_uint(ABS(x) + 0.5f) - as_uint(0.5f);
  uint bits = x != x ? 0x7e00 : ABS(x) < 0x1p-14f ? subnormal : MIN(normal, 0x7c00u);
  bits |= as_uint(x) >> 16 & 0x8000;
  return bits + correction(mode, x < 0, from_half(bits) > x, from_half(bits) < x);
}

// Goes through a float that is rounded to odd, which makes the second rounding as good as the only one.
HELPER uint to_half(double x, enum rounding mode) {
  float nearest = (float)x;
  bool above = nearest > x, below = nearest < x;
  return to_half(as_float((as_uint(nearest) + correction(TOWARD_ZERO, x < 0, above, below)) | above | below), mode);
}
