// What `warpfuse doctor` compiles, links and launches.
extern "C" __global__ void squares(int* values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }
