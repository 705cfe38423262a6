package io.warpfuse.spark.explain;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who would compute each UDF, and why. It holds no value of a row, and none that a function captured.
 *
 * @param notes what holds for all of them
 */
public record Explanation(List<Udf> udfs, List<String> notes) {
    public enum Verdict {
        KERNEL,
        JVM,
        /** The rows did not get far enough to tell: past a first use, or without throwing if they were made up. */
        UNDECIDED
    }

    /** The part of Warpfuse that gives a reason. */
    public enum Origin {
        PLAN,
        ADAPTER,
        INTERPRETER,
        COMPILER
    }

    public enum Rows {
        /** The first rows of the UDF's own input. */
        INPUT,
        /** From the command line. */
        GIVEN,
        MADE_UP
    }

    /**
     * One call of a UDF.
     *
     * @param sample null if no row was interpreted
     * @param reasons why rows go to the JVM, the weightiest first; a kernel may have some too
     * @param ir null unless it was asked for and there is a kernel, as is the source
     * @param definedAt the function's method and first line; several for typed operators that became one call
     */
    public record Udf(
            String name,
            Verdict verdict,
            @Nullable Sample sample,
            List<Reason> reasons,
            @Nullable String ir,
            @Nullable String source,
            List<String> definedAt) {
        /** Without saying where it is defined. */
        public Udf(
                String name,
                Verdict verdict,
                @Nullable Sample sample,
                List<Reason> reasons,
                @Nullable String ir,
                @Nullable String source) {
            this(name, verdict, sample, reasons, ir, source, List.of());
        }
    }

    /** The rows that were interpreted. {@code whyMadeUp} is null unless they were made up. */
    public record Sample(Rows rows, @Nullable String whyMadeUp, int tried, int kernelRows) {}

    /**
     * Why rows go to the JVM.
     *
     * @param rows how many of the sample it stopped; 0 if it is not about single rows
     * @param temporary whether it goes once the JVM has run a row
     * @param location the user's own method and source line, where there is one
     * @param callPath innermost first
     * @param advice what the user can change
     */
    public record Reason(
            Origin origin,
            String text,
            int rows,
            boolean temporary,
            @Nullable String location,
            List<String> callPath,
            String advice) {}

    public String toJson() {
        return new ObjectMapper().valueToTree(this).toPrettyString();
    }

    @Override
    public String toString() {
        return ExplanationText.of(this);
    }
}
