// A row's state beyond its locals: its budgets, the exception in flight, and how it stops.
#pragma once
#include "launch.cuh"

// 0 is null. A positive reference is an offset into the image; a negative one is in the row's heap.
typedef u32 Ref;

WF_PER_THREAD(u8*, wf_status);
WF_PER_THREAD(u32, wf_heap_top);
WF_PER_THREAD(u32, wf_heap_end);
WF_PER_THREAD(u32, wf_stack_start);
WF_PER_THREAD(u32, wf_stack_bytes);
WF_PER_THREAD(i32, wf_steps_left);
WF_PER_THREAD(Ref, wf_exception);

[[noreturn]] WF_INLINE void wf_bail(Status why) {
  *WF_MINE(wf_status) = why;
  wf_stop_row();
}

WF_INLINE void wf_charge(u32 steps) {
  if ((WF_MINE(wf_steps_left) -= (i32)steps) < 0) wf_bail(OUT_OF_STEPS);
}

// Loops count in a register, and touch the row's budget only now and then.
WF_INLINE void wf_tick(u32& ticks) {
  if (++ticks == 4096) {
    ticks = 0;
    wf_charge(4096);
  }
}

WF_INLINE void wf_settle_ticks(u32 ticks) { wf_charge(ticks); }

WF_INLINE void wf_check_stack() {
  if ((i32)(WF_MINE(wf_stack_start) - wf_stack_pointer()) > (i32)WF_MINE(wf_stack_bytes)) wf_bail(OUT_OF_STACK);
  wf_charge(1);
}

WF_INLINE void wf_raise(Ref exception) { WF_MINE(wf_exception) = exception; }
WF_INLINE bool wf_threw() { return WF_MINE(wf_exception) != 0; }

WF_INLINE Ref wf_caught() {
  Ref exception = WF_MINE(wf_exception);
  WF_MINE(wf_exception) = 0;
  return exception;
}
