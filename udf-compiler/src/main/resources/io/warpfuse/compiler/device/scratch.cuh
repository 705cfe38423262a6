// A row's own copy of the image's objects that rows write to. objects.cuh includes this where the program keeps a journal;
// WrittenRegion.java describes their region, which starts at WF_JOURNAL.
//
// The region is copied a page at a time, as the row writes to it, so a row pays for what it writes and not for the region's
// size. A link is a page's number over its copy. A table, made at the first write, has the newest link of each bucket and
// of all. A copy is the page's bytes, a bit for each that the row has written, and the link before it in both lists.
#pragma once

enum : u32 { WRITTEN_OBJECTS = WF_JOURNAL + 8, PAGE_BYTES = 64, MAY_CHANGE = 0, WRITE_FIRST = 8, DROPPED = 16 };
enum : u32 { WRITTEN = PAGE_BYTES, EARLIER_IN_BUCKET = WRITTEN + 8, EARLIER = WRITTEN + 16, COPY_BYTES = WRITTEN + 24 };
enum : u32 { NEWEST = 0, FIRST_BUCKET = 8, BUCKETS = 128 };

WF_INLINE Ref wf_allocate(u64 bytes);
WF_INLINE void wf_note_holder(Ref object);

WF_INLINE bool wf_is_overlaid(Memory m, Ref object) { return object - WRITTEN_OBJECTS < m.regionBytes; }

template <u32 HOMES> WF_INLINE bool wf_find_overlaid(Memory m, Ref object) {
  if (HOMES == IN_HEAP) return false;
  if (!(HOMES & IN_REGION) && wf_is_overlaid(m, object)) wf_bail();
  return (HOMES & IN_REGION) && wf_is_overlaid(m, object);
}

WF_INLINE u64 wf_page_mask(Memory m, u32 page, u32 which) {
  return wf_load<u64>(m.image + WRITTEN_OBJECTS + m.regionBytes + page * 24 + which);
}

WF_INLINE const u8* wf_page_in_image(Memory m, u32 page) { return m.image + WRITTEN_OBJECTS + page * PAGE_BYTES; }
WF_INLINE u64& wf_copy_word(Memory m, Ref copy, u32 offset) { return *(u64*)wf_local_address(m, copy, offset & ~7u); }
WF_INLINE u64& wf_bucket(Memory m, u32 page) { return wf_copy_word(m, WF_STATE.pages, FIRST_BUCKET + page % BUCKETS * 8); }
WF_INLINE u64 wf_newest_link(Memory m) { return WF_STATE.pages == 0 ? 0 : wf_copy_word(m, WF_STATE.pages, NEWEST); }

// Or 0.
WF_INLINE Ref wf_page_copy(Memory m, u32 page) {
  u64 link = WF_STATE.pages == 0 ? 0 : wf_bucket(m, page);
  while (link != 0 && link >> 32 != page) link = wf_copy_word(m, (Ref)link, EARLIER_IN_BUCKET);
  return (Ref)link;
}

// A value is aligned, so it lies within a word.
WF_OUTLINE u64 wf_overlay_read(Memory m, u32 address, u32 size) {
  u32 page = (address - WRITTEN_OBJECTS) / PAGE_BYTES, at = (address - WRITTEN_OBJECTS) % PAGE_BYTES;
  u64 unknown = ((1ull << size) - 1) << at & wf_page_mask(m, page, WRITE_FIRST);
  Ref copy = wf_page_copy(m, page);
  u64 word = copy == 0 ? wf_load<u64>(wf_page_in_image(m, page) + (at & ~7u)) : wf_copy_word(m, copy, at);
  if (unknown != 0 && (copy == 0 || (unknown & ~wf_copy_word(m, copy, WRITTEN)))) wf_bail();
  return word >> at % 8 * 8;
}

WF_OUTLINE Ref wf_copy_page(Memory m, u32 page) {
  if (WF_STATE.pages == 0) {
    u32 pages = m.regionBytes / PAGE_BYTES, bytes = FIRST_BUCKET + (pages < BUCKETS ? pages : BUCKETS) * 8;
    Ref table = wf_allocate(bytes);
    for (u32 offset = 0; offset < bytes; offset += 8) wf_copy_word(m, table, offset) = 0;
    WF_STATE.pages = table;
  }
  Ref copy = wf_allocate(COPY_BYTES);
  for (u32 offset = 0; offset < PAGE_BYTES; offset += 8) {
    wf_copy_word(m, copy, offset) = wf_load<u64>(wf_page_in_image(m, page) + offset);
  }
  wf_copy_word(m, copy, WRITTEN) = 0;
  wf_copy_word(m, copy, EARLIER_IN_BUCKET) = wf_bucket(m, page);
  wf_copy_word(m, copy, EARLIER) = wf_newest_link(m);
  wf_bucket(m, page) = wf_copy_word(m, WF_STATE.pages, NEWEST) = (u64)page << 32 | copy;
  return copy;
}

WF_INLINE void wf_put_bytes(u64& word, u32 at, u32 size, u64 bits) {
  u64 mask = ~0ull >> (64 - size * 8) << at % 8 * 8;
  word = (word & ~mask) | (bits << at % 8 * 8 & mask);
}

WF_OUTLINE void wf_overlay_write(Memory m, u32 address, u32 size, u64 bits) {
  u32 page = (address - WRITTEN_OBJECTS) / PAGE_BYTES, at = (address - WRITTEN_OBJECTS) % PAGE_BYTES;
  Ref copy = wf_page_copy(m, page);
  if (copy == 0) copy = wf_copy_page(m, page);
  wf_put_bytes(wf_copy_word(m, copy, at), at, size, bits);
  wf_copy_word(m, copy, WRITTEN) |= ((1ull << size) - 1) << at;
  // No region that is open may be freed: the copy may be in it, or what the copy now refers to.
  wf_note_holder(LOCAL);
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
  for (u32 done = 0, size; done < bytes; done += size) {
    u32 at = backward ? bytes - 1 - done : done, read = from + at, written = to + at;
    u32 inWord = 8 - (read % 8 > written % 8 ? read % 8 : written % 8);
    size = backward ? 1 : inWord < bytes - done ? inWord : bytes - done;
    u64 bits = wf_is_overlaid(m, source) ? wf_overlay_read(m, source + read, size)
                                         : wf_load<u64>(wf_address(m, source, read & ~7u)) >> read % 8 * 8;
    if (wf_is_local(target)) wf_put_bytes(wf_copy_word(m, target, written), written, size, bits);
    else wf_overlay_write(m, target + written, size, bits);
  }
}
