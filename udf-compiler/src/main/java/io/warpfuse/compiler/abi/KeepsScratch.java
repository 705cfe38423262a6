package io.warpfuse.compiler.abi;

/**
 * A row function whose objects hold scratch: fields and arrays that a row writes before it reads them. In a kernel
 * each row writes to a copy of its own. A row bails out if it reads scratch that it has not written, or leaves
 * anything else changed.
 *
 * <p>The live objects therefore miss the writes of finished rows. Before they are used, the caller must run again, on
 * the JVM and in their order, the last row for each value of {@link Marks#settle}. It must also do that before it takes a
 * row with another value of {@link Marks#open}, and then review that row's result.
 *
 * <p>The result is binary, and holds those two values in its second and third words. On the JVM both are zero, and
 * the row writes to the live objects.
 */
public interface KeepsScratch extends RowFunction {
    int MARKS_START = 8;
    int MARKS_END = 24;

    /** What such a function calls. */
    final class Marks {
        private Marks() {}

        /** Comes first in a row, which bails out unless the objects are ready. Returns a number for the heap image. */
        public static int open(boolean ready) {
            if (!ready) throw new IllegalStateException("the function's state is not initialized yet");
            return 0;
        }

        /** Comes after the row's last write. Returns a hash of the set of scratch places that it wrote. */
        public static long settle() {
            return 0;
        }
    }
}
