package io.warpfuse.it.load;

import io.warpfuse.it.harness.RowCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** How the queries ended. */
final class Tally {
    private final Map<String, RowCounts> rowsByPolicy = new TreeMap<>();
    private final List<String> faults = new ArrayList<>();
    private int udfs;
    private int right;
    private int cancelled;

    synchronized void countUdf() {
        udfs++;
    }

    synchronized void countRight(String policy, RowCounts rows) {
        right++;
        rowsByPolicy.merge(policy, rows, RowCounts::plus);
    }

    synchronized void countCancelled() {
        cancelled++;
    }

    /** A wrong row, or a query that failed. */
    synchronized void countFault(String fault) {
        faults.add(fault);
    }

    synchronized List<String> faults() {
        return List.copyOf(faults);
    }

    synchronized List<String> summary() {
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT,
                "%d queries over %d UDFs: %d right, %d cancelled, %d wrong or failed.",
                right + cancelled + faults.size(),
                udfs,
                right,
                cancelled,
                faults.size()));
        rowsByPolicy.forEach((policy, rows) -> lines.add(String.format(
                Locale.ROOT,
                "offload=%s: %d rows from a kernel, %d from the JVM.",
                policy,
                rows.kernel(),
                rows.jvm())));
        return lines;
    }
}
