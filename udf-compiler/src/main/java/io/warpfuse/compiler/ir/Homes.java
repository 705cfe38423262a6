package io.warpfuse.compiler.ir;

/**
 * Where the objects that an access meets may be, as a set of bits; {@code objects.cuh} has the same. An access may bail out on an
 * object from elsewhere, and so needs no code for it.
 */
public final class Homes {
    /** The row made it. */
    public static final int HEAP = 1;
    /** It is shared, and rows do not write to it. */
    public static final int IMAGE = 2;
    /** It is shared, and rows write to their own copies. */
    public static final int WRITTEN_REGION = 4;

    public static final int ANY = HEAP | IMAGE | WRITTEN_REGION;

    private Homes() {}

    /** Whether an operation has them. They are about its first input. */
    public static boolean concern(Op op) {
        return op == Op.GET_FIELD
                || op == Op.PUT_FIELD
                || op == Op.ARRAY_LOAD
                || op == Op.ARRAY_STORE
                || op == Op.ARRAY_LENGTH;
    }
}
