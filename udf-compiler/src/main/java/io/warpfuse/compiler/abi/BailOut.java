package io.warpfuse.compiler.abi;

/** Lets a row function leave a row to the JVM, with a reason for the user. */
public final class BailOut {
    private BailOut() {}

    /**
     * On the JVM it throws instead.
     *
     * @param reason a literal that says what the row does
     */
    public static void unless(boolean condition, String reason) {
        if (!condition) throw new IllegalStateException("the row " + reason);
    }
}
