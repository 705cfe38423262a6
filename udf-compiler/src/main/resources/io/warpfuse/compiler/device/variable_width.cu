// Computes a binary result for each pending row. A row claims its space with one atomic add and records where
// it is, so the function runs once and nothing is scanned.
#include "launch.cuh"

WF_INLINE void compute(const Launch& launch, u32 thread) {
  u32 row = wf_row_of(launch, thread);
  if (launch.status[row] != PENDING) return;
  if (*launch.outputUsed > launch.outputBytes) {
    launch.status[row] = OUT_OF_OUTPUT;
    return;
  }
  RowResult result = wf_row(wf_input(launch, thread, row));
  if (result.status == VALUE) {
    u32 words = (u32)(((u64)result.length + 7) / 8);
    u64 offset = wf_fetch_add(launch.outputUsed, (u64)words * 8);
    if (offset + (u64)words * 8 > launch.outputBytes) {
      launch.status[row] = OUT_OF_OUTPUT;
      return;
    }
    const u64* from = (const u64*)result.bits;
    u64* to = (u64*)(launch.output + offset);
    for (u32 word = 0; word < words; word++) to[word] = from[(u64)word * result.stride];
    ((u64*)launch.values)[row] = offset | (u64)result.length << 32;
  }
  launch.status[row] = result.status;
}

WF_OPERATOR(compute)
