// One pixel of an image: its place, its format, and loading and storing it.
//
// An image is the global pointer to its first pixel. Its format is a constant by the time a kernel is compiled, so
// every choice here that depends on it folds away.

#pragma once

#include "rounding.h"

typedef global uchar *image;

// In the order of `ImageLayout`.
enum property { CHANNEL_ORDER, CHANNEL_TYPE, WIDTH, HEIGHT, DEPTH, ARRAY_SIZE, ROW_PITCH, SLICE_PITCH };

__attribute__((const)) ulong __joclrs_image_property(global void *pixels, uint which);
void __joclrs_pixel_out_of_bounds(global void *pixels, int x, int y, int z, int is_write);

#define PIXELS(opaque) __builtin_astype(opaque, image)
#define PROPERTY(pixels, which) __joclrs_image_property(pixels, which)

// Every shape has three coordinates here: y is 0 in one dimension, and z is the layer of either kind of array.
HELPER int4 extent(image pixels) {
  return (int4)(PROPERTY(pixels, WIDTH), PROPERTY(pixels, HEIGHT),
                PROPERTY(pixels, DEPTH) * PROPERTY(pixels, ARRAY_SIZE), 1);
}

HELPER bool is_inside(int4 at, int4 size) {
  return ((uint)at.x < (uint)size.x) & ((uint)at.y < (uint)size.y) & ((uint)at.z < (uint)size.z);
}

HELPER uint channel_count(image pixels) {
  uint order = PROPERTY(pixels, CHANNEL_ORDER);
  return order == CLK_RGBA || order == CLK_BGRA || order == CLK_ARGB ? 4 : order == CLK_RG || order == CLK_RA ? 2 : 1;
}

HELPER uint channel_bits(image pixels) {
  switch ((uint)PROPERTY(pixels, CHANNEL_TYPE)) {
  case CLK_SNORM_INT8:
  case CLK_UNORM_INT8:
  case CLK_SIGNED_INT8:
  case CLK_UNSIGNED_INT8:
    return 8;
  case CLK_SIGNED_INT32:
  case CLK_UNSIGNED_INT32:
  case CLK_FLOAT:
    return 32;
  default:
    return 16;
  }
}

HELPER uint pixel_bytes(image pixels) { return channel_count(pixels) * channel_bits(pixels) / 8; }

// A pitch is whole pixels. The mask tells the compiler so, and the sanitizer can then watch pixels instead of bytes.
HELPER image address(image pixels, int4 at) {
  long bytes = pixel_bytes(pixels);
  return pixels + at.x * bytes + at.y * (PROPERTY(pixels, ROW_PITCH) & -bytes) +
         at.z * (PROPERTY(pixels, SLICE_PITCH) & -bytes);
}

// The application's memory may have any alignment.
typedef ushort __attribute__((aligned(1))) any_ushort;
typedef uint __attribute__((aligned(1))) any_uint;

// The channels in the order of memory, each in the high bits of its component. Whole words make for fewer gathers.
static uint4 load_channels(image pixels, int4 at) {
  image pixel = address(pixels, at);
  global any_uint *words = (global any_uint *)pixel;
  uint bytes = pixel_bytes(pixels), bits = channel_bits(pixels);
  uint4 raw = 0;
  raw.x = bytes == 1 ? *pixel : bytes == 2 ? *(global any_ushort *)pixel : words[0];
  if (bytes >= 8)
    raw.y = words[1];
  if (bytes == 16)
    raw.zw = (uint2)(words[2], words[3]);
  if (bits == 8)
    return raw.xxxx >> (uint4)(0, 8, 16, 24) << 24;
  return bits == 16 ? raw.xxyy >> (uint4)(0, 16, 0, 16) << 16 : raw;
}

// Takes the channels in the order of memory, each in the low bits of its component.
static void store_channels(image pixels, int4 at, uint4 channels) {
  if (RARELY(!is_inside(at, extent(pixels)))) {
    __joclrs_pixel_out_of_bounds(pixels, at.x, at.y, at.z, true);
    return;
  }
  image pixel = address(pixels, at);
  global any_uint *words = (global any_uint *)pixel;
  uint bytes = pixel_bytes(pixels), bits = channel_bits(pixels);
  uint4 raw = channels & UINT_MAX >> (32 - bits);
  if (bits == 8)
    raw.x |= raw.y << 8 | raw.z << 16 | raw.w << 24;
  if (bits == 16)
    raw.xy = raw.xz | raw.yw << 16;
  if (bytes == 1)
    *pixel = raw.x;
  else if (bytes == 2)
    *(global any_ushort *)pixel = raw.x;
  else
    words[0] = raw.x;
  if (bytes >= 8)
    words[1] = raw.y;
  if (bytes == 16)
    words[2] = raw.z, words[3] = raw.w;
}

// `one` is the alpha of a format that has none.
static uint4 to_rgba(image pixels, uint4 channels, uint one) {
  switch ((uint)PROPERTY(pixels, CHANNEL_ORDER)) {
  case CLK_R:
    return (uint4)(channels.x, 0, 0, one);
  case CLK_A:
    return (uint4)(0, 0, 0, channels.x);
  case CLK_RG:
    return (uint4)(channels.xy, 0, one);
  case CLK_RA:
    return (uint4)(channels.x, 0, 0, channels.y);
  case CLK_INTENSITY:
    return channels.xxxx;
  case CLK_LUMINANCE:
    return (uint4)(channels.xxx, one);
  case CLK_BGRA:
    return channels.zyxw;
  case CLK_ARGB:
    return channels.yzwx;
  default:
    return channels;
  }
}

static uint4 from_rgba(image pixels, uint4 colour) {
  switch ((uint)PROPERTY(pixels, CHANNEL_ORDER)) {
  case CLK_A:
  case CLK_ARGB:
    return colour.wxyz;
  case CLK_RA:
    return colour.xwww;
  case CLK_BGRA:
    return colour.zyxw;
  default:
    return colour;
  }
}

// The value that 1.0 has in a normalised format, or 0 in another.
HELPER float full_scale(image pixels) {
  uint type = PROPERTY(pixels, CHANNEL_TYPE);
  return type == CLK_UNORM_INT8 ? 255 : type == CLK_UNORM_INT16 ? 65535 : type == CLK_SNORM_INT8 ? 127
       : type == CLK_SNORM_INT16 ? 32767 : 0;
}

HELPER bool is_signed_normalised(image pixels) {
  uint type = PROPERTY(pixels, CHANNEL_TYPE);
  return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16;
}

static float4 decode_floats(image pixels, uint4 channels) {
  uint unused = 32 - channel_bits(pixels);
  if (PROPERTY(pixels, CHANNEL_TYPE) == CLK_HALF_FLOAT)
    return (float4)(from_half(channels.x >> 16), from_half(channels.y >> 16), from_half(channels.z >> 16),
                    from_half(channels.w >> 16));
  if (full_scale(pixels) == 0)
    return as_float4(channels);
  bool is_signed = is_signed_normalised(pixels);
  int4 levels = is_signed ? as_int4(channels) >> unused : as_int4(channels >> unused);
  float4 values = __builtin_convertvector(levels, float4) * (1 / full_scale(pixels));
  return is_signed ? MAX(values, (float4)-1) : values;
}

static uint encode_float(image pixels, float value) {
  if (PROPERTY(pixels, CHANNEL_TYPE) == CLK_HALF_FLOAT)
    return to_half(value, NEAREST);
  float scale = full_scale(pixels);
  if (scale == 0)
    return as_uint(value);
  float level = value * scale;
  level = !is_signed_normalised(pixels) ? MAX(level, 0) : level != level ? 0 : MAX(level, -scale - 1);
  return (int)RINT(MIN(level, scale));
}
