// What generated code includes: a row's arguments and result, and its entry point.
#pragma once
#include "arithmetic.cuh"
#include "objects.cuh"
#ifdef WF_REGIONS
#include "collector.cuh"
#endif
#ifdef WF_RECURSES
#include "frames.cuh"
#endif

WF_PER_THREAD(const u8*, wf_arguments);
WF_PER_THREAD(u32, wf_row_index);
WF_PER_THREAD(RowResult, wf_result);

template <class T> WF_INLINE T wf_argument(u64 offset) {
  const u8* address = WF_MINE(wf_arguments) + offset;
  WF_ASSUME_GLOBAL(address);
  return wf_load<T>(address);
}

WF_INLINE u32 wf_column_validity(i32 column) { return wf_argument<u32>(column * sizeof(Column)); }
WF_INLINE u32 wf_column_offsets(i32 column) { return wf_argument<u32>(column * sizeof(Column) + 4); }
WF_INLINE u32 wf_column_data(i32 column) { return wf_argument<u32>(column * sizeof(Column) + 8); }

WF_INLINE i32 wf_column_is_null(i32 column) {
  u32 validity = wf_column_validity(column), row = WF_MINE(wf_row_index);
  return validity != 0 && !(wf_argument<u8>(validity + row / 8) >> row % 8 & 1);
}

template <class T> WF_INLINE T wf_column_value(i32 column) {
  return wf_argument<T>(wf_column_data(column) + (u64)WF_MINE(wf_row_index) * sizeof(T));
}

WF_INLINE u32 wf_value_start(i32 column, u32 row) { return wf_argument<u32>(wf_column_offsets(column) + row * 4ull); }

WF_INLINE i32 wf_column_length(i32 column) {
  u32 row = WF_MINE(wf_row_index);
  return (i32)(wf_value_start(column, row + 1) - wf_value_start(column, row));
}

// Where part of the row's binary value is.
WF_INLINE u32 wf_locate(i32 column, i32 offset, i32 length) {
  if (offset < 0 || length > wf_column_length(column) - offset) wf_bail();
  return wf_column_data(column) + wf_value_start(column, WF_MINE(wf_row_index)) + offset;
}

template <class T> WF_INLINE T wf_column_read(i32 column, i32 offset) {
  u32 at = wf_locate(column, offset, sizeof(T));
  if (at % sizeof(T) != 0) wf_bail();
  return wf_argument<T>(at);
}

// Up to a word of the arguments from any place, of which `left` bytes are wanted. The others are zero.
WF_INLINE u64 wf_argument_word(u32 start, u32 done, u32 left) {
  u32 skip = start % 8, count = left < 8 ? left : 8;
  u64 bits = wf_argument<u64>(start - skip + done) >> skip * 8;
  if (skip + count > 8) bits |= wf_argument<u64>(start - skip + done + 8) << (8 - skip) * 8;
  return count < 8 ? bits & ((1ull << count * 8) - 1) : bits;
}

WF_OUTLINE void wf_column_copy(Memory m, i32 column, i32 offset, Ref array) {
  u32 length = wf_array_length(m, array), at = wf_locate(column, offset, length);
  for (u32 done = 0; done < length; done += 8) {
    wf_put_word(m, array, ARRAY_ELEMENTS + done, wf_argument_word(at, done, length - done));
  }
}

// An array's last word is padded with zeros too.
WF_OUTLINE i32 wf_column_matches(Memory m, i32 column, i32 offset, Ref array) {
  u32 length = wf_array_length(m, array), at = wf_locate(column, offset, length);
  u64 differences = 0;
  for (u32 done = 0; done < length; done += 8) {
    differences |= wf_word(m, array, ARRAY_ELEMENTS + done) ^ wf_argument_word(at, done, length - done);
  }
  return differences == 0;
}

WF_INLINE void wf_set_null() { WF_MINE(wf_result) = {0, 0, 0, NULL_VALUE}; }
WF_INLINE void wf_set_bits(i64 bits) { WF_MINE(wf_result) = {(u64)bits, 0, 0, VALUE}; }

WF_INLINE void wf_set_bytes(Memory m, Ref array, i32 length) {
#ifdef WF_JOURNAL
  if (wf_is_overlaid(m, array)) wf_bail();
#endif
  u16 stride = wf_is_local(array) ? WF_LANES : 1;
  WF_MINE(wf_result) = {(u64)wf_address(m, array, ARRAY_ELEMENTS), (u32)length, stride, VALUE};
}

#ifdef WF_JOURNAL
#include "journal.cuh"
#endif

// Defined only in the kernel of a hand-written function.
WF_FUNCTION void wf_hand_written(Memory m);

WF_INLINE Memory wf_start_row(const RowInput& input) {
  // Heaps are interleaved word by word, so that rows in step touch adjacent memory.
  u8* heap = input.heaps + (u64)(input.slot / WF_LANES) * WF_LANES * input.heapBytes + input.slot % WF_LANES * 8;
  Memory m = {input.image, (u8*)((u64)heap - LOCAL)};
  *input.status = COLD;
  WF_STATE.status = input.status;
  WF_STATE.heapTop = 0;
  WF_STATE.heapEnd = input.heapBytes;
  wf_watch_heap(heap, input.heapBytes);
  WF_STATE.stackFloor = wf_stack_pointer() - input.stackBytes;
  WF_STATE.stepsLeft = (i32)input.steps;
  WF_STATE.exception = 0;
#ifdef WF_REGIONS
  WF_STATE.oldestHolder = ~0u;
#endif
#ifdef WF_JOURNAL
  WF_STATE.pages = 0;
  m.regionBytes = wf_get_static<u32>(m, WF_JOURNAL);
#endif
#ifdef WF_LOCAL_HASHES
  WF_MINE(wf_is_pinned) = 0;
#endif
#ifdef WF_LONG_ROWS
  WF_MINE(wf_stop_flag) = input.stop;
  WF_STATE.stepsLeft = 0;
  WF_STATE.stepsLater = (i32)input.steps;
#endif
  WF_MINE(wf_arguments) = input.arguments;
  WF_MINE(wf_row_index) = input.row;
  WF_MINE(wf_result) = {0, 0, 0, COLD};
  return m;
}

// The row itself is never dereferenced, so the function gets null for it.
#define WF_ROW_FUNCTION(apply, functionSlot)                  \
  WF_DEVICE RowResult wf_row(RowInput input) {                \
    Memory m = wf_start_row(input);                           \
    apply(m, wf_get_static<Ref>(m, functionSlot), 0u);        \
    if (wf_threw()) wf_bail();                                \
    return WF_MINE(wf_result);                                \
  }
