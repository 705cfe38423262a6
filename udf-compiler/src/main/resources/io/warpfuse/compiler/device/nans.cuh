// The rules of Nans.java. They cost a test for each operation, so a program has them only once a row has shown a NaN,
// and then defines WF_NAN_BITS. In any other, a row that would show one bails out.
#pragma once
#include "platform.cuh"

#if defined(WF_NAN_BITS)

// A compiler that saw integer operations on a sign might use a GPU's own, which do not keep a NaN's bits.
#define wf_float_bits(x) wf_opaque(wf_float_bits(x))
#define wf_double_bits(x) wf_opaque(wf_double_bits(x))

#define WF_NAN_RULES(T, I, INFINITE, QUIET, MARK)                                                                  \
  WF_INLINE bool wf_is_nan(I bits) { return (bits & MARK) > INFINITE; }                                            \
  WF_OUTLINE I wf_nan_from(I a, I b) {                                                                             \
    if (!wf_is_nan(a) && !wf_is_nan(b)) return ~MARK | QUIET;                                                      \
    I bits = wf_is_nan(a) ? a : b;                                                                                 \
    return bits == (wf_is_nan(b) ? b : a) && (bits & QUIET) == QUIET ? bits : MARK;                                \
  }                                                                                                                \
  WF_INLINE T wf_result_of(T result, T a, T b) {                                                                   \
    return result == result ? result : wf_bits_##T(wf_nan_from(wf_##T##_bits(a), wf_##T##_bits(b)));               \
  }                                                                                                                \
  WF_INLINE T wf_signless(T a) { return a != a && wf_##T##_bits(a) < 0 ? wf_bits_##T(MARK) : a; }                  \
  WF_INLINE T wf_marked(T a) { return a == a ? a : wf_bits_##T(MARK); }                                            \
  WF_INLINE T wf_extreme(T result, T a, T b) {                                                                     \
    return wf_##T##_bits(wf_result_of(result, a, b)) == QUIET ? wf_bits_##T(QUIET) : wf_marked(result);            \
  }                                                                                                                \
  WF_INLINE T wf_negate(T a) { return wf_##T##_bits(a) == MARK ? a : wf_bits_##T(wf_##T##_bits(a) ^ ~MARK); }

WF_NAN_RULES(float, i32, 0x7f800000, 0x7fc00000, 0x7fffffff)
WF_NAN_RULES(double, i64, 0x7ff0000000000000ll, 0x7ff8000000000000ll, 0x7fffffffffffffffll)

WF_INLINE double wf_f2d(float a) {
  if (a == a) return a;
  i32 bits = wf_nan_from(wf_float_bits(a), 0);
  u64 sign = (u64)(bits < 0) << 63, payload = bits == 0x7fffffff ? ~0ull >> 1 : (u64)(bits & 0x7fffffff) << 29;
  return wf_bits_double((i64)(sign | 0x7ff8ull << 48 | payload));
}

WF_INLINE float wf_d2f(double a) {
  if (a == a) return (float)a;
  i64 bits = wf_nan_from(wf_double_bits(a), 0ll);
  return wf_bits_float((i32)((u32)(bits < 0) << 31 | ((u32)(bits >> 29) & 0x7fffffff)));
}

#else

#define wf_result_of(result, a, b) (result)
#define wf_signless(a) (a)
#define wf_marked(a) (a)
#define wf_extreme(result, a, b) (result)
#define wf_negate(a) (-(a))

WF_INLINE double wf_f2d(float a) { return a; }
WF_INLINE float wf_d2f(double a) { return (float)a; }

#endif

WF_INLINE void wf_show_nan() {}
