package io.warpfuse.compiler.intrinsic;

import static io.warpfuse.compiler.intrinsic.Original.Use.CALL;
import static io.warpfuse.compiler.intrinsic.Original.Use.CREATE;
import static io.warpfuse.compiler.intrinsic.Original.Use.GET;
import static io.warpfuse.compiler.intrinsic.Original.Use.PUT;

import io.warpfuse.compiler.bytecode.Builder;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmMethod;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The remembered calls that make a new object each time. The JVM's one answer is then only a sample: the row gets a
 * copy of the parts that code can see, holding its own argument where the JVM's would.
 */
@SuppressWarnings("ReferenceEquality")
final class NewResults {
    private static final String REGION = "java/time/ZoneRegion.";
    private static final int QUARTER_HOUR = 15 * 60;
    private static final int LONGEST_PREFIX = "UTC".length();

    /** From Java 21 on. */
    @SuppressWarnings("IdentityBinaryExpression") // Each call may make its own.
    private static final boolean OFFSETS_KEEP_RULES = ZoneOffset.UTC.getRules() == ZoneOffset.UTC.getRules();

    /** By the class of the remembered method, the one here that is given its answer and its first argument. */
    private static final Map<String, String> COPIERS = Map.of(
            "java/util/regex/Pattern", "pattern",
            "java/time/format/DateTimeFormatter", "formatter",
            "java/time/ZoneId", "zone");

    /** Their methods use a pattern once, and show it to no one. */
    private static final Set<String> DISCREET_CALLERS = Set.of("java/lang/String", "java/util/regex/Pattern");

    private NewResults() {}

    static boolean comeFrom(JvmMethod remembered) {
        return COPIERS.containsKey(remembered.owner().name());
    }

    /** What the caller gets in place of the answer. */
    static Value renew(JvmMethod remembered, Value answer, List<Value> arguments, Builder builder) {
        String copier = COPIERS.get(remembered.owner().name());
        if (copier == null || DISCREET_CALLERS.contains(builder.codeOwner().name())) return answer;
        return builder.invoke(
                JvmClass.of(NewResults.class)
                        .method(copier, "(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;"),
                false,
                List.of(answer, arguments.get(0)));
    }

    @Original(use = PUT, member = "java/util/regex/Pattern.pattern")
    private static native void setText(Object pattern, String text);

    static Object pattern(Object sample, String text) {
        Object copy = Machine.copyOf(sample);
        setText(copy, text);
        return copy;
    }

    static Object formatter(Object sample, String text) {
        return Machine.copyOf(sample);
    }

    @Original(use = GET, member = REGION + "rules")
    private static native ZoneRules rulesOf(Object region);

    @Original(use = GET, member = REGION + "id")
    private static native String nameOf(Object region);

    @Original(use = GET, member = "java/time/zone/ZoneRules.savingsInstantTransitions")
    private static native long[] transitionsOf(ZoneRules rules);

    @Original(use = CREATE, member = REGION + "<init>(Ljava/lang/String;Ljava/time/zone/ZoneRules;)V")
    private static native Object newRegion(String id, Object rules);

    @Original(use = CALL, member = "java/time/ZoneId.of(Ljava/lang/String;Z)Ljava/time/ZoneId;")
    private static native ZoneId parseZone(String id, boolean mustExist);

    static Object zone(Object sample, String id) {
        if (sample instanceof ZoneOffset offset) {
            return offset.getTotalSeconds() % QUARTER_HOUR == 0
                    ? offset
                    : ZoneOffset.ofTotalSeconds(offset.getTotalSeconds());
        }
        ZoneRules rules = rulesOf(sample);
        // The first test folds away for a constant.
        if (transitionsOf(rules).length > 0 || !isPrefixedOffset(id)) return newRegion(id, rules);
        if (id.length() > LONGEST_PREFIX) {
            if (rules.getOffset(Instant.EPOCH).getTotalSeconds() % QUARTER_HOUR != 0) return parseZone(id, true);
            id = new String(nameOf(sample));
        }
        return newRegion(id, OFFSETS_KEEP_RULES ? rules : Machine.copyOf(rules));
    }

    /** Whether the valid name of a region is UT, UTC or GMT, perhaps with an offset, and so not the database's. */
    private static boolean isPrefixedOffset(String id) {
        return id.charAt(0) == 'U' ? id.charAt(1) == 'T' : id.startsWith("GMT") && id.length() != "GMT0".length();
    }
}
