package io.warpfuse.bridge.differential;

/**
 * What some trials came to.
 *
 * @param idle programs of which the back end finished no row, as when all of them throw
 * @param rows how many ran on both the JVM and the back end
 * @param eligible those that neither threw nor changed anything on the JVM
 * @param finished those to which the back end gave a result, which was then the JVM's
 */
record Summary(long programs, long idle, long rows, long eligible, long finished, long failures) {
    static final Summary NOTHING = new Summary(0, 0, 0, 0, 0, 0);
    static final Summary FAILURE = new Summary(1, 0, 0, 0, 0, 1);

    /** A back end that bailed out of every row would never be wrong. */
    private static final double LEAST_FINISHED_SHARE = 0.85;

    Summary plus(Summary other) {
        return new Summary(
                programs + other.programs,
                idle + other.idle,
                rows + other.rows,
                eligible + other.eligible,
                finished + other.finished,
                failures + other.failures);
    }

    boolean finishedEnough() {
        return finished > LEAST_FINISHED_SHARE * eligible;
    }

    boolean passes() {
        return failures == 0 && finishedEnough();
    }

    @Override
    public String toString() {
        return "%d programs run (%d with no finished row), %d rows compared, %d finished by kernels (of %d that neither throw nor have an effect%s), %d failures"
                .formatted(programs, idle, rows, finished, eligible, finishedEnough() ? "" : ": TOO FEW", failures);
    }
}
