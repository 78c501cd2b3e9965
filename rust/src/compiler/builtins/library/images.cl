// Reading, sampling, writing and querying images. A sampler's value is its CLK_* bits, a constant like the format.

#include "pixels.h"

#define BITS(sampler) ((uint)__builtin_astype(sampler, ulong))
#define ADDRESSING(sampler) ((sampler) & (CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_CLAMP | CLK_ADDRESS_MIRRORED_REPEAT))
#define WITHOUT_SAMPLER (CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST)

HELPER int4 to_edge(int4 at, int4 size) {
  return __builtin_elementwise_max(__builtin_elementwise_min(at, size - 1), (int4)0);
}

// The channels at whole coordinates. Outside the image they are 0, which `to_rgba` turns into the border colour.
static uint4 fetch(image pixels, uint sampler, int4 at) {
  int4 size = extent(pixels);
  if (ADDRESSING(sampler) != CLK_ADDRESS_NONE && ADDRESSING(sampler) != CLK_ADDRESS_CLAMP)
    at = to_edge(at, size);
  else if (RARELY(!is_inside(at, size))) {
    if (ADDRESSING(sampler) == CLK_ADDRESS_NONE)
      __joclrs_pixel_out_of_bounds(pixels, at.x, at.y, at.z, false);
    return 0;
  }
  return load_channels(pixels, at);
}

// A coordinate in pixels, after repeating or mirroring.
static float unnormalised(uint sampler, float s, int size) {
  if (!(sampler & CLK_NORMALIZED_COORDS_TRUE))
    return s;
  if (ADDRESSING(sampler) == CLK_ADDRESS_REPEAT)
    s -= FLOOR(s);
  if (ADDRESSING(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
    s = ABS(s - 2 * RINT(0.5f * s));
  return s * size;
}

// A whole number as an int. One that is far outside every image, or a NaN, stays outside.
HELPER int to_index(float whole) {
  whole = MAX(whole, -0x1p30f);
  return (int)MIN(whole, 0x1p30f);
}

HELPER int wrapped(uint sampler, int i, int size) {
  return ADDRESSING(sampler) != CLK_ADDRESS_REPEAT ? i : i < 0 ? i + size : i >= size ? i - size : i;
}

static int nearest(uint sampler, float s, int size) {
  return wrapped(sampler, to_index(FLOOR(unnormalised(sampler, s, size))), size);
}

// The two pixels that a linear filter blends along one axis.
typedef struct {
  int first, second;
  float weight_of_second;
} neighbours;

static neighbours around(uint sampler, float s, int size) {
  float position = unnormalised(sampler, s, size) - 0.5f;
  int first = to_index(FLOOR(position));
  return (neighbours){wrapped(sampler, first, size), wrapped(sampler, first + 1, size), position - FLOOR(position)};
}

HELPER float4 blend(float4 first, float4 second, float weight) {
#pragma OPENCL FP_CONTRACT ON
  return (1 - weight) * first + weight * second;
}

static float4 fetch_floats(image pixels, uint sampler, int4 at) {
  return decode_floats(pixels, fetch(pixels, sampler, at));
}

static float4 filter_row(image pixels, uint sampler, neighbours x, int y, int z) {
  return blend(fetch_floats(pixels, sampler, (int4)(x.first, y, z, 0)),
               fetch_floats(pixels, sampler, (int4)(x.second, y, z, 0)), x.weight_of_second);
}

static float4 filter_slice(image pixels, uint sampler, neighbours x, neighbours y, int z) {
  return blend(filter_row(pixels, sampler, x, y.first, z), filter_row(pixels, sampler, x, y.second, z),
               y.weight_of_second);
}

// `at` holds the coordinates of the axes that are not filtered.
HELPER float4 filter(image pixels, uint sampler, float4 s, int4 at, int dimensions) {
  int4 size = extent(pixels);
  // With no addressing mode the point must be inside, or on the far edge, but its neighbours need not.
  if (ADDRESSING(sampler) == CLK_ADDRESS_NONE) {
    if (RARELY(!is_inside(at, size + 1))) {
      __joclrs_pixel_out_of_bounds(pixels, at.x, at.y, at.z, false);
      return 0;
    }
    sampler |= CLK_ADDRESS_CLAMP_TO_EDGE;
  }
  neighbours x = around(sampler, s.x, size.x);
  if (dimensions == 1)
    return filter_row(pixels, sampler, x, 0, at.z);
  neighbours y = around(sampler, s.y, size.y);
  if (dimensions == 2)
    return filter_slice(pixels, sampler, x, y, at.z);
  neighbours z = around(sampler, s.z, size.z);
  return blend(filter_slice(pixels, sampler, x, y, z.first), filter_slice(pixels, sampler, x, y, z.second),
               z.weight_of_second);
}

// The pixel nearest to `s`. An array's layer is never normalised, and always clamped.
HELPER int4 locate(image pixels, uint sampler, float4 s, int dimensions, bool is_array) {
  int4 size = extent(pixels), at = (int4)(nearest(sampler, s.x, size.x), 0, 0, 0);
  if (dimensions >= 2)
    at.y = nearest(sampler, s.y, size.y);
  if (dimensions == 3)
    at.z = nearest(sampler, s.z, size.z);
  if (is_array)
    at.z = to_edge((int4)to_index(RINT(s.z)), size).z;
  return at;
}

HELPER int4 locate(image pixels, uint sampler, int4 at, int dimensions, bool is_array) {
  if (is_array)
    at.z = to_edge(at, extent(pixels)).z;
  return at;
}

HELPER float4 float_colour(image pixels, float4 channels) {
  return as_float4(to_rgba(pixels, as_uint4(channels), as_uint(1.0f)));
}

static float4 read_float(image pixels, uint sampler, int4 at) {
  return float_colour(pixels, fetch_floats(pixels, sampler, at));
}

static half4 read_half(image pixels, uint sampler, int4 at) {
  return __builtin_convertvector(read_float(pixels, sampler, at), half4);
}

static int4 read_int(image pixels, uint sampler, int4 at) {
  int4 channels = as_int4(fetch(pixels, sampler, at)) >> (32 - channel_bits(pixels));
  return as_int4(to_rgba(pixels, as_uint4(channels), 1));
}

static uint4 read_uint(image pixels, uint sampler, int4 at) {
  return to_rgba(pixels, fetch(pixels, sampler, at) >> (32 - channel_bits(pixels)), 1);
}

HELPER float4 sample(image pixels, uint sampler, float4 s, int dimensions, bool is_array) {
  int4 at = locate(pixels, sampler, s, dimensions, is_array);
  if (sampler & CLK_FILTER_LINEAR)
    return float_colour(pixels, filter(pixels, sampler, s, at, dimensions));
  return read_float(pixels, sampler, at);
}

static void write_float(image pixels, int4 at, float4 colour) {
  float4 values = as_float4(from_rgba(pixels, as_uint4(colour)));
  store_channels(pixels, at, (uint4)(encode_float(pixels, values.x), encode_float(pixels, values.y),
                                     encode_float(pixels, values.z), encode_float(pixels, values.w)));
}

static void write_half(image pixels, int4 at, half4 colour) {
  write_float(pixels, at, __builtin_convertvector(colour, float4));
}

static void write_int(image pixels, int4 at, int4 colour) {
  int4 highest = INT_MAX >> (32 - channel_bits(pixels));
  colour = __builtin_elementwise_max(__builtin_elementwise_min(colour, highest), ~highest);
  store_channels(pixels, at, from_rgba(pixels, as_uint4(colour)));
}

static void write_uint(image pixels, int4 at, uint4 colour) {
  uint4 highest = UINT_MAX >> (32 - channel_bits(pixels));
  store_channels(pixels, at, from_rgba(pixels, __builtin_elementwise_min(colour, highest)));
}

// Each shape's coordinates as (x, y, z or layer, 0).
#define image1d_t_COORDINATES(T, c) (T##4)(c, 0, 0, 0)
#define image1d_buffer_t_COORDINATES(T, c) (T##4)(c, 0, 0, 0)
#define image1d_array_t_COORDINATES(T, c) (T##4)(c.x, 0, c.y, 0)
#define image2d_t_COORDINATES(T, c) (T##4)(c, 0, 0)
#define image2d_array_t_COORDINATES(T, c) (T##4)(c.xyz, 0)
#define image3d_t_COORDINATES(T, c) (T##4)(c.xyz, 0)

#define QUERY_WITH(access, shape, T, name, value)                                                                      \
  BUILTIN T name(access shape opaque) {                                                                                \
    image pixels = PIXELS(opaque);                                                                                     \
    return value;                                                                                                      \
  }

#define QUERY(...)                                                                                                     \
  QUERY_WITH(read_only, __VA_ARGS__) QUERY_WITH(write_only, __VA_ARGS__) QUERY_WITH(read_write, __VA_ARGS__)

#define READ(access, suffix, T, shape, width)                                                                          \
  BUILTIN T##4 read_image##suffix(access shape opaque, int##width c) {                                                 \
    return read_##T(PIXELS(opaque), WITHOUT_SAMPLER, shape##_COORDINATES(int, c));                                     \
  }

#define WRITE(access, suffix, T, shape, width)                                                                         \
  BUILTIN void write_image##suffix(access shape opaque, int##width c, T##4 colour) {                                   \
    write_##T(PIXELS(opaque), shape##_COORDINATES(int, c), colour);                                                    \
  }

#define DIRECT(...)                                                                                                    \
  READ(read_only, __VA_ARGS__) READ(read_write, __VA_ARGS__)                                                           \
  WRITE(write_only, __VA_ARGS__) WRITE(read_write, __VA_ARGS__)

#define UNFILTERED(suffix, T, Coordinate, shape, width, ...)                                                           \
  BUILTIN T##4 read_image##suffix(read_only shape opaque, sampler_t sampler, Coordinate##width c) {                    \
    int4 at = locate(PIXELS(opaque), BITS(sampler), shape##_COORDINATES(Coordinate, c), __VA_ARGS__);                  \
    return read_##T(PIXELS(opaque), BITS(sampler), at);                                                                \
  }

#define IMAGE(shape, width)                                                                                            \
  DIRECT(f, float, shape, width)                                                                                       \
  DIRECT(h, half, shape, width)                                                                                        \
  DIRECT(i, int, shape, width)                                                                                         \
  DIRECT(ui, uint, shape, width)                                                                                       \
  QUERY(shape, int, get_image_width, PROPERTY(pixels, WIDTH))                                                          \
  QUERY(shape, int, get_image_channel_order, PROPERTY(pixels, CHANNEL_ORDER))                                          \
  QUERY(shape, int, get_image_channel_data_type, PROPERTY(pixels, CHANNEL_TYPE))

#define SAMPLED_IMAGE(shape, width, dimensions, is_array)                                                              \
  IMAGE(shape, width)                                                                                                  \
  UNFILTERED(f, float, int, shape, width, dimensions, is_array)                                                        \
  UNFILTERED(h, half, int, shape, width, dimensions, is_array)                                                         \
  UNFILTERED(i, int, int, shape, width, dimensions, is_array)                                                          \
  UNFILTERED(i, int, float, shape, width, dimensions, is_array)                                                        \
  UNFILTERED(ui, uint, int, shape, width, dimensions, is_array)                                                        \
  UNFILTERED(ui, uint, float, shape, width, dimensions, is_array)                                                      \
  BUILTIN float4 read_imagef(read_only shape opaque, sampler_t sampler, float##width c) {                              \
    return sample(PIXELS(opaque), BITS(sampler), shape##_COORDINATES(float, c), dimensions, is_array);                 \
  }                                                                                                                    \
  BUILTIN half4 read_imageh(read_only shape opaque, sampler_t sampler, float##width c) {                               \
    return __builtin_convertvector(read_imagef(opaque, sampler, c), half4);                                            \
  }

IMAGE(image1d_buffer_t, )
SAMPLED_IMAGE(image1d_t, , 1, false)
SAMPLED_IMAGE(image1d_array_t, 2, 1, true)
SAMPLED_IMAGE(image2d_t, 2, 2, false)
SAMPLED_IMAGE(image2d_array_t, 4, 2, true)
SAMPLED_IMAGE(image3d_t, 4, 3, false)

QUERY(image1d_array_t, size_t, get_image_array_size, PROPERTY(pixels, ARRAY_SIZE))
QUERY(image2d_array_t, size_t, get_image_array_size, PROPERTY(pixels, ARRAY_SIZE))
QUERY(image2d_t, int, get_image_height, PROPERTY(pixels, HEIGHT))
QUERY(image2d_array_t, int, get_image_height, PROPERTY(pixels, HEIGHT))
QUERY(image3d_t, int, get_image_height, PROPERTY(pixels, HEIGHT))
QUERY(image3d_t, int, get_image_depth, PROPERTY(pixels, DEPTH))
QUERY(image2d_t, int2, get_image_dim, extent(pixels).xy)
QUERY(image2d_array_t, int2, get_image_dim, extent(pixels).xy)
QUERY(image3d_t, int4, get_image_dim, (int4)(extent(pixels).xyz, 0))
