// What a hand-written function may use. The names in wf are public: docs/user/cuda-udfs.md describes them.
#pragma once
#include "objects.cuh"

#if !defined(__CUDACC__) && !defined(__HIP__)

#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))

template <class A, class B> static auto min(A a, B b) { return a != a || b < a ? b : a; }
template <class A, class B> static auto max(A a, B b) { return a != a || b > a ? b : a; }
template <class T> static T abs(T a) { return a <= 0 ? 0 - a : a; }
static int __popc(u32 a) { return __builtin_popcount(a); }
static int __popcll(u64 a) { return __builtin_popcountll(a); }
static int __clz(i32 a) { return wf_leading_zeros32(a); }
static int __clzll(i64 a) { return wf_leading_zeros64(a); }

#endif

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#ifndef INFINITY
#define INFINITY wf_bits_float(0x7f800000)
#endif
#ifndef NAN
#define NAN wf_bits_float(0x7fc00000)
#endif

// The user's code goes here, where its names hide ours.
namespace wf_source {
typedef i8 int8_t;
typedef u8 uint8_t;
typedef i16 int16_t;
typedef u16 uint16_t;
typedef i32 int32_t;
typedef u32 uint32_t;
typedef i64 int64_t;
typedef u64 uint64_t;
}

WF_PER_THREAD(u8*, wf_heap);

namespace wf {

[[noreturn]] WF_INLINE void use_twin() { wf_bail(); }

enum class null_type { value };
constexpr null_type null = null_type::value;

template <class T> class nullable {
 public:
  WF_DEVICE nullable(null_type = null) : held(), present(false) {}
  WF_DEVICE nullable(const T& value) : held(value), present(true) {}
  WF_DEVICE nullable(T&& value) : held((T&&)value), present(true) {}
  template <int N> WF_DEVICE nullable(const char (&literal)[N]) : held(literal), present(true) {}

  WF_DEVICE bool is_null() const { return !present; }
  WF_DEVICE T value_or(T other) const { return present ? held : other; }

  WF_DEVICE const T& value() const {
    if (!present) use_twin();
    return held;
  }

 private:
  T held;
  bool present;
};

template <class T> class span {
 public:
  WF_DEVICE span() : first(nullptr), count(0) {}
  WF_DEVICE span(const T* first, int count) : first(first), count(count) {}

  WF_DEVICE span(const char* literal) : first((const u8*)literal), count(0) {
    while (literal[count] != 0) count++;
  }

  WF_DEVICE int size() const { return count; }
  WF_DEVICE const T* begin() const { return first; }
  WF_DEVICE const T* end() const { return first + count; }

  WF_DEVICE T operator[](int index) const {
    if ((u32)index >= (u32)count) use_twin();
    return first[index];
  }

  WF_DEVICE span slice(int from, int to) const {
    if (from < 0 || from > to || to > count) use_twin();
    return {first + from, to - from};
  }

  WF_DEVICE bool operator==(span other) const {
    if (count != other.count) return false;
    for (int i = 0; i < count; i++) {
      if (first[i] != other.first[i]) return false;
    }
    return true;
  }

  WF_DEVICE bool operator!=(span other) const { return !(*this == other); }

 private:
  const T* first;
  int count;
};

// Lives in the row's heap, whose words are not adjacent, so it has no pointer to give.
template <class T> class buffer {
  static_assert(sizeof(T) <= 8 && 8 % sizeof(T) == 0, "an element of a wf::buffer must have 1, 2, 4 or 8 bytes");

 public:
  WF_DEVICE buffer() : block(0), count(0), capacity(0) {}

  WF_DEVICE explicit buffer(int size) : buffer() {
    if (size < 0) use_twin();
    reserve(size);
    count = size;
  }

  WF_DEVICE buffer(buffer&& other) : buffer() { *this = (buffer&&)other; }

  WF_DEVICE buffer& operator=(buffer&& other) {
    swap(other);
    return *this;
  }

  WF_DEVICE void swap(buffer& other) {
    exchange(block, other.block);
    exchange(count, other.count);
    exchange(capacity, other.capacity);
  }

  WF_DEVICE int size() const { return (int)count; }
  WF_DEVICE T& operator[](int index) { return *locate(index); }
  WF_DEVICE T operator[](int index) const { return *locate(index); }

  WF_DEVICE void push(T element) {
    if (count == capacity) reserve(count < 16 ? 32 : count * 2);
    *locate(count++) = element;
  }

  WF_DEVICE void append(span<T> elements) {
    for (T element : elements) push(element);
  }

 private:
  Ref block;
  u32 count;
  u32 capacity;

  WF_DEVICE static Memory memory() { return {nullptr, WF_MINE(wf_heap)}; }

  WF_DEVICE static void exchange(u32& a, u32& b) {
    u32 saved = a;
    a = b;
    b = saved;
  }

  WF_DEVICE T* locate(int index) const {
    if ((u32)index >= count) use_twin();
    return (T*)wf_local_address(memory(), block, (u32)index * (u32)sizeof(T));
  }

  WF_DEVICE void reserve(u32 elements) {
    // A kernel that was thought to need no heap gets none, however often it asks.
    if (WF_STATE.heapEnd == 0) use_twin();
    u64 bytes = ((u64)elements * sizeof(T) + 7) & ~7ull;
    Ref larger = wf_allocate(bytes);
    for (u32 offset = 0; offset < (u32)bytes; offset += 8) {
      bool used = offset < count * sizeof(T);
      wf_put_word(memory(), larger, offset, used ? wf_load<u64>(wf_local_address(memory(), block, offset)) : 0);
    }
    block = larger;
    capacity = (u32)(bytes / sizeof(T));
  }
};

typedef span<u8> text;
typedef buffer<u8> text_buffer;

}
