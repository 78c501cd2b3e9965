// Sub-groups. A kernel that calls any of these runs each sub-group as one vector, so they are operations across lanes.

#include "work_items.h"

// As `abi::SUB_GROUP_ITEMS`.
#define SIZE 32u

// As `legalize::CrossLane` reads them. For floats, the signed minimum and maximum are theirs.
enum kind { BALLOT, SHUFFLE, REDUCE, INCLUSIVE_SCAN, EXCLUSIVE_SCAN };
enum combination { ADD, SIGNED_MIN, SIGNED_MAX, UNSIGNED_MIN, UNSIGNED_MAX };

uint __joclrs_lane(void);
int __joclrs_cross_lane_int(enum kind, enum combination, int value, uint lane);
long __joclrs_cross_lane_long(enum kind, enum combination, long value, uint lane);
float __joclrs_cross_lane_float(enum kind, enum combination, float value, uint lane);
double __joclrs_cross_lane_double(enum kind, enum combination, double value, uint lane);

#define LANE __joclrs_lane()

HELPER uint ballot(int predicate) { return __joclrs_cross_lane_int(BALLOT, 0, predicate, 0); }
HELPER uint first_active(void) { return __builtin_ctz(ballot(1)); }
HELPER uint first_item(void) { return (uint)get_local_linear_id() - LANE; }
HELPER uint covering(uint items) { return (items + SIZE - 1) / SIZE; }
HELPER uint size(void) { return group_items() % SIZE == 0 ? SIZE : MIN(group_items() - first_item(), SIZE); }

BUILTIN uint get_max_sub_group_size(void) { return SIZE; }
BUILTIN uint get_sub_group_size(void) { return size(); }
BUILTIN uint get_sub_group_local_id(void) { return LANE; }
BUILTIN uint get_sub_group_id(void) { return first_item() / SIZE; }
BUILTIN uint get_num_sub_groups(void) { return covering(group_items()); }

BUILTIN uint get_enqueued_num_sub_groups(void) {
  return covering(get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2));
}

BUILTIN int sub_group_all(int predicate) { return ballot(!predicate) == 0; }
BUILTIN int sub_group_any(int predicate) { return ballot(predicate) != 0; }
BUILTIN int sub_group_non_uniform_all(int predicate) { return sub_group_all(predicate); }
BUILTIN int sub_group_non_uniform_any(int predicate) { return sub_group_any(predicate); }
BUILTIN int sub_group_elect(void) { return LANE == first_active(); }

// The bits of the sub-group's members, and of those up to this one.
HELPER uint members(void) { return UINT_MAX >> (SIZE - size()); }
HELPER uint up_to_own(void) { return UINT_MAX >> (SIZE - 1 - LANE); }
HELPER uint4 as_ballot(uint bits) { return (uint4)(bits, 0, 0, 0); }

BUILTIN uint4 sub_group_ballot(int predicate) { return as_ballot(ballot(predicate)); }
BUILTIN int sub_group_inverse_ballot(uint4 bits) { return bits.x >> LANE & 1; }
BUILTIN int sub_group_ballot_bit_extract(uint4 bits, uint index) { return bits.x >> index & 1; }
BUILTIN uint sub_group_ballot_bit_count(uint4 bits) { return __builtin_popcount(bits.x); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 bits) { return __builtin_popcount(bits.x & up_to_own()); }
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 bits) { return __builtin_popcount(bits.x & up_to_own() >> 1); }
BUILTIN uint sub_group_ballot_find_lsb(uint4 bits) { return __builtin_ctzg(bits.x, -1); }
BUILTIN uint sub_group_ballot_find_msb(uint4 bits) { return SIZE - 1 - __builtin_clzg(bits.x, (int)SIZE); }
BUILTIN uint4 get_sub_group_eq_mask(void) { return as_ballot(1u << LANE); }
BUILTIN uint4 get_sub_group_le_mask(void) { return as_ballot(up_to_own()); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return as_ballot(up_to_own() >> 1); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return as_ballot(members() & ~(up_to_own() >> 1)); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return as_ballot(members() & ~up_to_own()); }

#define FROM(T, Wide)                                                                                                  \
  HELPER T from(uint lane, T x) { return __joclrs_cross_lane_##Wide(SHUFFLE, 0, x, lane); }

FROM(char, int) FROM(short, int) FROM(int, int) FROM(long, long) FROM(float, float)
FROM(uchar, int) FROM(ushort, int) FROM(uint, int) FROM(ulong, long) FROM(double, double)

// A conversion to float would change a signalling NaN.
HELPER half from(uint lane, half x) { return as_half(from(lane, as_short(x))); }

// `Wide` is the type that the lanes compute in. Its identities are cut to the range of a narrower `T`.
#define COLLECTIVES(name, combination, T, Wide, narrowed)                                                              \
  BUILTIN T sub_group_reduce_##name(T x) { return __joclrs_cross_lane_##Wide(REDUCE, combination, x, 0); }             \
  BUILTIN T sub_group_scan_inclusive_##name(T x) {                                                                     \
    return __joclrs_cross_lane_##Wide(INCLUSIVE_SCAN, combination, x, 0);                                              \
  }                                                                                                                    \
  BUILTIN T sub_group_scan_exclusive_##name(T x) {                                                                     \
    Wide result = __joclrs_cross_lane_##Wide(EXCLUSIVE_SCAN, combination, x, 0);                                       \
    return narrowed;                                                                                                   \
  }

#define FOR_TYPE(T, Wide, sign, narrowed_minimum, narrowed_maximum)                                                    \
  COLLECTIVES(add, ADD, T, Wide, result)                                                                               \
  COLLECTIVES(min, sign##_MIN, T, Wide, narrowed_minimum)                                                              \
  COLLECTIVES(max, sign##_MAX, T, Wide, narrowed_maximum)                                                              \
  BUILTIN T sub_group_broadcast(T x, uint lane) { return from(lane, x); }                                              \
  BUILTIN T sub_group_non_uniform_broadcast(T x, uint lane) { return from(lane, x); }                                  \
  BUILTIN T sub_group_broadcast_first(T x) { return from(first_active(), x); }                                         \
  BUILTIN T sub_group_shuffle(T x, uint lane) { return from(lane, x); }                                                \
  BUILTIN T sub_group_shuffle_xor(T x, uint bits) { return from(LANE ^ bits, x); }                                     \
  BUILTIN T sub_group_shuffle_up(T x, uint distance) { return from(LANE - distance, x); }                              \
  BUILTIN T sub_group_shuffle_down(T x, uint distance) { return from(LANE + distance, x); }                            \
  BUILTIN int sub_group_non_uniform_all_equal(T x) { return sub_group_all(x == from(first_active(), x)); }

FOR_TYPE(char, int, SIGNED, MIN(result, CHAR_MAX), MAX(result, CHAR_MIN))
FOR_TYPE(short, int, SIGNED, MIN(result, SHRT_MAX), MAX(result, SHRT_MIN))
FOR_TYPE(int, int, SIGNED, result, result)
FOR_TYPE(long, long, SIGNED, result, result)
FOR_TYPE(uchar, int, UNSIGNED, result, result)
FOR_TYPE(ushort, int, UNSIGNED, result, result)
FOR_TYPE(uint, int, UNSIGNED, result, result)
FOR_TYPE(ulong, long, UNSIGNED, result, result)
FOR_TYPE(half, float, SIGNED, result, result)
FOR_TYPE(float, float, SIGNED, result, result)
FOR_TYPE(double, double, SIGNED, result, result)
