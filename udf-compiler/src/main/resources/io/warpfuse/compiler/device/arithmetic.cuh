// The JVM's arithmetic, one function for each of Arithmetic.java's. Integers are computed unsigned, because signed
// overflow is undefined in C++. The build fuses no multiply with an add.
#pragma once
#include "nans.cuh"

#define WF_INTEGER(p, T, U, BITS)                                                \
  WF_INLINE T wf_##p##add(T a, T b) { return (T)((U)a + (U)b); }                 \
  WF_INLINE T wf_##p##sub(T a, T b) { return (T)((U)a - (U)b); }                 \
  WF_INLINE T wf_##p##mul(T a, T b) { return (T)((U)a * (U)b); }                 \
  WF_INLINE T wf_##p##neg(T a) { return (T)(0 - (U)a); }                         \
  WF_INLINE T wf_##p##div(T a, T b) { return b == -1 ? wf_##p##neg(a) : a / b; } \
  WF_INLINE T wf_##p##rem(T a, T b) { return b == -1 ? 0 : a % b; }              \
  WF_INLINE T wf_##p##shl(T a, i32 b) { return (T)((U)a << (b & (BITS - 1))); }  \
  WF_INLINE T wf_##p##shr(T a, i32 b) { return a >> (b & (BITS - 1)); }          \
  WF_INLINE T wf_##p##ushr(T a, i32 b) { return (T)((U)a >> (b & (BITS - 1))); } \
  WF_INLINE T wf_##p##and(T a, T b) { return a & b; }                            \
  WF_INLINE T wf_##p##or(T a, T b) { return a | b; }                             \
  WF_INLINE T wf_##p##xor(T a, T b) { return a ^ b; }                            \
  WF_INLINE T wf_##p##opaque(T a) { return wf_opaque(a); }                       \
  WF_INLINE float wf_##p##2f(T a) { return (float)a; }                           \
  WF_INLINE double wf_##p##2d(T a) { return (double)a; }                         \
  WF_INLINE i32 wf_equal(T a, T b) { return a == b; }                            \
  WF_INLINE i32 wf_less(T a, T b) { return a < b; }                              \
  WF_INLINE i32 wf_below(T a, T b) { return (U)a < (U)b; }

// Conversions to integers saturate, and take NaN to zero. Equal numbers differ only in the signs of zeros.
#define WF_FLOATING(p, T, REMAINDER, MAGNITUDE)                                                            \
  WF_INLINE T wf_##p##add(T a, T b) { return wf_result_of(a + b, a, b); }                                  \
  WF_INLINE T wf_##p##sub(T a, T b) { return wf_result_of(a - b, a, b); }                                  \
  WF_INLINE T wf_##p##mul(T a, T b) { return wf_result_of(a * b, a, b); }                                  \
  WF_INLINE T wf_##p##div(T a, T b) { return wf_result_of(a / b, a, b); }                                  \
  WF_INLINE T wf_##p##rem(T a, T b) { return wf_result_of(REMAINDER(a, b), wf_signless(a), wf_signless(b)); } \
  WF_INLINE T wf_##p##neg(T a) { return wf_negate(a); }                                                    \
  WF_INLINE T wf_##p##abs(T a) { return wf_result_of(MAGNITUDE(a), wf_signless(a), 0); }                   \
  WF_INLINE T wf_##p##min(T a, T b) {                                                                      \
    T equal = wf_bits_##T(wf_##T##_bits(a) | wf_##T##_bits(b)), other = (a < b) | (a != a) ? a : b;        \
    return wf_extreme(a == b ? equal : other, a, b);                                                       \
  }                                                                                                        \
  WF_INLINE T wf_##p##max(T a, T b) {                                                                      \
    T equal = wf_bits_##T(wf_##T##_bits(a) & wf_##T##_bits(b)), other = (a > b) | (a != a) ? a : b;        \
    return wf_extreme(a == b ? equal : other, a, b);                                                       \
  }                                                                                                        \
  WF_INLINE i32 wf_##p##cmpl(T a, T b) { return (a > b) - !(a >= b); }                                     \
  WF_INLINE i32 wf_##p##cmpg(T a, T b) { return !(a <= b) - (a < b); }                                     \
  WF_INLINE i32 wf_##p##2i(T a) {                                                                          \
    return a != a ? 0 : a >= (T)0x1p31 ? 0x7fffffff : a <= (T)-0x1p31 ? (i32)0x80000000u : (i32)a;         \
  }                                                                                                        \
  WF_INLINE i64 wf_##p##2l(T a) {                                                                          \
    return a != a ? 0 : a >= (T)0x1p63 ? (i64)(~0ull >> 1) : a <= (T)-0x1p63 ? (i64)(1ull << 63) : (i64)a; \
  }

WF_INTEGER(i, i32, u32, 32)
WF_INTEGER(l, i64, u64, 64)
WF_FLOATING(f, float, fmodf, fabsf)
WF_FLOATING(d, double, fmod, fabs)

WF_INLINE i64 wf_i2l(i32 a) { return a; }
WF_INLINE i32 wf_i2b(i32 a) { return (i8)a; }
WF_INLINE i32 wf_i2c(i32 a) { return (u16)a; }
WF_INLINE i32 wf_i2s(i32 a) { return (i16)a; }
WF_INLINE i32 wf_l2i(i64 a) { return (i32)a; }
WF_INLINE i32 wf_lcmp(i64 a, i64 b) { return (a > b) - (a < b); }
WF_INLINE i32 wf_count_bits32(i32 a) { return wf_count_bits64((u32)a); }

WF_INLINE float wf_ffma(float a, float b, float c) { return wf_marked(fmaf(a, b, c)); }
WF_INLINE double wf_dfma(double a, double b, double c) { return wf_marked(fma(a, b, c)); }
WF_INLINE double wf_sqrt(double a) { return wf_result_of(sqrt(a), a, 0); }
WF_INLINE double wf_floor(double a) { return wf_result_of(floor(a), a, 0); }
WF_INLINE double wf_ceil(double a) { return wf_result_of(ceil(a), a, 0); }
WF_INLINE double wf_rint(double a) { return wf_result_of(rint(a), wf_signless(a), 0); }

// The rest stand for Math's transcendental functions under spark.warpfuse.math=fast.
#define WF_LIBRARY(name) \
  WF_INLINE double wf_##name(double a) { return name(a); }

WF_LIBRARY(sin)
WF_LIBRARY(cos)
WF_LIBRARY(tan)
WF_LIBRARY(asin)
WF_LIBRARY(acos)
WF_LIBRARY(atan)
WF_LIBRARY(sinh)
WF_LIBRARY(cosh)
WF_LIBRARY(tanh)
WF_LIBRARY(exp)
WF_LIBRARY(expm1)
WF_LIBRARY(log)
WF_LIBRARY(log1p)

// glibc's may be 4 ulp off, which one step of Newton's method mends.
WF_INLINE double wf_cbrt(double a) {
  double root = cbrt(a), step = (a / (root * root) - root) / 3;
  return step == step ? root + step : root;
}

WF_INLINE double wf_atan2(double a, double b) { return atan2(a, b); }

// base to the power of a whole exponent, or NaN unless every product on the way is exact.
WF_INLINE double wf_exact_power(double base, u32 exponent) {
  double result = 1, error = 0;
  while (true) {
    if (exponent & 1) {
      error += fabs(fma(result, base, -(result * base)));
      result *= base;
    }
    if ((exponent >>= 1) == 0) return error == 0 ? result : wf_bits_double(0x7ff8ll << 48);
    error += fabs(fma(base, base, -(base * base)));
    base *= base;
  }
}

// Java promises that a whole power of a whole number is exact where it can be: (long) pow(10, n) relies on it.
// It also differs from C for a base of 1 or -1.
WF_INLINE double wf_pow(double a, double b) {
  if (b == 2) return a * a;
  if (b == 0) return 1;
  if (b != b || (fabs(a) == 1 && b - b != 0)) return b - b;
  if (a == rint(a) && b == rint(b) && fabs(b) < 1024) {
    double power = wf_exact_power(a, (u32)fabs(b));
    if (power == power) return b < 0 ? 1 / power : power;
  }
  return pow(a, b);
}

// Java promises n for 10 to the power of n.
WF_INLINE double wf_log10(double a) {
  double result = log10(a), whole = rint(result);
  return whole >= 0 && whole <= 22 && fabs(result - whole) < 1e-9 && wf_exact_power(10, (u32)whole) == a ? whole : result;
}
