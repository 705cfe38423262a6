package io.warpfuse.it.udfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Date;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** Subclasses of Hive's {@code UDF}: first with scratch, then with state that one row leaves for another. */
@SuppressWarnings("deprecation")
public final class SimpleHiveUdfs {
    private SimpleHiveUdfs() {}

    public static class Shout extends UDF {
        private final Text result = new Text();

        public Text evaluate(Text text) {
            if (text == null) return null;
            result.set(text.toString().trim().toUpperCase(Locale.ROOT) + "!");
            return result;
        }
    }

    public static class Plain extends UDF {
        public int evaluate(long id, double weight) {
            return (int) (id * weight) % 7;
        }

        public String evaluate(String separator, String... parts) {
            return String.join(separator, parts);
        }
    }

    public static class NextWeek extends UDF {
        public Date evaluate(Date day) {
            return day == null ? null : Date.valueOf(day.toLocalDate().plusWeeks(1));
        }
    }

    public static class Vowels extends UDF {
        private final IntWritable result = new IntWritable();
        private int count;

        public IntWritable evaluate(Text text, IntWritable limit) {
            if (text == null || limit == null) return null;
            count = 0;
            for (int i = 0; i < Math.min(text.getLength(), limit.get()); i++) {
                if ("aeiou".indexOf(text.getBytes()[i]) >= 0) count++;
            }
            result.set(count);
            return result;
        }
    }

    public static class Initials extends UDF {
        private final StringBuilder builder = new StringBuilder();

        public String evaluate(String text) {
            if (text == null) return null;
            builder.setLength(0);
            for (String word : text.split(" ", -1))
                builder.append(word, 0, Math.min(3, word.length())).append('.');
            return builder.toString();
        }
    }

    public static class DistinctWords extends UDF {
        private final List<String> words = new ArrayList<>();
        private final Set<String> seen = new HashSet<>();

        public List<String> evaluate(String text) {
            words.clear();
            seen.clear();
            for (String word : String.valueOf(text).split(" ", -1)) {
                if (seen.add(word)) words.add(word);
            }
            // The set's order shows its capacity.
            words.add(seen.iterator().next());
            return words;
        }
    }

    public static class FirstLongWord extends UDF {
        private Matcher matcher;

        public String evaluate(String text) {
            if (matcher == null) matcher = Pattern.compile("\\b(\\w{6,})").matcher("");
            return text != null && matcher.reset(text).find() ? matcher.group(1) : null;
        }
    }

    /** Shows the whole buffer of its argument, as a careless UDF does. */
    public static class WholeArgument extends UDF {
        public String evaluate(Text text) {
            return text == null ? null : new String(text.getBytes(), UTF_8);
        }
    }

    /** Its argument wraps Spark's own array, which a few rows change. */
    public static class Spoil extends UDF {
        public int evaluate(long id, BytesWritable bytes) {
            return id % 97 == 96 ? ++bytes.getBytes()[0] : bytes.getBytes()[0];
        }
    }

    /** A few rows show the capacity of its buffer, and the bytes that longer rows left there. */
    public static class WholeBuffer extends UDF {
        private final Text result = new Text();

        public Text evaluate(long id, Text text) {
            if (text == null) return null;
            result.set(text.getBytes(), 0, text.getLength());
            return id % 97 == 96 ? new Text(result.getBytes()) : result;
        }
    }

    /** A few rows read what the last of some others wrote, to one field or to another. */
    public static class Previous extends UDF {
        private final Text lastText = new Text("none");
        private long lastRare = -1;

        public String evaluate(long id, String text) {
            if (text == null) return lastText + " " + lastRare;
            if (id % 400 == 7) lastRare = id;
            if (id % 3 > 0) lastText.set(text);
            return text;
        }
    }

    @UDFType(deterministic = false, stateful = true)
    public static class Sequence extends UDF {
        private final LongWritable next = new LongWritable();

        public LongWritable evaluate(Text ignored) {
            next.set(next.get() + 1);
            return next;
        }
    }

    /** It does not declare its state, and Spark gives each use a count of its own. */
    public static class RareCount extends UDF {
        private long count;

        public long evaluate(long id) {
            if (id % 300 == 0) count++;
            return id + 10_000 * count;
        }
    }

    public static class Fussy extends UDF {
        public long evaluate(long id) {
            if (id == 1500) throw new IllegalStateException("not " + id);
            return id;
        }
    }
}
