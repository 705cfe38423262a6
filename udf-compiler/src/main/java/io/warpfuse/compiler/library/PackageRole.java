package io.warpfuse.compiler.library;

/** Why a package's code is not the user's. No reason points at a line in one. */
public enum PackageRole {
    /** A language's own library, whose initializers and final fields hold no surprises. The JDK's loaders say so too. */
    PLATFORM,
    /** Written to run in kernels. The compiler may initialize it, and does not compare it with the JVM's copy. */
    OWN,
    /** The engine that calls the user's function. Its objects do not tell one function from another. */
    ENGINE,
    /** Stands between a row function and the user's code, and tells functions apart as the user's classes do. */
    WRAPPER
}
