package io.warpfuse.spark.explain;

import io.warpfuse.spark.explain.Explanation.Reason;
import io.warpfuse.spark.explain.Explanation.Sample;
import io.warpfuse.spark.explain.Explanation.Udf;
import io.warpfuse.spark.explain.Explanation.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An explanation for people to read. */
final class ExplanationText {
    private static final int SHOWN_REASONS = 3;

    private final List<String> lines = new ArrayList<>();

    private ExplanationText() {}

    static String of(Explanation explanation) {
        ExplanationText text = new ExplanationText();
        if (explanation.udfs().isEmpty()) {
            text.lines.add("The query calls no UDF.");
        }
        explanation.udfs().forEach(text::add);
        explanation.notes().forEach(note -> text.lines.add("Note: " + note));
        return String.join("\n", text.lines);
    }

    private void add(Udf udf) {
        lines.add(udf.name() + ": "
                + switch (udf.verdict()) {
                    case KERNEL -> "kernel";
                    case JVM -> "JVM";
                    case UNDECIDED -> "undecided";
                });
        udf.definedAt().forEach(line -> lines.add("  Defined at " + line));
        Sample sample = udf.sample();
        if (sample != null) {
            lines.add("  A kernel takes %s of %s %s.".formatted(sample.kernelRows(), sample.tried(), describe(sample)));
        } else if (udf.verdict() == Verdict.KERNEL) {
            lines.add("  Its CUDA is hand-written, and was not run.");
        }
        udf.reasons().stream().limit(SHOWN_REASONS).forEach(this::add);
        if (udf.reasons().size() > SHOWN_REASONS) {
            lines.add("  The JSON form has all " + udf.reasons().size() + " reasons.");
        }
        addListing("IR", udf.ir());
        addListing("CUDA source", udf.source());
    }

    private static String describe(Sample sample) {
        return switch (sample.rows()) {
            case INPUT -> "rows of its input";
            case GIVEN -> "given rows";
            case MADE_UP -> "made-up rows (" + sample.whyMadeUp() + ")";
        };
    }

    private void add(Reason reason) {
        String rows = reason.rows() == 0 ? "" : ", " + reason.rows() + (reason.rows() == 1 ? " row" : " rows");
        lines.add("  %s (%s%s): %s"
                .formatted(
                        reason.temporary() ? "For now" : "Reason",
                        reason.origin().name().toLowerCase(Locale.ROOT),
                        rows,
                        reason.text()));
        for (String frame : reason.callPath()) {
            lines.add((frame.equals(reason.location()) ? "    > at " : "      at ") + frame);
        }
        lines.add("    Advice: " + reason.advice());
    }

    private void addListing(String title, @Nullable String code) {
        if (code != null) {
            lines.add("  " + title + ":");
            code.lines().forEach(line -> lines.add(("    " + line).stripTrailing()));
        }
    }
}
