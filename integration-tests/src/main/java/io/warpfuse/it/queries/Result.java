package io.warpfuse.it.queries;

/**
 * What became of one seed.
 *
 * @param threw whether the query fails in plain Spark
 * @param report empty if the answers were the same
 */
record Result(long seed, Verdict verdict, boolean usedKernel, boolean threw, String report) {
    enum Verdict {
        SAME,
        DIFFERENT,

        /** Its JVM died or hung. */
        CRASHED,

        /** The generator's fault: plain Spark rejects the query, or gives two answers. */
        UNFIT
    }
}
