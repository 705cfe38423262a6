// Gives a row's memory back. row.cuh includes this where the program has regions; InsertRegions.java places them.
//
// A region is all that the row has allocated since some point: a call's start, or that of a loop or one of its turns.
// Where it ends, the frames above cannot know its objects, so no stack is ever scanned. Only the values that the call
// returns or the loop carries can reach them, and older objects that have been stored into.
#pragma once
#include "objects.cuh"

// Places in the heap are the references that objects there would have, so that the newer is the greater.
WF_INLINE Ref wf_top() { return WF_STATE.heapTop * WF_LANES | LOCAL; }
WF_INLINE u32 wf_bytes_between(Ref from, Ref to) { return (to - from) / WF_LANES; }

WF_INLINE void wf_cut_heap(Ref top) {
  wf_watch_heap_cut(wf_bytes_between(LOCAL, top), WF_STATE.heapTop);
  WF_STATE.heapTop = wf_bytes_between(LOCAL, top);
}

// A region's start, and in the high half the enclosing one's oldestHolder.
WF_INLINE i64 wf_open_region() {
  u64 outer = WF_STATE.oldestHolder;
  WF_STATE.oldestHolder = ~0u;
  return (i64)(outer << 32 | wf_top());
}

WF_INLINE void wf_leave_region(i64 region) { wf_note_holder((Ref)((u64)region >> 32)); }

// Frees all of the region or none of it.
template <class... Roots> WF_INLINE void wf_close_region(i64 region, Roots... roots) {
  Ref start = (Ref)region;
  if (((WF_STATE.oldestHolder >= start) & ... & (roots < start)) & (WF_STATE.exception < start)) {
    wf_cut_heap(start);
    WF_STATE.oldestHolder = ~0u;
  }
  wf_leave_region(region);
}

WF_INLINE bool wf_may_move() {
#ifdef WF_JOURNAL
  if (WF_STATE.pages != 0) return false;
#endif
#ifdef WF_BLANKS
  if (WF_MINE(wf_notes) != 0) return false;
#endif
#ifdef WF_LOCAL_HASHES
  if (wf_has_local_hashes()) return false;
#endif
  return true;
}

// The heap's top if what lies from start on should be collected, or else 0. Rows of a warp do it together, since one
// that collects alone holds up the others for as long.
WF_INLINE i32 wf_crowded_top(i32 start) {
  u32 bytes = wf_bytes_between(start, wf_top()), free = WF_STATE.heapEnd - WF_STATE.heapTop;
  if (!wf_may_move()) bytes = 0;
  return wf_any_lane(2 * bytes > free) & (8 * bytes > free) ? wf_top() : 0;
}

WF_INLINE u32 wf_object_bytes(Memory m, u32 type, Ref object) {
  u32 bytes = wf_class_word(m, type, CLASS_SIZE);
  return wf_class_word(m, type, CLASS_SORT) == 0 ? bytes : (u32)wf_array_bytes(bytes, wf_array_length(m, object));
}

// Copies an object of the region above its top, once. Returns where it will be when the copies have moved down.
WF_OUTLINE Ref wf_keep(Memory m, i32 start, i32 top, Ref object) {
  if (object < (Ref)start) return object;
  u32 type = wf_class_of(m, object);
  if (wf_is_local(type)) return type;
  u32 bytes = wf_object_bytes(m, type, object);
  Ref copy = wf_allocate(bytes);
  for (u32 offset = 0; offset < bytes; offset += 8) wf_put_word(m, copy, offset, wf_word(m, object, offset));
  Ref place = copy - top + start;
  wf_store<Ref>(wf_local_address(m, object, 0), place);
  return place;
}

// Keeps what the older objects and the copies reach, as Cheney's algorithm does, and moves the copies down. Returns the
// start of the next collection: past the survivors if they are many, so that they are not copied again and again.
WF_OUTLINE i32 wf_compact(Memory m, i32 start, i32 top) {
  WF_STATE.exception = wf_keep(m, start, top, WF_STATE.exception);
  Ref oldest = WF_STATE.oldestHolder;
  for (Ref object = oldest < (Ref)start ? oldest : top; object < wf_top();) {
    u32 type = wf_class_of(m, object), bytes = wf_object_bytes(m, type, object);
    u32 sort = wf_class_word(m, type, CLASS_SORT), map = wf_class_word(m, type, CLASS_REFERENCES);
    for (u32 offset = sort == 0 ? 4 : ARRAY_ELEMENTS; sort != PRIMITIVE_ARRAY && offset < bytes; offset += 4) {
      if (sort == 0 && !(wf_get_static<u8>(m, map + offset / 32) >> offset / 4 % 8 & 1)) continue;
      Ref* slot = (Ref*)wf_local_address(m, object, offset);
      if (*slot >= (Ref)start) *slot = wf_keep(m, start, top, *slot);
    }
    object += (bytes + WF_OBJECT_GAP) * WF_LANES;
    if (object == (Ref)start) object = top;
  }
  u32 before = wf_bytes_between(start, top), kept = wf_bytes_between(top, wf_top());
  wf_watch_object(wf_bytes_between(LOCAL, start), before + kept);
  for (u32 offset = 0; offset < kept; offset += 8) wf_put_word(m, start, offset, wf_word(m, top, offset));
  wf_cut_heap(start + kept * WF_LANES);
  // A heap that stays nearly full would be collected at every turn.
  wf_bail_if(WF_STATE.heapTop > WF_STATE.heapEnd / 4 * 3, OUT_OF_HEAP);
  wf_charge(WF_STATE.heapTop / 64);
  // A holder among the survivors has moved. No region begins between them, so it need not be known.
  if (oldest >= (Ref)start) WF_STATE.oldestHolder = ~0u;
  return 2 * kept > before ? wf_top() : start;
}
