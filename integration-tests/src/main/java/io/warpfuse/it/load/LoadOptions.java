package io.warpfuse.it.load;

import java.util.LinkedHashMap;
import java.util.Map;

/** The load test's command line. A bad one is an {@link IllegalArgumentException} that says what is wrong. */
record LoadOptions(int udfs, int queriesForEach, int rows, int threads, int slots, int seconds, int kills) {
    static final int EXECUTORS = 2;

    static final String USAGE = """
            Options, each with a number:
              --udfs      different UDFs, each in a session and a jar of its own (200)
              --queries   queries for each UDF (10)
              --rows      rows in each query (8192)
              --threads   driver threads (12)
              --slots     task slots in each of the two executors (8)
              --seconds   when to stop starting queries (100)
              --kills     how often to kill an executor's process while it runs a task (never)
            """;

    static LoadOptions parse(String... arguments) {
        Map<String, Integer> values = new LinkedHashMap<>();
        for (int at = 0; at < arguments.length; at += 2) {
            if (at + 1 == arguments.length || !arguments[at + 1].matches("[1-9][0-9]{0,6}")) {
                throw new IllegalArgumentException(arguments[at] + " takes a number from 1 to 9999999");
            }
            values.put(arguments[at], Integer.valueOf(arguments[at + 1]));
        }
        LoadOptions options = new LoadOptions(
                take(values, "--udfs", 200),
                take(values, "--queries", 10),
                take(values, "--rows", 8192),
                take(values, "--threads", 12),
                take(values, "--slots", 8),
                take(values, "--seconds", 100),
                take(values, "--kills", 0));
        if (!values.isEmpty()) {
            throw new IllegalArgumentException("unknown option " + String.join(", ", values.keySet()));
        }
        return options;
    }

    private static int take(Map<String, Integer> values, String option, int otherwise) {
        Integer value = values.remove(option);
        return value == null ? otherwise : value;
    }

    long queries() {
        return (long) udfs * queriesForEach;
    }
}
