// Computes a result of 1, 2, 4 or 8 bytes for each pending row.
#include "launch.cuh"

WF_INLINE void compute(const Launch& launch, u32 thread) {
  u32 row = wf_row_of(launch, thread);
  if (launch.status[row] != PENDING) return;
  RowResult result = wf_row(wf_input(launch, thread, row));
  switch (launch.width) {
    case 1: ((u8*)launch.values)[row] = (u8)result.bits; break;
    case 2: ((u16*)launch.values)[row] = (u16)result.bits; break;
    case 4: ((u32*)launch.values)[row] = (u32)result.bits; break;
    default: ((u64*)launch.values)[row] = result.bits;
  }
  launch.status[row] = result.status;
}

WF_OPERATOR(compute)
