package io.warpfuse.compiler.toolchain.cuda;

/** How an operator and a row function become one kernel. */
public enum Linking {
    /** Each is compiled to LTO-IR, and the linker inlines the one into the other. */
    LINK_TIME,
    /** NVRTC compiles both as one source, straight to a cubin. The benchmarks compare this with the other. */
    ONE_SOURCE
}
