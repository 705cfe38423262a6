package io.warpfuse.compiler.toolchain.cuda;

/**
 * What one kernel needs from the GPU.
 *
 * @param registers for each thread
 * @param sharedBytes static shared memory for each block
 * @param constantBytes the user's {@code __constant__} data in the kernel's module
 * @param localBytes for each thread: the stack, where its depth is known, and other local memory
 */
public record KernelResources(String name, int registers, long sharedBytes, long constantBytes, long localBytes) {}
