// Objects and arrays, in the image and in a row's heap. Layout.java describes them.
#pragma once
#include "state.cuh"

enum : u32 {
  LOCAL = 0x80000000u,
  ARRAY_LENGTH = 4,
  ARRAY_ELEMENTS = 8,
  CLASS_SIZE = 0,
  CLASS_SORT = 4,
  CLASS_MIRROR = 8,
  CLASS_ELEMENT_TEST = 12,
  CLASS_REFERENCES = 16,
  CLASS_TESTS = 20,
  PRIMITIVE_ARRAY = 1,
  REFERENCE_ARRAY = 2,
};

// What a reference is added to. A local one is already scaled by the interleaving, and heap makes up for its top bit.
struct Memory {
  const u8* image;
  u8* heap;
#ifdef WF_RECURSES
  u32 depth;  // of calls; each function has its own copy
#endif
#ifdef WF_JOURNAL
  u32 regionBytes;  // of the objects that rows write to
#endif
};

// Neither compiler assumes strict aliasing, as the build calls them.
template <class T> WF_INLINE T wf_load(const u8* address) { return *(const T*)address; }
template <class T> WF_INLINE void wf_store(u8* address, T value) { *(T*)address = value; }

#ifdef WF_RECURSES
WF_INLINE void wf_check_depth(Memory& m) {
  wf_bail_if(++m.depth > WF_RECURSES, TOO_DEEP);
  wf_charge(1);
}

// The depth is the same limit on every back end. The bytes keep a stack that is too small for it from overflowing.
WF_INLINE void wf_check_stack(Memory& m) {
  bool deep = ++m.depth > WF_RECURSES;
  wf_bail_if(deep | ((i32)(WF_STATE.stackFloor - wf_stack_pointer()) > 0), deep ? TOO_DEEP : OUT_OF_STACK);
  wf_charge(1);
}
#endif

WF_INLINE bool wf_is_local(Ref object) { return (i32)object < 0; }
WF_INLINE i32 wf_same(Ref a, Ref b) { return a == b; }

WF_INLINE u8* wf_local_address(Memory m, Ref object, u32 offset) {
  u8* address = m.heap + object + ((offset & ~7u) * WF_LANES + (offset & 7));
  WF_ASSUME_GLOBAL(address);
  return address;
}

// Where the objects of an access may be, as in Homes.java. It is right for any other too, or bails out.
enum : u32 { IN_HEAP = 1, IN_IMAGE = 2, IN_REGION = 4, ANYWHERE = 7 };

template <u32 HOMES> WF_INLINE bool wf_find_local(Ref object) {
  if (HOMES == IN_HEAP ? !wf_is_local(object) : !(HOMES & IN_HEAP) && wf_is_local(object)) wf_bail();
  return HOMES == IN_HEAP || ((HOMES & IN_HEAP) && wf_is_local(object));
}

template <u32 HOMES = ANYWHERE> WF_INLINE const u8* wf_address(Memory m, Ref object, u32 offset) {
  bool local = wf_find_local<HOMES>(object);
  if (HOMES == IN_HEAP) return wf_local_address(m, object, offset);
  // The start and the stride are the same for all of an object's fields, each of which then takes one multiply-add.
  u32 stride = HOMES & IN_HEAP ? wf_opaque(local ? 8 * WF_LANES : 8) : 8;
  const u8* address = (local ? m.heap : m.image) + object + (HOMES & IN_HEAP ? (u64)(offset / 8) * stride + offset % 8 : offset);
  WF_ASSUME_GLOBAL(address);
  return address;
}

#ifdef WF_JOURNAL
#include "locks.cuh"
#include "scratch.cuh"
#endif
#ifdef WF_BLANKS
#include "blanks.cuh"
#endif

template <class T> WF_INLINE T wf_get_static(Memory m, u32 offset) { return wf_load<T>(m.image + offset); }

template <class T, u32 HOMES = ANYWHERE> WF_INLINE T wf_get_field(Memory m, u32 offset, Ref object) {
  T value = wf_load<T>(wf_address<HOMES>(m, object, offset));
#ifdef WF_JOURNAL
  if (wf_find_overlaid<HOMES>(m, object)) value = wf_overlay_get<T>(m, object + offset);
#endif
  return value;
}

template <class T> WF_INLINE bool wf_same_bits(T a, T b) { return a == b; }
WF_INLINE bool wf_same_bits(float a, float b) { return wf_float_bits(a) == wf_float_bits(b); }
WF_INLINE bool wf_same_bits(double a, double b) { return wf_double_bits(a) == wf_double_bits(b); }

// Where rows give memory back, a store that lets an object outlive the region that it was made in must be known.
template <class T> WF_INLINE void wf_store_local(Memory m, Ref object, u32 offset, T value) {
  wf_store<T>(wf_local_address(m, object, offset), value);
}
#ifdef WF_REGIONS
WF_INLINE void wf_note_holder(Ref object) {
  if (object < WF_STATE.oldestHolder) WF_STATE.oldestHolder = object;
}
WF_INLINE void wf_store_local(Memory m, Ref object, u32 offset, Ref value) {
  wf_note_holder(value > object ? object : ~0u);
  wf_store<Ref>(wf_local_address(m, object, offset), value);
}
// Nor does the heap's size bound the time spent on filling it.
WF_INLINE void wf_charge_bytes(u64 bytes) { wf_charge((u32)bytes / 64); }
#else
WF_INLINE void wf_note_holder(Ref) {}
WF_INLINE void wf_charge_bytes(u64) {}
#endif

template <class T> WF_INLINE void wf_put_cache(Memory m, u32 offset, Ref object, T value) {
  if (wf_is_local(object)) wf_store_local(m, object, offset, value);
}

// Storing what a shared object already holds is no effect.
template <class T, u32 HOMES = ANYWHERE> WF_INLINE void wf_put_field(Memory m, u32 offset, Ref object, T value) {
  if (wf_find_local<HOMES>(object)) wf_store_local(m, object, offset, value);
#ifdef WF_JOURNAL
  else if (wf_find_overlaid<HOMES>(m, object)) wf_overlay_put<T>(m, object + offset, value);
#endif
  else if (!wf_same_bits(wf_get_static<T>(m, object + offset), value)) wf_bail();
}

WF_INLINE u32 wf_class_of(Memory m, Ref object) { return wf_load<u32>(wf_address(m, object, 0)); }
WF_INLINE u32 wf_class_word(Memory m, u32 type, u32 offset) { return wf_get_static<u32>(m, type + offset); }
WF_INLINE i32 wf_has_class(Memory m, u32 type, Ref object) { return wf_class_of(m, object) == type; }

// The image starts with a word of zeros, so null has class 0, which no object has.
WF_INLINE i32 wf_is_exactly(Memory m, u32 type, Ref object) { return wf_has_class(m, type, object); }

WF_INLINE i32 wf_instance_of(Memory m, u32 test, Ref object) {
  return (object != 0) & wf_get_static<u8>(m, wf_class_of(m, object) + CLASS_TESTS + test / 8) >> test % 8;
}

WF_INLINE Ref wf_get_class(Memory m, Ref object) {
  Ref mirror = wf_class_word(m, wf_class_of(m, object), CLASS_MIRROR);
  if (mirror == 0) wf_bail();
  return mirror;
}

WF_INLINE i32 wf_identity_hash(Memory m, Ref object) {
  if (wf_is_local(object)) wf_bail();
  return wf_get_static<i32>(m, object - 4);
}

#ifdef WF_LOCAL_HASHES
// Whether an object's place has been taken for its hash, so that nothing may move.
WF_PER_THREAD(i32, wf_is_pinned);

WF_INLINE i32 wf_has_local_hashes() { return WF_MINE(wf_is_pinned); }

WF_INLINE i32 wf_local_hash(Ref object) {
  WF_MINE(wf_is_pinned) = 1;
  return (i32)object;
}
#endif

template <u32 HOMES = ANYWHERE> WF_INLINE i32 wf_array_length(Memory m, Ref array) {
  return wf_load<i32>(wf_address<HOMES>(m, array, ARRAY_LENGTH));
}

template <class T, u32 HOMES = ANYWHERE> WF_INLINE T wf_array_load(Memory m, Ref array, i32 index) {
  return wf_get_field<T, HOMES>(m, ARRAY_ELEMENTS + (u32)index * (u32)sizeof(T), array);
}

template <class T, u32 HOMES = ANYWHERE> WF_INLINE void wf_array_store(Memory m, Ref array, i32 index, T value) {
  wf_put_field<T, HOMES>(m, ARRAY_ELEMENTS + (u32)index * (u32)sizeof(T), array, value);
}

#ifdef WF_BLANKS
// For the fields and elements that could be blank.
template <class T, u32 HOMES = ANYWHERE> WF_INLINE T wf_get_field_lazily(Memory m, u32 offset, Ref object) {
  T value = wf_get_field<T, HOMES>(m, offset, object);
  return wf_has_blanks(m, object) ? wf_from_bits(wf_read_lazily(m, object, offset, wf_to_bits(value)), T()) : value;
}

template <class T, u32 HOMES = ANYWHERE> WF_INLINE void wf_put_field_lazily(Memory m, u32 offset, Ref object, T value) {
  if (wf_has_blanks(m, object) && wf_is_blank(m, object, offset)) {
    wf_fill(m, object, offset, wf_to_bits(value), wf_store_flags(value));
  } else {
    wf_put_field<T, HOMES>(m, offset, object, value);
  }
}

template <class T, u32 HOMES = ANYWHERE> WF_INLINE T wf_array_load_lazily(Memory m, Ref array, i32 index) {
  return wf_get_field_lazily<T, HOMES>(m, ARRAY_ELEMENTS + (u32)index * (u32)sizeof(T), array);
}

template <class T, u32 HOMES = ANYWHERE> WF_INLINE void wf_array_store_lazily(Memory m, Ref array, i32 index, T value) {
  wf_put_field_lazily<T, HOMES>(m, ARRAY_ELEMENTS + (u32)index * (u32)sizeof(T), array, value);
}

// Copying takes no notes, and an atomic store cannot be replayed.
WF_INLINE void wf_require_no_blanks(Memory m, Ref object) {
  if (wf_has_blanks(m, object)) wf_bail();
}
#else
WF_INLINE void wf_require_no_blanks(Memory, Ref) {}
#endif

WF_INLINE void wf_require_storable(Memory m, Ref array, Ref element) {
  u32 test = wf_class_word(m, wf_class_of(m, array), CLASS_ELEMENT_TEST);
  if (element != 0 && !wf_instance_of(m, test, element)) wf_bail();
}

WF_INLINE u64 wf_word(Memory m, Ref object, u32 offset) { return wf_get_field<u64>(m, offset, object); }
WF_INLINE void wf_put_word(Memory m, Ref local, u32 offset, u64 word) { wf_store<u64>(wf_local_address(m, local, offset), word); }

// Takes whole words, and leaves them as they were.
WF_INLINE Ref wf_allocate(u64 bytes) {
  u32 top = WF_STATE.heapTop;
  wf_bail_if(bytes + WF_OBJECT_GAP > WF_STATE.heapEnd - top, OUT_OF_HEAP);
  WF_STATE.heapTop = top + (u32)bytes + WF_OBJECT_GAP;
  wf_watch_object(top, (u32)bytes);
  return top * WF_LANES | LOCAL;
}

WF_INLINE Ref wf_new(Memory m, u32 type, u32 bytes) {
  Ref object = wf_allocate(bytes);
  wf_put_word(m, object, 0, type);
  for (u32 offset = 8; offset < bytes; offset += 8) wf_put_word(m, object, offset, 0);
  return object;
}

WF_INLINE u64 wf_array_bytes(u32 elementBytes, i32 length) { return ARRAY_ELEMENTS + (((u64)length * elementBytes + 7) & ~7ull); }

WF_OUTLINE Ref wf_make_array(Memory m, u32 type, u32 elementBytes, i32 length) {
  u64 bytes = wf_array_bytes(elementBytes, length);
  Ref array = wf_allocate(bytes);
  wf_charge_bytes(bytes);
  wf_put_word(m, array, 0, type | (u64)length << 32);
  for (u32 offset = 8; offset < (u32)bytes; offset += 8) wf_put_word(m, array, offset, 0);
  return array;
}

// The bit is set already. Saying so spares each use of the array its test of where it is.
WF_INLINE Ref wf_new_array(Memory m, u32 type, u32 elementBytes, i32 length) {
  return wf_make_array(m, type, elementBytes, length) | LOCAL;
}

WF_INLINE Ref wf_new_array_like(Memory m, Ref array, i32 length) {
  u32 type = wf_class_of(m, array);
  return wf_new_array(m, type, wf_class_word(m, type, CLASS_SIZE), length);
}

WF_OUTLINE Ref wf_clone(Memory m, Ref original) {
  wf_require_no_blanks(m, original);
  u32 type = wf_class_of(m, original);
  u64 bytes = wf_class_word(m, type, CLASS_SIZE);
  if (wf_class_word(m, type, CLASS_SORT) != 0) bytes = wf_array_bytes((u32)bytes, wf_array_length(m, original));
  Ref copy = wf_allocate(bytes);
  wf_charge_bytes(bytes);
  for (u32 offset = 0; offset < (u32)bytes; offset += 8) wf_put_word(m, copy, offset, wf_word(m, original, offset));
  return copy;
}

// Copies a word of the target at a time, whatever the alignment, and from the end if the ranges overlap that way.
WF_INLINE void wf_copy_bytes(Memory m, Ref source, u32 from, Ref target, u32 to, u32 bytes) {
  u32 first = to / 8, words = (to + bytes - 1) / 8 - first + 1;
  bool backward = source == target && to > from;
  wf_charge(words);
  for (u32 i = 0; i < words; i++) {
    u32 word = (backward ? first + words - 1 - i : first + i) * 8;
    u32 start = word > to ? word : to, end = word + 8 < to + bytes ? word + 8 : to + bytes;
    u32 count = end - start, at = from + (start - to), skip = at % 8;
    u64 bits = wf_word(m, source, at - skip) >> skip * 8;
    if (skip + count > 8) bits |= wf_word(m, source, at - skip + 8) << (8 - skip) * 8;
    if (count < 8) {
      u64 mask = ((1ull << count * 8) - 1) << start % 8 * 8;
      bits = (bits << start % 8 * 8 & mask) | (wf_word(m, target, word) & ~mask);
    }
    wf_put_word(m, target, word, bits);
  }
}

WF_OUTLINE void wf_array_copy(Memory m, Ref source, i32 from, Ref target, i32 to, i32 length) {
  if (source == 0 || target == 0) wf_bail();
  // An array's class and length are one word, and so are a class's element size and sort.
  u64 sourceHeader = wf_word(m, source, 0), header = wf_word(m, target, 0);
  u32 sourceType = (u32)sourceHeader, type = (u32)header;
  u64 record = wf_get_static<u64>(m, type + CLASS_SIZE);
  u32 size = (u32)record, sort = (u32)(record >> 32);
  bool mixed = sourceType != type;
  if (sort == 0 || (mixed && (sort != REFERENCE_ARRAY || wf_class_word(m, sourceType, CLASS_SORT) != sort))) wf_bail();
  if ((from | to | length) < 0 || length > (i32)(sourceHeader >> 32) - from || length > (i32)(header >> 32) - to) {
    wf_bail();
  }
  if (length == 0) return;
  wf_require_no_blanks(m, source);
  for (i32 i = 0; mixed && i < length; i++) wf_require_storable(m, target, wf_array_load<Ref>(m, source, from + i));
  u32 start = ARRAY_ELEMENTS + from * size, place = ARRAY_ELEMENTS + to * size;
#ifdef WF_JOURNAL
  if (wf_is_overlaid(m, target) || (wf_is_overlaid(m, source) && wf_is_local(target))) {
    if (sort == REFERENCE_ARRAY && wf_is_local(target)) wf_note_holder(target);
    return wf_overlay_copy(m, source, start, target, place, length * size);
  }
#endif
  if (!wf_is_local(target)) wf_bail();
  if (sort == REFERENCE_ARRAY) wf_note_holder(target);
  wf_copy_bytes(m, source, start, target, place, length * size);
}
