// As much of OpenCL C as the generator uses, in C++, written from the specification. Work-items run one after another.
// g++ reads this for every kernel, so it includes next to nothing.

#include <ucontext.h>

#define REFERENCE
#define kernel
#define global
#define constant const
#define local static
#define literal(type, components) type components
#define swizzle(vector, name) swizzled(vector, #name)

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using Wide = __int128;
#ifdef __aarch64__
using half = __fp16;
#else
using half = _Float16;
#endif

namespace opencl {

template <class T> constexpr int bits = 8 * sizeof(T);
template <class T> constexpr Wide lowest = T(-1) < 0 ? -(Wide(1) << (bits<T> - 1)) : 0;
template <class T> constexpr Wide highest = lowest<T> + (Wide(1) << bits<T>) - 1;

#define EACH(type, component) \
    type out; \
    for (int i = 0; i < N; i++) out.at[i] = component; \
    return out;

template <int N> struct Mask { bool at[N]; };

// Never laid over a buffer, so its size is free.
template <class T, int N> struct Vector {
    union {
        T at[8];
        struct { T s0, s1, s2, s3, s4, s5, s6, s7; };
        struct { T x, y; };
    };
    Vector() = default;
    Vector(T all) : at{all, all, all, all, all, all, all, all} {}
    template <class... Rest> Vector(T first, T second, Rest... rest) : at{first, second, T(rest)...} {}

#define ARITHMETIC(op) friend Vector operator op(Vector a, Vector b) { EACH(Vector, a.at[i] op b.at[i]) }
#define RELATION(op) friend Mask<N> operator op(Vector a, Vector b) { EACH(Mask<N>, a.at[i] op b.at[i]) }
    ARITHMETIC(+) ARITHMETIC(-) ARITHMETIC(*) ARITHMETIC(/) ARITHMETIC(%) ARITHMETIC(&) ARITHMETIC(|) ARITHMETIC(^)
    RELATION(<) RELATION(>) RELATION(>=) RELATION(==) RELATION(!=)
    Vector operator-() const { EACH(Vector, -at[i]) }
    Vector operator~() const { EACH(Vector, ~at[i]) }
    void operator+=(Vector other) { *this = *this + other; }
};

template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
template <class T> T clamp(T value, T low, T high) { return min(max(value, low), high); }
// A `long double` holds every 64-bit integer.
template <class T> T saturated(long double value) {
    constexpr long double low = lowest<T>, high = highest<T>;
    return T(clamp(value, low, high));
}
template <class T> T add_sat(T a, T b) { return saturated<T>((long double)a + b); }
template <class T> T sub_sat(T a, T b) { return saturated<T>((long double)a - b); }
template <class T> T mul_hi(T a, T b) { return T((Wide(a) * b) >> bits<T>); }
template <class T> T hadd(T a, T b) { return T((Wide(a) + b) >> 1); }
template <class T> ulong abs_diff(T a, T b) { return Wide(max(a, b)) - min(a, b); }
template <class T> ulong unsigned_bits(T a) { return ulong(a) & (~0UL >> (64 - bits<T>)); }
template <class T> T clz(T a) { return a ? __builtin_clzl(unsigned_bits(a)) - (64 - bits<T>) : bits<T>; }
template <class T> T popcount(T a) { return __builtin_popcountl(unsigned_bits(a)); }
template <class T> T rotate(T a, T by) {
    Wide moved = Wide(unsigned_bits(a)) << (by & (bits<T> - 1));
    return T(moved | moved >> bits<T>);
}
// A count wraps at the width of a scalar's promoted type, and of a vector's element.
template <class T, class U> auto shift_left(T a, U by) { return a << (by & (bits<decltype(+a)> - 1)); }
template <class T, class U> auto shift_right(T a, U by) { return a >> (by & (bits<decltype(+a)> - 1)); }

#define REAL(name) \
    template <class... T> float name(float a, T... rest) { return __builtin_##name##f(a, rest...); } \
    template <class... T> double name(double a, T... rest) { return __builtin_##name(a, rest...); }
REAL(fabs) REAL(floor) REAL(rint) REAL(trunc) REAL(fmin) REAL(fmax) REAL(fma)
template <class T> bool isnan(T a) { return a != a; }
inline ulong as_ulong(double a) { return __builtin_bit_cast(ulong, a); }

#define VECTOR Vector<T, N>
#define ON_VECTORS template <class T, int N> VECTOR
#define UNARY(name) ON_VECTORS name(VECTOR a) { EACH(VECTOR, name(a.at[i])) }
#define BINARY(name) ON_VECTORS name(VECTOR a, VECTOR b) { EACH(VECTOR, name(a.at[i], b.at[i])) }
UNARY(clz) UNARY(popcount) UNARY(fabs) UNARY(floor) UNARY(rint) UNARY(trunc)
BINARY(min) BINARY(max) BINARY(add_sat) BINARY(sub_sat) BINARY(mul_hi) BINARY(hadd) BINARY(abs_diff) BINARY(rotate)
BINARY(fmin) BINARY(fmax)
ON_VECTORS fma(VECTOR a, VECTOR b, VECTOR c) { EACH(VECTOR, fma(a.at[i], b.at[i], c.at[i])) }
ON_VECTORS shift_left(VECTOR a, VECTOR by) { EACH(VECTOR, a.at[i] << by.at[i] % bits<T>) }
ON_VECTORS shift_right(VECTOR a, VECTOR by) { EACH(VECTOR, a.at[i] >> by.at[i] % bits<T>) }
ON_VECTORS select(VECTOR a, VECTOR b, Mask<N> mask) { EACH(VECTOR, mask.at[i] ? b.at[i] : a.at[i]) }
ON_VECTORS swizzled(VECTOR a, const char *name) { EACH(VECTOR, a.at[name[i + 1] - '0']) }
template <int N, class T> VECTOR loaded(const T *from) { EACH(VECTOR, from[i]) }
template <class T, class From, int N> VECTOR converted(Vector<From, N> a) { EACH(VECTOR, T(a.at[i])) }
template <int N> int count(Mask<N> mask) {
    int set = 0;
    for (bool component : mask.at) set += component;
    return set;
}
template <int N> bool any(Mask<N> mask) { return count(mask) > 0; }
template <int N> bool all(Mask<N> mask) { return count(mask) == N; }

#define SCALAR_TYPE(T) \
    template <class From> T convert_##T(From a) { return T(a); } \
    template <class From> auto convert_##T##_sat(From a) { return saturated<decltype(convert_##T(a))>(a); }
SCALAR_TYPE(char) SCALAR_TYPE(uchar) SCALAR_TYPE(short) SCALAR_TYPE(ushort) SCALAR_TYPE(int) SCALAR_TYPE(uint)
SCALAR_TYPE(long) SCALAR_TYPE(ulong) SCALAR_TYPE(float) SCALAR_TYPE(double)

#define VECTOR_TYPE(T, N) \
    using T##N = Vector<T, N>; \
    template <class From> auto convert_##T##N(From a) { return converted<T>(a); }
VECTOR_TYPE(uchar, 4) VECTOR_TYPE(short, 2) VECTOR_TYPE(ushort, 8) VECTOR_TYPE(uint, 3) VECTOR_TYPE(uint, 4)
VECTOR_TYPE(ulong, 2) VECTOR_TYPE(float, 3) VECTOR_TYPE(float, 4) VECTOR_TYPE(double, 2)

#define VLOAD(N) template <class T> auto vload##N(size_t at, const T *from) { return loaded<N>(from + N * at); }
VLOAD(2) VLOAD(3) VLOAD(4) VLOAD(8)
template <class T> void vstore4(Vector<T, 4> a, size_t at, T *to) {
    for (int i = 0; i < 4; i++) to[4 * at + i] = a.at[i];
}
inline void add_to_zx(uint *quads, size_t at, uint value) { quads[4 * at + 2] += value, quads[4 * at] += value; }

#define ATOMIC(name, updated) \
    template <class T, class U> T atomic_##name(volatile T *cell, U operand) { \
        T old = *cell, value = operand; \
        *cell = updated; \
        return old; \
    } \
    template <class T> T atom_##name(volatile T *cell, long operand) { return atomic_##name(cell, operand); }
ATOMIC(add, old + value) ATOMIC(sub, old - value) ATOMIC(min, min(old, value)) ATOMIC(max, max(old, value))
ATOMIC(or, old | value) ATOMIC(xor, old ^ value) ATOMIC(xchg, value)
inline int atomic_inc(volatile int *cell) { return atomic_add(cell, 1); }
inline int atomic_cmpxchg(volatile int *cell, int expected, int value) {
    return *cell == expected ? atomic_xchg(cell, value) : *cell;
}

using atomic_int = int;
using atomic_long = long;
enum { memory_order_relaxed, memory_order_acq_rel, memory_scope_device };
#define FETCH(name) \
    template <class T> T atomic_fetch_##name(volatile T *cell, T value) { return atomic_##name(cell, value); } \
    template <class T> T atomic_fetch_##name##_explicit(volatile T *cell, T value, ...) { \
        return atomic_##name(cell, value); \
    }
FETCH(add) FETCH(sub) FETCH(min) FETCH(max) FETCH(or) FETCH(xor)
inline int atomic_load(volatile int *cell) { return *cell; }
inline bool atomic_compare_exchange_weak(volatile int *cell, int *expected, int value) {
    int wanted = *expected;
    return (*expected = atomic_cmpxchg(cell, wanted, value)) == wanted;
}

// Matches `Launch` in reference.rs.
struct Launch {
    size_t offset[3], global_size[3], local_size[3];
    void **buffers;
    int n;
    // One for each work-item of a group, or null if the kernel has no barrier.
    char *stacks;
    size_t stack_bytes;
};

// With barriers each work-item is a coroutine, whose state lies at the bottom of its stack.
struct WorkItem {
    size_t local_id[3];
    bool has_ended;
    ucontext_t context;
};

static Launch launch;
static size_t group_id[3];
static WorkItem *current;
static ucontext_t scheduler;

inline size_t get_global_size(uint axis) { return launch.global_size[axis]; }
inline size_t get_local_size(uint axis) { return launch.local_size[axis]; }
inline size_t get_group_id(uint axis) { return group_id[axis]; }
inline size_t get_local_id(uint axis) { return current->local_id[axis]; }
inline size_t get_global_id(uint axis) {
    return launch.offset[axis] + group_id[axis] * launch.local_size[axis] + current->local_id[axis];
}
enum { CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE };
inline void barrier(int) { swapcontext(&current->context, &scheduler); }

// A run of the group's work-items, by their linear ids.
struct Members { size_t first, end; };

inline size_t own_id() {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}
inline Members work_group() { return {0, get_local_size(0) * get_local_size(1) * get_local_size(2)}; }
inline Members sub_group() { return {own_id() / 32 * 32, min(own_id() / 32 * 32 + 32, work_group().end)}; }
inline uint get_sub_group_size() { return sub_group().end - sub_group().first; }

// The whole group calls this together, each work-item for the values of `members`.
template <class T> T combined(T value, Members members, T result, T combine(T, T)) {
    static T values[1024];
    values[own_id()] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = members.first; i < members.end; i++) result = combine(result, values[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return result;
}
template <class T> T add(T a, T b) { return a + b; }

#define COLLECTIVE(name, members, operation, identity) \
    template <class T> T name##_##operation(T a) { return combined<T>(a, members, identity, operation<T>); }
#define COLLECTIVES(group, ...) \
    COLLECTIVE(group##_reduce, group(), __VA_ARGS__) \
    COLLECTIVE(group##_scan_inclusive, (Members{group().first, own_id() + 1}), __VA_ARGS__) \
    COLLECTIVE(group##_scan_exclusive, (Members{group().first, own_id()}), __VA_ARGS__)
#define GROUP(group) \
    COLLECTIVES(group, add, 0) COLLECTIVES(group, min, T(-1)) COLLECTIVES(group, max, 0) \
    inline int group##_any(bool holds) { return group##_reduce_max(uint(holds)); }
GROUP(work_group) GROUP(sub_group)
template <class T> T sub_group_shuffle(T a, uint from) {
    return combined<T>(a, {sub_group().first + from, sub_group().first + from + 1}, 0, add<T>);
}
template <class T> T sub_group_broadcast(T a, uint from) { return sub_group_shuffle(a, from); }
inline uint4 sub_group_ballot(bool holds) { return sub_group_reduce_add(uint(holds) << own_id() % 32); }

// reference.rs adds this behind the kernel.
static void call_kernel();

static void run_item() {
    call_kernel();
    current->has_ended = true;
}

#define FOR_EACH_ID(id, x_count, y_count, z_count) \
    for (id[2] = 0; id[2] < z_count; id[2]++) \
        for (id[1] = 0; id[1] < y_count; id[1]++) \
            for (id[0] = 0; id[0] < x_count; id[0]++)

static void run_group() {
    const size_t *size = launch.local_size;
    WorkItem item = {};
    char *end = launch.stacks;
    FOR_EACH_ID(item.local_id, size[0], size[1], size[2]) {
        if (!launch.stacks) {
            current = &item;
            call_kernel();
            continue;
        }
        *(current = (WorkItem *)end) = item;
        getcontext(&current->context);
        current->context.uc_stack = {current + 1, 0, launch.stack_bytes - sizeof item};
        current->context.uc_link = &scheduler;
        makecontext(&current->context, run_item, 0);
        end += launch.stack_bytes;
    }
    // All work-items of a portable kernel pass the same barriers, so they end in the same round.
    while (launch.stacks && !current->has_ended) {
        for (char *stack = launch.stacks; stack < end; stack += launch.stack_bytes) {
            current = (WorkItem *)stack;
            swapcontext(&scheduler, &current->context);
        }
    }
}

extern "C" __attribute__((visibility("default"))) void run(const Launch *given) {
    launch = *given;
    const size_t *all = launch.global_size, *size = launch.local_size;
    FOR_EACH_ID(group_id, all[0] / size[0], all[1] / size[1], all[2] / size[2]) run_group();
}

} // namespace opencl
