// What translated machine code is written in: the operations of math/Operator.java that C++ has no sign for. Every
// value is 64 bits, and a floating-point number goes by its own.
#pragma once
#include "nans.cuh"
#include "state.cuh"

#define WF_TABLE static WF_DEVICE const

#define wf_x86_bits(number) (u64)wf_double_bits(number)
#define wf_x86_double(bits) wf_bits_double((i64)(bits))

#if defined(WF_NAN_BITS)

// A NaN is the first operand that is one, quieted, or else the processor's default. Each operation is a call, which
// links in half the time of a branch after each.
#define WF_X86_OPERATION(name, sign) \
  WF_OUTLINE u64 wf_x86_##name(u64 a, u64 b) { return wf_x86_result_of(wf_x86_double(a) sign wf_x86_double(b), a, b); }

WF_INLINE u64 wf_x86_result_of(double result, u64 a, u64 b) {
  u64 nan = (wf_is_nan((i64)a) ? a : wf_is_nan((i64)b) ? b : 1ull << 63) | 0x7ff8ull << 48;
  return result == result ? wf_x86_bits(result) : nan;
}

// What a function makes of a marked NaN is no better known.
WF_INLINE double wf_x86_return(u64 result, double a, double b = 0) {
  bool givenMark = wf_x86_bits(a) == ~0ull >> 1 || wf_x86_bits(b) == ~0ull >> 1;
  return givenMark ? wf_marked(wf_x86_double(result)) : wf_x86_double(result);
}

#else

#define WF_X86_OPERATION(name, sign) \
  WF_INLINE u64 wf_x86_##name(u64 a, u64 b) { return wf_x86_bits(wf_x86_double(a) sign wf_x86_double(b)); }

#define wf_x86_result_of(result, a, b) wf_x86_bits(result)
#define wf_x86_return(result, ...) wf_x86_double(result)

#endif

WF_X86_OPERATION(add, +)
WF_X86_OPERATION(subtract, -)
WF_X86_OPERATION(multiply, *)
WF_X86_OPERATION(divide, /)

WF_INLINE u64 wf_x86_square_root(u64 a) { return wf_x86_result_of(sqrt(wf_x86_double(a)), a, a); }
WF_INLINE u64 wf_x86_round(u64 a) { return wf_x86_bits(rint(wf_x86_double(a))); }
WF_INLINE u64 wf_x86_to_double(u64 a) { return wf_x86_bits((double)(i64)a); }

// What does not fit gives the least integer.
WF_INLINE u64 wf_x86_to_int(u64 a) { return fabs(wf_x86_double(a)) < 0x1p31 ? (u32)(i32)wf_x86_double(a) : 1u << 31; }
WF_INLINE u64 wf_x86_to_long(u64 a) { return fabs(wf_x86_double(a)) < 0x1p63 ? (u64)(i64)wf_x86_double(a) : 1ull << 63; }

WF_INLINE u64 wf_x86_unordered_or_less(u64 a, u64 b) { return !(wf_x86_double(a) >= wf_x86_double(b)); }
WF_INLINE u64 wf_x86_unordered_or_equal(u64 a, u64 b) { return wf_x86_unordered_or_less(a, b) == wf_x86_unordered_or_less(b, a); }
WF_INLINE u64 wf_x86_unordered(u64 a, u64 b) { return wf_x86_unordered_or_less(a, b) & wf_x86_unordered_or_less(b, a); }

WF_INLINE u64 wf_x86_multiply_floats(u64 a, u64 b) { return (u32)wf_float_bits(wf_bits_float((i32)a) * wf_bits_float((i32)b)); }

// The instruction does not define it for 0.
WF_INLINE u64 wf_x86_highest_bit(u64 a) {
  if (a == 0) wf_bail();
  return 63 - wf_leading_zeros64((i64)a);
}

// The table has the estimates from 1 to 2. A subnormal counts as 0.
WF_INLINE u64 wf_x86_reciprocal(const u32 (&table)[4096], u64 a) {
  u32 sign = (u32)a & 1u << 31, exponent = (u32)a >> 23 & 255;
  if (exponent > 252) wf_bail();
  return sign | (exponent == 0 ? 0x7f800000 : table[(u32)a >> 11 & 4095] + ((127 - exponent) << 23));
}

template <class T, u64 WORDS> WF_INLINE u64 wf_x86_look_up(const u64 (&table)[WORDS], u64 offset) {
  if (offset >= WORDS * 8 || offset % sizeof(T) != 0) wf_bail();
  return (T)(table[offset / 8] >> offset % 8 * 8);
}
