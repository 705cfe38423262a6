package io.warpfuse.bridge.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.differential.program.Resources;
import io.warpfuse.bridge.differential.program.SourceCompiler;
import io.warpfuse.bridge.launch.MathSweep;
import io.warpfuse.bridge.policy.Allowance;
import io.warpfuse.bridge.state.KernelOptions;
import io.warpfuse.bridge.state.Verdict;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.api.Specialization;
import io.warpfuse.compiler.ir.MathFunction;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiled code against the JVM, on whichever device. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class KernelContract {
    private static final Allowance ALLOWED = new Allowance(8, Long.MAX_VALUE);
    static final DeviceOptions OPTIONS =
            DeviceOptions.defaults().withCudaLibraryPath(System.getProperty("warpfuse.cuda.libraryPath", ""));

    private static final long[] INTEGERS = {
        Long.MIN_VALUE,
        Long.MIN_VALUE + 1,
        -(1L << 32),
        Integer.MIN_VALUE,
        -65537,
        -129,
        -33,
        -1,
        0,
        1,
        2,
        31,
        32,
        63,
        64,
        200,
        65535,
        16777217,
        Integer.MAX_VALUE,
        1L << 31,
        (1L << 53) + 1,
        0x1234_5678_9abc_def0L,
        Long.MAX_VALUE
    };
    private static final long[] DOUBLES = bits(DoubleStream.of(
                    Double.NaN,
                    Double.POSITIVE_INFINITY,
                    Double.MAX_VALUE,
                    0x1p63,
                    0x1p31,
                    2147483647.5,
                    1e22,
                    1000,
                    10,
                    3,
                    2.5,
                    2,
                    1,
                    0.5,
                    0.49999999999999994,
                    0.1,
                    1e-40,
                    Double.MIN_NORMAL,
                    Double.MIN_VALUE,
                    0)
            .flatMap(x -> DoubleStream.of(x, -x)));
    private static final long[] ONE = {1};

    private Device device;

    abstract Device open();

    @BeforeEach
    void openOnce() {
        if (device == null) device = open();
    }

    @AfterAll
    void close() {
        if (device != null) device.close();
    }

    private static long[] bits(DoubleStream values) {
        return values.mapToLong(Double::doubleToRawLongBits).toArray();
    }

    private static long[] upTo(int count) {
        return LongStream.range(0, count).toArray();
    }

    private static long mix(long hash, long value) {
        return hash * 1_000_003 + (value ^ (value >>> 29));
    }

    private static long mix(long hash, double value) {
        return mix(hash, Double.doubleToLongBits(value));
    }

    private Task numbers(LongBinaryOperator body) {
        return new Task(device, new Task.OnNumbers(body), Task.options(true));
    }

    private Task fast(LongBinaryOperator body) {
        return new Task(device, new Task.OnNumbers(body), Task.options(false));
    }

    private Task text(Task.TextFunction body) {
        return new Task(device, new Task.OnText(body), Task.options(true));
    }

    private static List<byte[]> randomTexts(int count) {
        Random random = new Random(7);
        String[] pieces = {"a", "Zz", " ", "42", "-", "é", "ß", "İ", "語", "😀", "\0", "0.5"};
        List<byte[]> texts = new ArrayList<>();
        for (int row = 0; row < count; row++) {
            StringBuilder text = new StringBuilder();
            for (int left = random.nextInt(30); left > 0; left--)
                text.append(pieces[random.nextInt(row % 3 == 0 ? 12 : 5)]);
            byte[] bytes = text.toString().getBytes(UTF_8);
            if (row % 17 == 0 && bytes.length > 0)
                bytes[random.nextInt(bytes.length)] = (byte) (0x80 + random.nextInt(128));
            texts.add(row % 50 == 1 ? null : bytes);
        }
        return texts;
    }

    @Test
    void integerArithmeticOnEdgeValues() {
        try (Task task = numbers((a, b) -> {
            int i = (int) a;
            int j = (int) b;
            long[] values = {
                a + b,
                a - b,
                a * b,
                -a,
                a << b,
                a >> b,
                a >>> b,
                a & b,
                a | b,
                a ^ b,
                b == 0 ? 0 : a / b,
                b == 0 ? 0 : a % b,
                i + j,
                i - j,
                (long) (i * j),
                -i,
                i << j,
                i >> j,
                i >>> j,
                j == 0 ? 0 : i / j,
                j == 0 ? 0 : i % j,
                (byte) i,
                (char) i,
                (short) i,
                Long.compare(a, b),
                i + 1 > i ? 1 : 0,
                Math.multiplyHigh(a, b),
                Long.bitCount(a),
                Integer.bitCount(i),
                Long.numberOfLeadingZeros(a),
                Integer.numberOfLeadingZeros(i),
                Integer.numberOfTrailingZeros(i)
            };
            long hash = mix(mix(mix(mix(0, (double) (float) a), (double) a), (double) (float) i), (double) i);
            for (long value : values) hash = mix(hash, value);
            return hash;
        })) {
            task.evaluate(INTEGERS, INTEGERS).assertAgrees(1);
        }
    }

    @Test
    void floatingArithmeticOnEdgeValues() {
        try (Task task = numbers((a, b) -> {
            double x = Double.longBitsToDouble(a);
            double y = Double.longBitsToDouble(b);
            float f = (float) x;
            float g = (float) y;
            double[] values = {
                x + y,
                x - y,
                x * y,
                x / y,
                x % y,
                -x,
                x * y + x,
                x * x - y * y,
                f + g,
                f - g,
                f * g,
                f / g,
                f % g,
                -f,
                f * g + f,
                Math.abs(x),
                Math.abs(f),
                Math.sqrt(x),
                Math.floor(x),
                Math.ceil(x),
                Math.rint(x),
                Math.min(x, y),
                Math.max(f, g),
                Math.signum(x),
                x < y ? 1 : 0,
                x >= y ? 1 : 0,
                f > g ? 1 : 0,
                f <= g ? 1 : 0,
                x == y ? 1 : 0,
                (int) x,
                (int) f,
                StrictMath.cbrt(x),
                StrictMath.hypot(x, y)
            };
            long hash = mix(mix(mix(0, (long) x), (long) f), Math.round(x));
            for (double value : values) hash = mix(hash, value);
            return hash;
        })) {
            task.evaluate(DOUBLES, DOUBLES).assertAgrees(0.9);
        }
    }

    @Test
    void transcendentalsAreWithinTheirPromiseIfFast() {
        long[] inputs = LongStream.concat(
                        Arrays.stream(DOUBLES), Arrays.stream(bits(new Random(3).doubles(200, -9, 9))))
                .toArray();
        try (Task task = fast((which, a) -> {
            double x = Double.longBitsToDouble(a);
            double[] values = {
                Math.sin(x),
                Math.cos(x),
                Math.tan(x),
                Math.asin(x),
                Math.acos(x),
                Math.atan(x),
                Math.sinh(x),
                Math.cosh(x),
                Math.tanh(x),
                Math.exp(x),
                Math.expm1(x),
                Math.log(x),
                Math.log10(x),
                Math.log1p(x),
                Math.cbrt(x),
                Math.atan2(x, -0.0),
                Math.atan2(1.5, x),
                Math.pow(x, 2.5),
                Math.pow(x, -3),
                Math.pow(1, x),
                Math.pow(-1, x),
                Math.pow(-0.0, x),
                Math.pow(2, x)
            };
            return Double.doubleToLongBits(values[(int) which]);
        })) {
            task.evaluate(upTo(23), inputs);
            assertThat(task.tally()).containsOnlyKeys(RowStatus.VALUE);
            for (int row = 0; row < task.results.rowCount(); row++) {
                long expected = task.onJvm(row).bits();
                double exact = Double.longBitsToDouble(expected);
                // The JVM is itself up to one ulp from the correctly rounded value.
                long slack = exact == 0 || !Double.isFinite(exact) ? 0 : 3;
                assertThat(task.results.getLong(row) - expected)
                        .as(
                                "function %d of %s",
                                row / inputs.length, Double.longBitsToDouble(inputs[row % inputs.length]))
                        .isBetween(-slack, slack);
            }
        }
    }

    @Test
    void wholePowersAndTheirLogarithmsAreExactEvenIfFast() {
        try (Task task = fast((base, n) ->
                mix(mix(0, Math.pow((double) base, (double) n)), Math.log10(Math.pow(10, (double) n))))) {
            task.evaluate(new long[] {-7, -2, 0, 3, 5, 10}, upTo(18)).assertAgrees(1);
        }
    }

    @Test
    void arrayCopiesAtEveryAlignmentAndOverlap() {
        byte[] shared = "the quick brown fox jumps over the lazy dog".getBytes(UTF_8);
        try (Task task = numbers((a, b) -> {
            int from = (int) a % 11;
            int to = (int) a / 11;
            byte[] bytes = shared.clone();
            System.arraycopy(bytes, from, bytes, to, (int) b);
            System.arraycopy(shared, to, bytes, from + 20, (int) b / 2);
            char[] chars = new String(shared, UTF_8).toCharArray();
            System.arraycopy(chars, from, chars, to, (int) b);
            Object[] boxes = new Object[40];
            System.arraycopy(new Long[] {1L, 2L, null, 4000L}, from % 2, boxes, to, 3);
            return mix(
                    mix((long) Arrays.hashCode(bytes), (long) Arrays.hashCode(chars)), (long) Arrays.hashCode(boxes));
        })) {
            task.evaluate(upTo(121), upTo(26)).assertAgrees(1);
        }
    }

    @Test
    void aStoreThatTheJvmRejectsBailsOut() {
        try (Task task = numbers((a, b) -> {
            Object[] cells = a % 2 == 0 ? new Number[1] : new String[1];
            cells[0] = a;
            return 1;
        })) {
            task.evaluate(upTo(8), ONE).assertAgrees(0.5);
        }
    }

    @Test
    void textInAllOfUnicodeAndBeyond() {
        try (Task task = text(text -> text == null || text.isEmpty()
                ? null
                : text.substring(1).toUpperCase(Locale.ROOT) + text.length() + text.charAt(0))) {
            task.evaluate(randomTexts(3000)).assertAgrees(0.95);
        }
    }

    @Test
    void exceptionsThatTheFunctionCatches() {
        try (Task task = text(text -> {
            try {
                return Integer.toHexString(Integer.parseInt(text.trim()));
            } catch (NumberFormatException e) {
                return e.getMessage();
            } catch (NullPointerException e) {
                return "none";
            }
        })) {
            task.evaluate(randomTexts(1000)).assertAgrees(0.95);
        }
    }

    @Test
    void rowsRetryWithMoreHeapAndOutput() {
        List<byte[]> counts = IntStream.range(0, 700)
                .mapToObj(row -> Integer.toString(row == 5 ? 3_000_000 : row % 100 == 0 ? 60_000 : row)
                        .getBytes(UTF_8))
                .toList();
        try (Task task = text(text -> "xyz".repeat(Integer.parseInt(text)))) {
            assertThat(task.evaluate(counts).assertAgrees(0.99).tally()).containsEntry(RowStatus.OUT_OF_HEAP, 1);
        }
    }

    @Test
    void resultsPastTwoGibibytesAreComputedAsTheOutputEmpties() {
        int rows = 5600;
        try (Task task = text(text -> text.repeat(40_000))) {
            task.evaluate(Collections.nCopies(rows, "0123456789".getBytes(UTF_8)));
            long fromKernels = 0;
            for (int row = 0; row < rows; row++) {
                if (task.results.status(row).finished()) {
                    fromKernels += task.results.binaryLength(row);
                    if (row % 50 == 0)
                        assertThat(task.results.getBytes(row))
                                .isEqualTo(task.onJvm(row).bytes());
                } else if (task.kernel.review(0, ALLOWED) == Verdict.RECOMPUTE) {
                    task.evaluateFrom(row + 1);
                }
            }
            assertThat(fromKernels).isGreaterThan(1L << 31);
        }
    }

    @Test
    void checksums() {
        try (Task task = text(text -> {
            CRC32 crc = new CRC32();
            Adler32 adler = new Adler32();
            crc.update(String.valueOf(text).getBytes(UTF_8));
            crc.update(200);
            adler.update(String.valueOf(text).repeat(9).getBytes(UTF_8));
            return crc.getValue() + " " + adler.getValue();
        })) {
            task.evaluate(randomTexts(300)).assertAgrees(0.95);
        }
    }

    private static long branch(long value) {
        return value < 2 ? value : branch(value - 1) + (value % 3 == 0 ? branch(value - 2) : 1);
    }

    /** Rows of one warp return from different depths, and some go too deep. */
    @Test
    void unevenRecursion() {
        try (Task task = numbers((a, b) -> branch(a) + descend(b * b * b))) {
            task.evaluate(upTo(16), upTo(20)).assertAgrees(0.1);
        }
    }

    private static double wander(long[] visits, int depth, double weight, String path) {
        visits[0]++;
        if (depth == 0 && visits[0] % 7 == 0) throw new IllegalStateException(path);
        double sum = weight;
        for (int child = 0; child < (depth + visits[0]) % 3 && depth > 0; child++) {
            try {
                sum += wander(visits, depth - 1, weight * 1.5 + child, path + child) * path.length();
            } catch (IllegalStateException e) {
                if (depth % 2 == 1) throw e;
                sum -= e.getMessage().hashCode();
            }
        }
        return sum;
    }

    @Test
    void aFunctionThatCallsItselfKeepsItsLoopsValuesAndHandlers() {
        try (Task task = numbers((a, b) -> Double.doubleToLongBits(wander(new long[] {b}, 2 * (int) a, b, "")))) {
            task.evaluate(upTo(8), upTo(30)).assertAgrees(0.95);
        }
    }

    private static long ping(long depth) {
        return depth <= 0 ? 1 : ping(depth - 9) % 5 + pong(depth - 1) * 3 + pong(depth / 9 - 1);
    }

    private static long pong(long depth) {
        long sum = depth;
        for (int turn = 0; turn < 2 && depth > 0; turn++)
            sum = sum * 7 + (turn == 0 ? ping(depth - 5) : pong(depth / 8));
        return sum + Long.toString(sum).length();
    }

    @Test
    void functionsThatCallEachOtherAndThemselves() {
        try (Task task = numbers((a, b) -> ping(a + b))) {
            task.evaluate(upTo(20), upTo(20)).assertAgrees(0.95);
        }
    }

    /** Asked for one bit of a sum that grows with the square of a loop's turns, nvJitLink divides by zero. */
    @Test
    void aLoopThatEndsOnTheParityOfAQuadraticSum() {
        List<LongPredicate> parities =
                List.of(sum -> ((int) sum & 1) == 0, sum -> sum % 2 == 0, sum -> (int) sum * Integer.MIN_VALUE == 0);

        for (LongPredicate even : parities) {
            try (Task task = numbers((a, b) -> {
                long sum = -1;
                for (long step = 0; step >= 0 && !even.test(sum); step--) sum += step;
                return a + sum;
            })) {

                task.evaluate(upTo(4), upTo(4)).assertAgrees(1);
            }
        }
    }

    /** These two once ruined a GPU's context. The second batch has rows that the profile has not seen. */
    @ParameterizedTest
    @ValueSource(strings = {"P128", "P131"})
    void aLargeMethodWithDeeplyNestedHandlers(String name, @TempDir Path folder) throws Exception {
        Map<String, String> source = Map.of(name, Resources.read(name + ".java.txt"));
        try (URLClassLoader loader = SourceCompiler.preferred().compile(source, folder);
                Task task = numbers((LongBinaryOperator)
                        loader.loadClass(name).getConstructor().newInstance())) {
            task.evaluate(upTo(3), upTo(3)).assertAgrees(0);
            task.evaluate(INTEGERS, INTEGERS).assertAgrees(0.5);
            assertThat(task.declined).isEmpty();
        }
    }

    @Test
    void arraysOfLongsAndDoublesAreComparedToTheirEnds() {
        try (Task task = numbers((a, b) -> {
            double x = Double.longBitsToDouble(a);
            double y = Double.longBitsToDouble(b);
            long hash = Arrays.equals(new long[] {7, a}, new long[] {7, b}) ? 1 : 2;
            hash = hash * 31 + Arrays.mismatch(new long[] {0, 7, 8, a}, 1, 4, new long[] {7, 8, b}, 0, 3);
            return hash * 31 + Arrays.compare(new double[] {7, Double.NaN, x}, new double[] {7, Double.NaN, y});
        })) {
            task.evaluate(DOUBLES, DOUBLES).assertAgrees(1);
        }
    }

    private static long descend(long depth) {
        return depth == 0 ? 1 : (descend(depth - 1) * 3) ^ depth;
    }

    @Test
    void endlessLoopsAndDeepRecursionBailOut() {
        try (Task task = numbers((a, b) -> {
            long value = a;
            while (a == 3 && value != 0) value = value * 5 | 1;
            return descend(a == 4 ? 1_000_000 : a) + value;
        })) {
            assertThat(task.evaluate(upTo(10), ONE).assertAgrees(0.8).tally())
                    .containsEntry(RowStatus.COLD, 1)
                    .containsEntry(RowStatus.TOO_DEEP, 1);
        }
    }

    @Test
    void batchesThatStayColdGrowTheProgramThoughNoUserCodeRunsBetweenThem() {
        RowFunction function =
                new Task.OnNumbers((a, b) -> b == 1 ? a : Long.toString(a * b).hashCode());
        try (Task task = new Task(device, function, new KernelOptions("test", true, false, false, false, () -> {}))) {
            for (long[] second : List.of(ONE, new long[] {77})) {
                for (int batch = 0; batch < 2; batch++) {
                    task.evaluate(upTo(100), second);
                    while (task.kernel.isBuilding()) LockSupport.parkNanos(1_000_000);
                }
                task.evaluate(upTo(100), second).assertAgrees(1);
            }
        }
    }

    @Test
    void aRegexGoesOverTwoHundredCallsDeep() {
        Pattern pairs = Pattern.compile("(?:a|b(c)?)*d");
        try (Task task = text(text -> String.valueOf(pairs.matcher(text).matches()))) {
            task.evaluate(IntStream.range(0, 64)
                            .mapToObj(row -> ("ab".repeat(row % 24) + "d").getBytes(UTF_8))
                            .toList())
                    .assertAgrees(1);
        }
    }

    private record Link(long value, String text, Link next) {}

    /** Each allocates over twice the largest heap. */
    @Test
    void rowsNeedOnlyWhatIsLive() {
        try (Task task = numbers((a, b) -> {
            long sum = 0;
            for (int turn = 0; turn < 2100; turn++)
                sum += Arrays.hashCode(Arrays.copyOfRange(new long[1000 + turn % 7], 0, (int) a));
            return sum;
        })) {
            task.evaluate(upTo(4), ONE).assertAgrees(1);
        }
        try (Task task = numbers((a, b) -> {
            // Older objects, carried values and cycles all reach what is new.
            Object[] kept = new Object[8];
            Link last = new Link(a, "", null);
            for (int turn = 0; turn < 2100; turn++) {
                long[] large = new long[1100];
                large[turn % 1100] = last.value() * 31 + turn;
                last = new Link(large[turn % 1100], "n" + turn, turn % 50 == 0 ? null : last);
                Object[] ring = {null, last, turn % 9 == 0 ? large : null};
                ring[0] = ring;
                if (turn % 3 == 0) kept[(int) (last.value() & 7)] = ring;
            }
            long hash = 0;
            for (Object each : kept) {
                if (!(each instanceof Object[] ring) || ring[0] != ring) continue;
                for (Link link = (Link) ring[1]; link != null; link = link.next())
                    hash = hash * 31 + link.value() + link.text().hashCode();
            }
            return hash;
        })) {
            task.evaluate(upTo(4), ONE).assertAgrees(1);
        }
    }

    private static long[] grow(int depth, long seed) {
        if (depth == 0) return new long[] {seed + new long[600 + (int) (seed & 1)].clone().length};
        long[] left = grow(depth - 1, seed * 3);
        long[] right = grow(depth - 1, left[0] + 1);
        return new long[] {left[0] ^ right[0] * 5};
    }

    @Test
    void recursionGivesMemoryBackToo() {
        try (Task task = numbers((a, b) -> grow(11, a)[0])) {
            task.evaluate(upTo(4), ONE).assertAgrees(1);
        }
    }

    @Test
    void aLongRowGetsTheStepsThatItsProfileTookAndCanBeStopped() {
        try (Task task = numbers((a, b) -> {
            long value = a;
            for (int turn = 0; turn < 20_000_000; turn++) value = value * 31 + (value >>> 7);
            return value;
        })) {
            task.evaluate(upTo(3), ONE).assertAgrees(1);
            assertThat(task.abandonAgain().results.status(2)).isIn(RowStatus.PENDING, RowStatus.OUT_OF_STEPS);
            task.evaluateFrom(0).assertAgrees(1);
        }
    }

    @Test
    void aLongRowMayUseExactMath() {
        try (Task task = numbers((a, b) -> {
            double sum = a;
            for (int turn = 0; turn < 400_000; turn++) sum += turn % 1000 == 0 ? Math.sin(sum) : 0.25;
            return Double.doubleToLongBits(sum);
        })) {
            task.evaluate(upTo(3), ONE).assertAgrees(1);
        }
    }

    @Test
    void aLaterBatchWithNewCodeRebuildsTheKernel() {
        try (Task task = numbers((a, b) -> b == 1 ? a : Long.toString(a, 7).hashCode())) {
            task.evaluate(upTo(100), ONE).assertAgrees(1);
            task.evaluate(upTo(100), new long[] {2}).assertAgrees(1);
        }
    }

    @Test
    void aWriteByABailedRowIsSeenBeforeTheNextValue() {
        long[] modulus = {10};
        try (Task task = numbers((a, b) -> {
            if (a == 50) modulus[0] = 7;
            return a % modulus[0];
        })) {
            task.evaluate(upTo(100), ONE);
            assertThat(task.results.status(50)).isEqualTo(RowStatus.COLD);
            assertThat(task.kernel.review(0, ALLOWED)).isEqualTo(Verdict.KEEP);
            task.onJvm(50);
            assertThat(task.kernel.review(0, ALLOWED)).isEqualTo(Verdict.RECOMPUTE);
            task.evaluateFrom(51).assertAgrees(0.49);
        }
    }

    @Test
    void aLazyValueIsFilledByTheJvmAndThenRead() {
        long[][] lazy = {null};
        try (Task task = numbers((a, b) -> {
            if (lazy[0] == null) lazy[0] = new long[] {3, 4};
            return a * lazy[0][(int) (a % 2)];
        })) {
            assertThat(task.evaluate(upTo(100), ONE).tally()).doesNotContainKey(RowStatus.VALUE);
            task.onJvm(0);
            assertThat(task.kernel.review(0, ALLOWED)).isEqualTo(Verdict.RECOMPUTE);
            task.evaluateFrom(1).assertAgrees(0.99);
        }
    }

    @Test
    void aFunctionThatAlwaysBailsOutIsDeclinedWithItsReason() {
        try (Task task = numbers((a, b) -> System.nanoTime())) {
            for (int batch = 0; batch < 6; batch++) task.evaluate(upTo(10), ONE);
            assertThat(task.declined.orElseThrow()).contains("native method java.lang.System.nanoTime");
        }
    }

    @Test
    void aKilledTaskGivesNoReasonToDecline() {
        KernelOptions killed = new KernelOptions("test", false, true, false, false, () -> {
            throw new CancellationException("killed");
        });
        try (Task task = new Task(device, new Task.OnNumbers((a, b) -> a + b), killed)) {
            assertThatThrownBy(() -> task.evaluate(upTo(10), ONE)).hasMessage("killed");
            assertThat(task.declined).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void transcendentalsPassALongerProbe(boolean showsNans) {
        // The others have the code of their strict twins.
        List<MathFunction> functions = MathFunction.all().stream()
                .filter(function -> function.isIntrinsic() || (function.isStrict() && !showsNans))
                .toList();
        assertThat(functions).hasSizeGreaterThanOrEqualTo(7);
        assertThat(MathSweep.refusals(device, functions, showsNans, 100_000)).isEmpty();
    }

    @Test
    void transcendentalsHaveTheJvmsBits() {
        long[] inputs = LongStream.concat(
                        Arrays.stream(DOUBLES), Arrays.stream(bits(new Random(5).doubles(2000, -9, 9))))
                .toArray();
        try (Task task = numbers((a, b) -> {
            double x = Double.longBitsToDouble(a);
            long hash = mix(mix(mix(0, Math.sin(x)), Math.atan2(x, 3)), Math.pow(x, 0.5) + Math.log(10));
            return mix(mix(mix(hash, Math.cbrt(x)), Math.tanh(x)), StrictMath.log(x));
        })) {
            task.evaluate(inputs, ONE).assertAgrees(1);
        }
    }

    @Test
    void aFusedMultiplyAddIsOneOperation() {
        LongBinaryOperator body = (a, b) -> {
            double x = Double.longBitsToDouble(a);
            double y = Double.longBitsToDouble(b);
            float f = (float) x;
            return mix(mix(0, Math.fma(x, y, -(x * y))), Math.fma(f, (float) y, 0.1f) + Math.fma(0.1, 10, -1));
        };
        try (Task task = numbers(body)) {
            task.evaluate(DOUBLES, DOUBLES).assertAgrees(1);
            assertThat(Specialization.of(new Task.OnNumbers(body))
                            .latest()
                            .orElseThrow()
                            .allocates())
                    .isFalse();
        }
    }

    @Test
    void aNanThatShowsHasTheJvmsBits() {
        long[] inputs = LongStream.concat(Arrays.stream(DOUBLES), Arrays.stream(Nanful.ODD_NANS))
                .toArray();
        long[] choices =
                LongStream.range(0, (long) Nanful.OPERATIONS * inputs.length).toArray();
        try (Task task = numbers((a, choice) ->
                Nanful.apply((int) (choice / inputs.length), a, inputs[(int) (choice % inputs.length)]))) {
            task.evaluate(inputs, choices).assertAgrees(0.9);
        }
    }

    @Test
    void aFirstNanGetsAKernelThatKnowsItsBits() {
        LongBinaryOperator body = (a, b) -> Float.floatToRawIntBits(0f / (float) a);
        try (Task task = numbers(body)) {
            Specialization specialization = Specialization.of(new Task.OnNumbers(body));
            task.evaluate(new long[] {1, 2, 3}, ONE).assertAgrees(1);
            assertThat(specialization.latest().orElseThrow().showsNans()).isFalse();
            task.evaluate(new long[] {1, 0, 3}, ONE).assertAgrees(1);
            assertThat(specialization.latest().orElseThrow().showsNans()).isTrue();
        }
    }
}
