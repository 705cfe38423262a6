package io.warpfuse.it.udfs;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Functions as people write them for Spark, with no thought of a GPU. The demo and the benchmarks use them. */
public final class Everyday {
    private static final double EARTH_RADIUS_KM = 6371.0088;
    private static final BigDecimal TAX = new BigDecimal("1.075");
    private static final Pattern REQUEST = Pattern.compile("(GET|POST|PUT) /([a-z]+)/\\d+ (\\d{3})");

    private Everyday() {}

    /** The steps, up to 1,000, after which a point has left the Mandelbrot set's circle. */
    public static int escapeTime(double real, double imaginary) {
        double x = 0;
        double y = 0;
        int steps = 0;
        while (steps < 1000 && x * x + y * y <= 4) {
            double next = x * x - y * y + real;
            y = 2 * x * y + imaginary;
            x = next;
            steps++;
        }
        return steps;
    }

    public static double haversineKm(double lat1, double lon1, double lat2, double lon2) {
        double north = Math.sin(Math.toRadians(lat2 - lat1) / 2);
        double east = Math.sin(Math.toRadians(lon2 - lon1) / 2);
        double a = north * north + Math.cos(Math.toRadians(lat1)) * Math.cos(Math.toRadians(lat2)) * east * east;
        return 2 * EARTH_RADIUS_KM * Math.atan2(Math.sqrt(a), Math.sqrt(1 - a));
    }

    @SuppressWarnings("StringSplitter")
    public static String titleCase(String text) {
        StringBuilder title = new StringBuilder();
        for (String word : text.toLowerCase(Locale.ROOT).split(" ")) {
            if (!word.isEmpty()) {
                title.append(title.isEmpty() ? "" : " ")
                        .append(Character.toUpperCase(word.charAt(0)))
                        .append(word.substring(1));
            }
        }
        return title.toString();
    }

    public static int editDistance(String left, String right) {
        int[] previous = new int[right.length() + 1];
        int[] current = new int[right.length() + 1];
        for (int j = 0; j <= right.length(); j++) {
            previous[j] = j;
        }
        for (int i = 1; i <= left.length(); i++) {
            current[0] = i;
            for (int j = 1; j <= right.length(); j++) {
                int replace = previous[j - 1] + (left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1);
                current[j] = Math.min(replace, Math.min(previous[j], current[j - 1]) + 1);
            }
            int[] spare = previous;
            previous = current;
            current = spare;
        }
        return previous[right.length()];
    }

    /** Such as {@code orders:404}, from a line of a web server's log. */
    public static String resourceAndStatus(String line) {
        Matcher request = REQUEST.matcher(line);
        return request.find() ? request.group(2) + ":" + request.group(3) : "other";
    }

    /** Thirty days after an ISO date, moved on to a weekday. */
    public static String dueDate(String invoiced) {
        LocalDate due = LocalDate.parse(invoiced).plusDays(30);
        while (due.getDayOfWeek() == DayOfWeek.SATURDAY || due.getDayOfWeek() == DayOfWeek.SUNDAY) {
            due = due.plusDays(1);
        }
        return due.toString();
    }

    public static BigDecimal instalment(BigDecimal price, int months) {
        return price.multiply(TAX).divide(BigDecimal.valueOf(months), 2, RoundingMode.HALF_EVEN);
    }
}
