package io.warpfuse.spark.conf;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.spark.unsafe.types.UTF8String;

/** Finds misspelt keys, which Spark accepts in silence. */
public final class UnknownKeys {
    private UnknownKeys() {}

    /** A warning for each key under our prefix that is not a setting. */
    public static List<String> warnings(Collection<String> keys) {
        List<String> known = Arrays.stream(Setting.values()).map(Setting::key).toList();
        return keys.stream()
                .filter(key -> key.toLowerCase(Locale.ROOT).startsWith(Setting.PREFIX) && !known.contains(key))
                .sorted()
                .map(key -> key + " is not a setting and has no effect. Did you mean " + nearest(key, known) + "?")
                .toList();
    }

    private static String nearest(String key, List<String> known) {
        UTF8String given = UTF8String.fromString(key);
        return known.stream()
                .min(Comparator.comparingInt(name -> given.levenshteinDistance(UTF8String.fromString(name))))
                .orElseThrow();
    }
}
