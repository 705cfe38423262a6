package io.warpfuse.spark.conf;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.network.util.JavaUtils;

/** Reads typed values, and says which key is wrong and what it takes. */
record SettingParser(Map<String, String> values) {
    String text(Setting setting) {
        return values.getOrDefault(setting.key(), setting.defaultValue()).trim();
    }

    List<String> list(Setting setting) {
        return Arrays.stream(text(setting).split(","))
                .map(String::trim)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    boolean flag(Setting setting) {
        return switch (text(setting).toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw bad(setting, "true or false");
        };
    }

    <E extends Enum<E>> E choice(Setting setting, Class<E> type) {
        E[] choices = type.getEnumConstants();
        for (E choice : choices) {
            if (choice.name().equalsIgnoreCase(text(setting))) {
                return choice;
            }
        }
        throw bad(
                setting,
                Arrays.stream(choices)
                        .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                        .collect(Collectors.joining(", ", "one of ", "")));
    }

    int number(Setting setting, int minimum, int maximum) {
        String expected = "a whole number from " + minimum + " to " + maximum;
        int number;
        try {
            number = Integer.parseInt(text(setting));
        } catch (NumberFormatException e) {
            throw bad(setting, expected);
        }
        if (number < minimum || number > maximum) {
            throw bad(setting, expected);
        }
        return number;
    }

    long bytes(Setting setting, long maximum) {
        long bytes;
        try {
            bytes = JavaUtils.byteStringAsBytes(text(setting));
        } catch (IllegalArgumentException e) {
            throw bad(setting, "a size such as 64k, 256m or 4g");
        }
        if (bytes < 1 || bytes > maximum) {
            throw bad(setting, "from 1 to " + maximum + " bytes");
        }
        return bytes;
    }

    private IllegalArgumentException bad(Setting setting, String expected) {
        return new IllegalArgumentException(setting.key() + " must be " + expected + ", not '" + text(setting) + "'");
    }
}
