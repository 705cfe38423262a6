// A row's own copy of the image's objects that rows write to. objects.cuh includes this where the program has scratch;
// ScratchRegion.java describes the region, which starts at WF_SCRATCH.
//
// The copy is the first thing in the row's heap. For each word of the region it has a mask of the bytes that the row
// has written, and then their values.
#pragma once

enum : u32 { SCRATCH_OBJECTS = WF_SCRATCH + 8, MAY_CHANGE = 1, WRITE_FIRST = 2 };

WF_INLINE Ref wf_allocate(u64 bytes);

WF_INLINE u32 wf_scratch_bytes(Memory m) { return wf_load<u32>(m.image + WF_SCRATCH); }
WF_INLINE bool wf_is_overlaid(Memory m, Ref object) { return object - SCRATCH_OBJECTS < wf_scratch_bytes(m); }

// A word is given by its offset in the region. Plane 0 is the objects themselves, and the masks follow.
WF_INLINE u64 wf_scratch_word(Memory m, u32 plane, u32 word) {
  return wf_load<u64>(m.image + SCRATCH_OBJECTS + plane * wf_scratch_bytes(m) + word);
}

WF_INLINE u64& wf_written_bytes(Memory m, u32 word) { return *(u64*)wf_local_address(m, LOCAL, 2 * word); }
WF_INLINE u64& wf_written_values(Memory m, u32 word) { return *(u64*)wf_local_address(m, LOCAL, 2 * word + 8); }
WF_INLINE u64 wf_byte_mask(u32 address, u32 size) { return ~0ull >> (64 - size * 8) << address % 8 * 8; }

WF_INLINE i32 wf_open_scratch(Memory m) {
  u32 bytes = wf_scratch_bytes(m);
  if (wf_allocate(2ull * bytes) != LOCAL) wf_bail();
  for (u32 word = 0; word < bytes; word += 8) wf_written_bytes(m, word) = 0;
  return wf_load<i32>(m.image + WF_SCRATCH + 4);
}

WF_OUTLINE u64 wf_overlay_read(Memory m, u32 address, u32 size) {
  u32 word = (address & ~7u) - SCRATCH_OBJECTS;
  u64 written = wf_written_bytes(m, word);
  if (wf_byte_mask(address, size) & ~written & wf_scratch_word(m, WRITE_FIRST, word)) wf_bail();
  u64 mine = written == 0 ? 0 : wf_written_values(m, word) & written;
  return (mine | (wf_scratch_word(m, 0, word) & ~written)) >> address % 8 * 8;
}

WF_OUTLINE void wf_overlay_write(Memory m, u32 address, u32 size, u64 bits) {
  u32 word = (address & ~7u) - SCRATCH_OBJECTS;
  u64 mask = wf_byte_mask(address, size), written = wf_written_bytes(m, word);
  u64 others = written == 0 ? 0 : wf_written_values(m, word) & ~mask;
  wf_written_values(m, word) = others | (bits << address % 8 * 8 & mask);
  wf_written_bytes(m, word) = written | mask;
}

template <class T> WF_INLINE T wf_from_bits(u64 bits, T) { return (T)bits; }
WF_INLINE float wf_from_bits(u64 bits, float) { return wf_bits_float((i32)bits); }
WF_INLINE double wf_from_bits(u64 bits, double) { return wf_bits_double((i64)bits); }

template <class T> WF_INLINE u64 wf_to_bits(T value) { return (u64)value; }
WF_INLINE u64 wf_to_bits(float value) { return (u64)wf_float_bits(value); }
WF_INLINE u64 wf_to_bits(double value) { return (u64)wf_double_bits(value); }

template <class T> WF_INLINE T wf_overlay_get(Memory m, u32 address) {
  return wf_from_bits(wf_overlay_read(m, address, sizeof(T)), T());
}

template <class T> WF_INLINE void wf_overlay_put(Memory m, u32 address, T value) {
  wf_overlay_write(m, address, sizeof(T), wf_to_bits(value));
}

// Touches no byte outside the two ranges, since its neighbours may be an earlier row's.
WF_INLINE void wf_overlay_copy(Memory m, Ref source, u32 from, Ref target, u32 to, u32 bytes) {
  bool backward = source == target && to > from;
  wf_charge(bytes / 8);
  for (u32 i = 0; i < bytes; i++) {
    u32 at = backward ? bytes - 1 - i : i;
    u8 value = wf_is_overlaid(m, source) ? wf_overlay_get<u8>(m, source + from + at)
                                         : wf_load<u8>(wf_address(m, source, from + at));
    if (wf_is_local(target)) wf_store<u8>(wf_local_address(m, target, to + at), value);
    else wf_overlay_put<u8>(m, target + to + at, value);
  }
}

WF_OUTLINE i64 wf_settle_scratch(Memory m) {
  u64 hash = 0;
  for (u32 word = 0; word < wf_scratch_bytes(m); word += 8) {
    u64 written = wf_written_bytes(m, word), scratch = wf_scratch_word(m, MAY_CHANGE, word);
    if (written != 0 && ((wf_written_values(m, word) ^ wf_scratch_word(m, 0, word)) & written & ~scratch)) wf_bail();
    hash ^= written & scratch;
    for (int round = 0; round < 2; round++) hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15ull + 1;
  }
  return (i64)hash;
}
