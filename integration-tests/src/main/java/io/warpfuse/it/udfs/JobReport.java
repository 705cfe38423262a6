package io.warpfuse.it.udfs;

import io.warpfuse.it.harness.RowCounts;
import java.util.List;

/** What a {@link ReportJob} prints. The counts and the plan are those of its second run. */
public record JobReport(String answer, double firstSeconds, double secondSeconds, RowCounts counts, String plan) {
    private static final String START = "== Report ==";

    /** Skips whatever the JVM printed before the report. */
    public static JobReport parse(List<String> output) {
        List<String> lines = output.subList(output.indexOf(START) + 1, output.size());
        return new JobReport(
                lines.get(0),
                Double.parseDouble(lines.get(1)),
                Double.parseDouble(lines.get(2)),
                new RowCounts(Long.parseLong(lines.get(3)), Long.parseLong(lines.get(4))),
                String.join("\n", lines.subList(5, lines.size())));
    }

    List<Object> lines() {
        return List.of(START, answer, firstSeconds, secondSeconds, counts.kernel(), counts.jvm(), plan);
    }
}
