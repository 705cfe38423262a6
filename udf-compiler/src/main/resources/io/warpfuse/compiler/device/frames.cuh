// The frames of calls that a function makes to itself: see SelfCalls.java. They grow down from the end of the row's heap, and
// one is named by where it starts. row.cuh includes this where the program recurses.
#pragma once
#include "objects.cuh"

WF_INLINE u32 wf_frames() { return WF_STATE.heapEnd; }
WF_INLINE u8* wf_frame_address(Memory m, u32 frame, u32 offset) { return wf_local_address(m, frame * WF_LANES | LOCAL, offset); }
template <class T> WF_INLINE void wf_save(Memory m, u32 frame, u32 offset, T value) { wf_store(wf_frame_address(m, frame, offset), value); }
template <class T> WF_INLINE void wf_restore(Memory m, u32 frame, u32 offset, T& value) { value = wf_load<T>(wf_frame_address(m, frame, offset)); }
WF_INLINE i32 wf_caller(Memory m, u32 frame) { return wf_load<i32>(wf_frame_address(m, frame, 0)); }

WF_INLINE u32 wf_push_frame(Memory m, u32 frames, u32 bytes, i32 call) {
  wf_bail_if(bytes > frames - WF_STATE.heapTop, OUT_OF_HEAP);
  u32 frame = WF_STATE.heapEnd = frames - bytes;
  wf_watch_object(frame, bytes);
  wf_save(m, frame, 0, call);
  return frame;
}

// The function's check has counted the call.
WF_INLINE u32 wf_pop_frame(Memory& m, u32 frame, u32 bytes) {
  m.depth--;
  wf_watch_heap_cut(frame, frame + bytes);
  return WF_STATE.heapEnd = frame + bytes;
}
