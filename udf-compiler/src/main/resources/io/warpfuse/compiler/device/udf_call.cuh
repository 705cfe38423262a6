// Checks a hand-written function's signature, and calls it on a row's arguments.
#pragma once
#include "row.cuh"
#include "udf.cuh"

template <class A, class B> struct wf_alike { static constexpr bool value = false; };
template <class A> struct wf_alike<A, A> { static constexpr bool value = true; };

// One spelling for all the C types that can stand for a column.
template <class T> struct wf_plain { typedef T type; };
template <> struct wf_plain<long> { typedef i64 type; };
template <class T> struct wf_plain<const T> : wf_plain<T> {};
template <class T> struct wf_plain<const T&> : wf_plain<T> {};
template <class T> struct wf_plain<wf::nullable<T>> : wf_plain<T> {};
template <class T> struct wf_plain<wf::span<T>> { typedef wf::span<typename wf_plain<T>::type> type; };

template <class T> struct wf_plain_result : wf_plain<T> {};
template <class T> struct wf_plain_result<wf::nullable<T>> : wf_plain_result<T> {};
template <class T> struct wf_plain_result<wf::buffer<T>> : wf_plain<wf::span<T>> {};

// Before the elements of an array in Spark's unsafe format: their count, and their null bits.
WF_INLINE u32 wf_array_header(u32 count) { return 8 + (count + 63) / 64 * 8; }

// The twin would see U+FFFD in place of anything else.
WF_INLINE bool wf_is_utf8(const u8* bytes, i32 length) {
  for (i32 i = 0; i < length;) {
    u32 lead = bytes[i++];
    if (lead < 0x80) continue;
    i32 more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc2 || lead > 0xf4 || more > length - i) return false;
    u32 point = lead & (0x3f >> more), least = more == 3 ? 0x10000 : more == 2 ? 0x800 : 0x80;
    for (; more > 0; more--) {
      if ((bytes[i] & 0xc0) != 0x80) return false;
      point = point << 6 | (bytes[i++] & 0x3f);
    }
    if (point < least || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)) return false;
  }
  return true;
}

// Reads a value that is not null.
template <class T> struct wf_value {
  WF_INLINE T read(i32 column, bool) { return wf_column_value<T>(column); }
};

template <> struct wf_value<bool> {
  WF_INLINE bool read(i32 column, bool) { return wf_column_value<u8>(column) != 0; }
};

template <> struct wf_value<wf::text> {
  WF_INLINE wf::text read(i32 column, bool isString) {
    i32 length = wf_column_length(column);
    const u8* bytes = WF_MINE(wf_arguments) + wf_locate(column, 0, length);
    if (isString && !wf_is_utf8(bytes, length)) wf_bail();
    return {bytes, length};
  }
};

template <class T> struct wf_value<wf::span<T>> {
  WF_INLINE wf::span<T> read(i32 column, bool) {
    i32 count = wf_column_read<i32>(column, 0), header = wf_array_header(count);
    for (i32 nullBits = 8; nullBits < header; nullBits += 8) {
      if (wf_column_read<u64>(column, nullBits) != 0) wf_bail();
    }
    return {(const T*)(WF_MINE(wf_arguments) + wf_locate(column, header, count * sizeof(T))), count};
  }
};

template <class T> struct wf_parameter {
  WF_INLINE T read(i32 column, bool isString) {
    if (wf_column_is_null(column)) wf_bail();
    return wf_value<T>::read(column, isString);
  }
};

template <class T> struct wf_parameter<const T&> : wf_parameter<T> {};

template <class T> struct wf_parameter<wf::nullable<T>> {
  WF_INLINE wf::nullable<T> read(i32 column, bool isString) {
    if (wf_column_is_null(column)) return wf::null;
    return wf_value<T>::read(column, isString);
  }
};

// The twin's NaN may have another sign or payload.
template <class T> WF_INLINE T wf_unless_nan(T value) {
  if (value != value) wf_bail();
  return value;
}

// The operator reads whole aligned words, and Spark compares an array's padding too.
template <class T, class Elements> WF_INLINE void wf_return_all(Memory m, const Elements& elements) {
  u32 count = elements.size(), header = wf_alike<T, u8>::value ? 0 : wf_array_header(count);
  u64 bytes = header + (u64)count * sizeof(T), padded = (bytes + 7) & ~7ull;
  Ref block = wf_allocate(padded);
  for (u32 offset = 0; offset < header; offset += 8) wf_put_word(m, block, offset, offset == 0 ? count : 0);
  if (count > 0) wf_put_word(m, block, (u32)padded - 8, 0);
  for (u32 i = 0; i < count; i++) wf_store<T>(wf_local_address(m, block, header + i * (u32)sizeof(T)), wf_unless_nan<T>(elements[i]));
  WF_MINE(wf_result) = {(u64)wf_local_address(m, block, 0), (u32)(header == 0 ? bytes : padded), WF_LANES, VALUE};
}

template <class T> WF_INLINE void wf_return(Memory, T value) { wf_set_bits((i64)value); }
WF_INLINE void wf_return(Memory, float value) { wf_set_bits(wf_float_bits(wf_unless_nan(value))); }
WF_INLINE void wf_return(Memory, double value) { wf_set_bits(wf_double_bits(wf_unless_nan(value))); }
template <class T> WF_INLINE void wf_return(Memory m, const wf::span<T>& value) { wf_return_all<T>(m, value); }
template <class T> WF_INLINE void wf_return(Memory m, const wf::buffer<T>& value) { wf_return_all<T>(m, value); }

template <class T> WF_INLINE void wf_return(Memory m, const wf::nullable<T>& result) {
  if (result.is_null()) wf_set_null();
  else wf_return(m, result.value());
}

// A parameter that is not there passes, since the count of them is checked on its own.
template <int Index, class Column, class... Parameters> struct wf_fits { static constexpr bool value = true; };

template <int Index, class Column, class First, class... Rest> struct wf_fits<Index, Column, First, Rest...> {
  static constexpr bool value =
      Index == 0 ? wf_alike<typename wf_plain<First>::type, Column>::value : wf_fits<Index - 1, Column, Rest...>::value;
};

template <class Result, class... Parameters> struct wf_function {
  static constexpr int wf_arity = sizeof...(Parameters);
  template <int Index, class Column> static constexpr bool wf_takes = wf_fits<Index, Column, Parameters...>::value;
  template <class Column> static constexpr bool wf_returns = wf_alike<typename wf_plain_result<Result>::type, Column>::value;

  // Strings has a bit for each column that holds them.
  template <auto Function, u32 Strings, int... Columns> WF_INLINE void wf_call(Memory m, bool nullable) {
    WF_MINE(wf_heap) = m.heap;
    wf_return(m, Function(wf_parameter<Parameters>::read(Columns, Strings >> Columns & 1)...));
    if (!nullable && WF_MINE(wf_result).status == NULL_VALUE) wf_bail();
  }
};

template <class Result, class... Parameters>
WF_DEVICE wf_function<Result, Parameters...> wf_function_of(Result (&function)(Parameters...));
