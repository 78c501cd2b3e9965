// Macros that stand in for a built-in whose scalar arguments have mixed types, and convert them to a common one.
//
// Overloads can't do this: Clang declares a built-in only where it finds no function of that name. Each argument is
// spelled once, or nested calls would grow exponentially.

// How the common type is chosen, beyond C's own rules.
#define __joclrs_INTEGER 0  // No further.
#define __joclrs_ORDERED 1  // A negative int stays below every uint.
#define __joclrs_FLOATING 2 // Integers alone become double, as in C's <tgmath.h>.

#define __joclrs_is(type, x) _Generic(x, type: 1, default: 0)
#define __joclrs_is_real(x) (__joclrs_is(float, x) || __joclrs_is(double, x))
#define __joclrs_is_scalar(x) (__builtin_classify_type(x) <= 4 || __joclrs_is_real(x))
#define __joclrs_scalar(x) __builtin_choose_expr(__joclrs_is_scalar(x), x, 0)
// A constant such as 2.0 takes the precision of a float beside it.
#define __joclrs_needs_double(x) (__joclrs_is(double, x) && !__builtin_constant_p(x))
#define __joclrs_may_be_negative(x)                                                                                    \
  ((__joclrs_is(int, x) || __joclrs_is(short, x) || __joclrs_is(char, x)) &&                                           \
   !__builtin_constant_p(1 / (__joclrs_scalar(x) >= 0)))
#define __joclrs_any(test, a, b, c) (test(a) || test(b) || test(c))
#define __joclrs_is_float(x) __joclrs_is(float, x)
#define __joclrs_is_vector(x) !__joclrs_is_scalar(x)
#define __joclrs_differ(a, b) !__builtin_types_compatible_p(__typeof__(a), __typeof__(b))

#define __joclrs_choose_type(rule, a, b, c)                                                                            \
  const __auto_type __sum = __joclrs_scalar(a) + __joclrs_scalar(b) + __joclrs_scalar(c);                              \
  enum {                                                                                                               \
    __to_float = __joclrs_any(__joclrs_is_float, a, b, c) && !__joclrs_any(__joclrs_needs_double, a, b, c),            \
    __to_double = rule == __joclrs_FLOATING || __joclrs_is_real(__sum),                                                \
    __to_long = rule == __joclrs_ORDERED && __joclrs_is(unsigned, __sum) &&                                            \
                __joclrs_any(__joclrs_may_be_negative, a, b, c),                                                       \
    __converts = !__joclrs_any(__joclrs_is_vector, a, b, c) &&                                                         \
                 (__joclrs_differ(a, b) || __joclrs_differ(b, c) || __to_double)                                       \
  };                                                                                                                   \
  typedef __typeof__(__builtin_choose_expr(                                                                            \
      __to_float, 0.0f, __builtin_choose_expr(__to_double, (double)0, __builtin_choose_expr(__to_long, 0L, +__sum))))  \
      __common;
#define __joclrs_converted(x) __builtin_choose_expr(__converts, (__common)__joclrs_scalar(x), x)

#define __joclrs_mixed1(function, rule, a)                                                                             \
  ({                                                                                                                   \
    const __auto_type __a = (a);                                                                                       \
    __joclrs_choose_type(rule, __a, __a, __a) function(__joclrs_converted(__a));                                       \
  })
#define __joclrs_mixed2(function, rule, a, b)                                                                          \
  ({                                                                                                                   \
    const __auto_type __a = (a);                                                                                       \
    const __auto_type __b = (b);                                                                                       \
    __joclrs_choose_type(rule, __a, __b, __b) function(__joclrs_converted(__a), __joclrs_converted(__b));              \
  })
#define __joclrs_mixed3(function, rule, a, b, c)                                                                       \
  ({                                                                                                                   \
    const __auto_type __a = (a);                                                                                       \
    const __auto_type __b = (b);                                                                                       \
    const __auto_type __c = (c);                                                                                       \
    __joclrs_choose_type(rule, __a, __b, __c)                                                                          \
        function(__joclrs_converted(__a), __joclrs_converted(__b), __joclrs_converted(__c));                           \
  })

// The first argument sets the width, and the second is only a count.
#define __joclrs_counted(function, rule, a, b)                                                                         \
  ({                                                                                                                   \
    const __auto_type __a = (a);                                                                                       \
    function(__a, (__typeof__(__a))(b));                                                                               \
  })
