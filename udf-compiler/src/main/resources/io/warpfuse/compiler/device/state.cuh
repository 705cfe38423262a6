// A row's state beyond its locals: its budgets, the exception in flight, and how it stops.
#pragma once
#include "launch.cuh"

// 0 is null. A positive reference is an offset into the image; a negative one is in the row's heap.
typedef u32 Ref;

// One variable, since a GPU takes several instructions to find each. Its five words spread over shared memory's banks.
struct RowState {
  u8* status;
  u32 heapTop, heapEnd;
  u32 stackFloor;
  i32 stepsLeft;
  Ref exception;
  // The oldest object that has been given a reference to a newer one, since the innermost region began.
  Ref oldestHolder;
  // A long row's steps beyond those of its present slice.
  i32 stepsLater;
  // The table of scratch.cuh, or 0. Neither it nor the copies have a class, so a row that has them is never compacted.
  Ref pages;
};
WF_PER_THREAD(RowState, wf_state);
#define WF_STATE WF_MINE(wf_state)

#if defined(__SANITIZE_ADDRESS__)

// AddressSanitizer sees one buffer of heaps. Tell it which words the row has allocated, and leave one between objects.
#include <sanitizer/asan_interface.h>
#define WF_OBJECT_GAP 8
WF_PER_THREAD(u8*, wf_watched_heap);

WF_INLINE void wf_watch_heap(u8* heap, u32 bytes) {
  wf_watched_heap = heap;
  if (bytes > 0) __asan_poison_memory_region(heap, (u64)(bytes - 8) * WF_LANES + 8);
}

WF_INLINE void wf_watch_object(u32 start, u32 bytes) {
  for (u32 at = start; at < start + bytes; at += 8) __asan_unpoison_memory_region(wf_watched_heap + (u64)at * WF_LANES, 8);
}

WF_INLINE void wf_watch_heap_cut(u32 from, u32 to) {
  for (u32 at = from; at < to; at += 8) __asan_poison_memory_region(wf_watched_heap + (u64)at * WF_LANES, 8);
}

#else

#define WF_OBJECT_GAP 0
#define wf_watch_heap_cut(from, to)
#define wf_watch_heap(heap, bytes)
#define wf_watch_object(start, bytes)

#endif

// A row's status is COLD from its start, so that bailing out is a bare exit. If that took a store too, the compiler
// would see a branch to a block that never rejoins, and give up on bringing a warp's threads back together after any
// branch at all: a text UDF then ran 7 times longer. The interpreter finds out why a cold row stopped.
[[noreturn]] WF_INLINE void wf_bail() { wf_stop_row(); }

WF_INLINE void wf_bail_if(bool exceeded, Status limit) {
  wf_store_if(exceeded, WF_STATE.status, limit);
  if (exceeded) wf_stop_row();
}

#ifdef WF_LONG_ROWS

// A long row takes its steps a slice at a time, and then looks whether its launch is still wanted.
WF_PER_THREAD(const u32*, wf_stop_flag);

WF_OUTLINE void wf_next_slice() {
  i32 left = WF_STATE.stepsLater + WF_STATE.stepsLeft, slice = left < 1 << 16 ? left : 1 << 16;
  wf_bail_if((left < 0) | wf_is_raised(WF_MINE(wf_stop_flag)), OUT_OF_STEPS);
  WF_STATE.stepsLeft = slice;
  WF_STATE.stepsLater = left - slice;
}

WF_INLINE void wf_charge(u32 steps) {
  if ((WF_STATE.stepsLeft -= (i32)steps) < 0) wf_next_slice();
}

#else

WF_INLINE void wf_charge(u32 steps) {
  if ((WF_STATE.stepsLeft -= (i32)steps) < 0) wf_bail();
}

#endif

// Loops count in a register, which is charged when their function returns. This way has no branch.
WF_INLINE void wf_brief_tick(u32& ticks) {
  if (++ticks > 1 << 21) wf_bail();
}

WF_INLINE void wf_tick(u32& ticks) {
#ifdef WF_LONG_ROWS
  if (++ticks >= 4096) {
    wf_charge(ticks);
    ticks = 0;
  }
#else
  wf_brief_tick(ticks);
#endif
}

WF_INLINE void wf_settle_ticks(u32 ticks) { wf_charge(ticks); }

WF_INLINE void wf_raise(Ref exception) { WF_STATE.exception = exception; }
WF_INLINE bool wf_threw() { return WF_STATE.exception != 0; }

WF_INLINE Ref wf_caught() {
  Ref exception = WF_STATE.exception;
  WF_STATE.exception = 0;
  return exception;
}
