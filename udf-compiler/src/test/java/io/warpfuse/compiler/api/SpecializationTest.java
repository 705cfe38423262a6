package io.warpfuse.compiler.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.Subject;
import io.warpfuse.compiler.Subject.Function;
import io.warpfuse.compiler.TestRow;
import io.warpfuse.compiler.interpret.Interpreter;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.reason.RowReason;
import io.warpfuse.compiler.snapshot.CopyBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SpecializationTest {
    private static long rate = 1;

    private static CompiledProgram build(Function function, Integer... rows) {
        Specialization specialization = Specialization.of(function);
        specialization.observe(function, List.of(rows), row -> new TestRow(row).row);
        return specialization.build();
    }

    private static Function threshold(long limit, String secret) {
        return new Function(x -> x > limit ? secret.length() : "a literal */ \" ??/".hashCode());
    }

    @Test
    void capturedValuesAndTextStayOutOfTheSource() {
        CompiledProgram first = build(threshold(987654321, "hunter2"), 1);
        assertThat(first.source(true)).doesNotContain("987654321", "hunter2", "literal");
        assertThat(build(threshold(5, "other"), 1)).isSameAs(first);
    }

    @Test
    void theSourceDoesNotDependOnTheOrderOfRows() {
        Number[] numbers = {1, 2.5, 3L};
        LongUnaryOperator body = x -> numbers[(int) x].longValue();
        Subject forward = Subject.profiled(body, 0, 1, 2);
        Subject backward = Subject.profiled(body, 2, 1, 0);
        var entry = Interpreter.entryOf(forward.function);
        assertThat(CompiledProgram.build(entry, forward.profile, 1).source(true))
                .isEqualTo(CompiledProgram.build(entry, backward.profile, 1).source(true));
    }

    @Test
    void objectsThatChangeWhileTheyAreProfiledGiveARightProgram() throws InterruptedException {
        Map<Long, Number> map = new HashMap<>();
        Subject subject = new Subject(x -> map.getOrDefault(x, 0).longValue() + map.size());
        AtomicBoolean racing = new AtomicBoolean(true);
        Thread writer = new Thread(() -> {
            for (long key = 0; racing.get(); key++) {
                if (key % 5000 == 0) map.clear();
                map.put(key % 5000, key % 2 == 0 ? (Number) key : (Number) 0.5);
            }
        });
        writer.start();
        for (int row = 0; row < 3000; row++) subject.interpret(row);
        Program program = subject.lowered();
        racing.set(false);
        writer.join();
        for (long row = 0; row < 100; row++) {
            if (subject.statusIn(program, row).finished()) subject.assertAnswers(program, row);
        }
        map.clear();
        map.put(1L, 7L);
        subject.interpret(1);
        subject.assertAnswers(subject.lowered(), 1);
    }

    @Test
    void aLongRowCountsOnlyIfItEnds() {
        Function function = new Function(x -> {
            long value = 1;
            for (long turn = 0; turn != x; turn++) value *= 3;
            return value;
        });
        assertThat(new DryRun(function, List.of(new TestRow(2_000_000).row)).promising())
                .isOne();
        DryRun mixed = new DryRun(
                function,
                LongStream.range(-1, 9).mapToObj(x -> new TestRow(x).row).toList());
        assertThat(mixed.tried()).isEqualTo(10);
        assertThat(mixed.promising()).isEqualTo(9);
        assertThat(mixed.obstacles())
                .singleElement()
                .matches(obstacle -> obstacle.reason().code() == RowReason.RUNS_LONG);
    }

    @Test
    void aNewPathMakesANewGeneration() {
        Function function = new Function(x -> x > 0 ? x : Long.toString(x).length());
        assertThat(build(function, 1).generation()).isOne();
        assertThat(build(function, 2).generation()).isOne();
        assertThat(build(function, -20).generation()).isEqualTo(2);
    }

    @Test
    void aSnapshotSeesEveryKindOfLaterWrite() {
        long[] cells = {1};
        Map<Long, Long> map = new HashMap<>(Map.of(1L, 2L));
        Function function = new Function(x -> cells[0] * rate + map.getOrDefault(x, 0L));
        CompiledProgram program = build(function, 1, 2);
        for (Runnable write :
                List.<Runnable>of(() -> cells[0]++, () -> rate++, () -> map.put(1L, 3L), () -> map.put(2L, 1L))) {
            Snapshot snapshot = program.snapshot(function);
            assertThat(snapshot.isCurrent()).isTrue();
            write.run();
            assertThat(snapshot.isCurrent()).isFalse();
        }
    }

    private static Function lookup(Map<Long, Long> shared, long[] own, long[] other) {
        return new Function(x -> shared.getOrDefault(x, own[0]) + (own == other ? 1 : other[0]));
    }

    @Test
    void tasksShareAnImageOnlyIfAKernelCouldNotTellThemApart() {
        Map<Long, Long> shared = new HashMap<>(Map.of(1L, 2L));
        Function first = lookup(shared, new long[] {5}, new long[] {5});
        CompiledProgram program = build(first, 1, 2);
        Snapshot original = program.snapshot(first);

        long[] own = {5};
        Snapshot alike = program.snapshot(lookup(shared, own, new long[] {5}));
        assertThat(alike.image()).isSameAs(original.image());
        own[0] = 6;
        assertThat(alike.isCurrent()).isFalse();
        assertThat(original.isCurrent()).isTrue();

        long[] aliased = {5};
        Snapshot withAlias = program.snapshot(lookup(shared, aliased, aliased));
        assertThat(withAlias.image()).isNotSameAs(original.image());
        assertThat(program.snapshot(lookup(shared, own, own)).image()).isNotSameAs(withAlias.image());
    }

    /** As a task's copy of a broadcast. */
    private static final class Fetching implements LongUnaryOperator {
        long[][] value;

        @Override
        public long applyAsLong(long x) {
            return value[(int) x][0];
        }
    }

    @Test
    void tasksThatFetchTheSameValueShareItsImageWhicheverWayTheyOverlap() {
        Fetching profiled = new Fetching();
        profiled.value = new long[100][10];
        CompiledProgram program = build(new Function(profiled), 1);
        List<Snapshot> fetched = new ArrayList<>();
        for (int wave = 0; wave < 3; wave++) {
            List<Runnable> renewals = new ArrayList<>();
            for (int task = 0; task < 3; task++) {
                Fetching body = new Fetching();
                Function function = new Function(body);
                Snapshot unfetched = program.snapshot(function);
                body.value = profiled.value;
                renewals.add(() -> fetched.add(program.renew(function, unfetched)));
                if (fetched.isEmpty()) renewals.remove(0).run();
            }
            renewals.forEach(Runnable::run);
        }
        assertThat(fetched)
                .hasSize(9)
                .allMatch(each ->
                        each.isCurrent() && each.image() == fetched.get(0).image());
    }

    private static final class Changing implements LongUnaryOperator {
        long number;
        String text = "";
        final long[] numbers = {0};
        final String[] texts = {""};

        @Override
        public long applyAsLong(long x) {
            return x + number + text.length() + numbers[0] + texts[0].length();
        }
    }

    /** The image's task could change it back before its witness is asked. */
    @Test
    void anImageIsNotTakenForWhatItsClosureHasBecome() {
        List<Consumer<Changing>> changes = List.of(
                body -> body.number = 1,
                body -> body.text = "x",
                body -> body.numbers[0] = 1,
                body -> body.texts[0] = "x");
        for (Consumer<Changing> change : changes) {
            Changing original = new Changing();
            Changing other = new Changing();
            Function first = new Function(original);
            try (Snapshot snapshot = build(first, 1).snapshot(first);
                    CopyBudget.Account payer = CopyBudget.SHARED.open()) {
                assertThat(snapshot.mirror()
                                .compare(snapshot.image(), new Function(other), payer)
                                .filter(how -> how.agreesWith(snapshot.image().witness())))
                        .isPresent();
                change.accept(original);
                change.accept(other);
                assertThat(snapshot.mirror()
                                .compare(snapshot.image(), new Function(other), payer)
                                .filter(how -> how.agreesWith(snapshot.image().witness())))
                        .isEmpty();
            }
        }
    }

    private static Function offset(scala.math.BigInt huge) {
        return new Function(x -> x + huge.bigInteger().bitLength());
    }

    @Test
    void aFieldThatIsOnlySometimesACacheStillTellsClosuresApart() {
        Function first = offset(scala.math.BigInt.apply(2).pow(70));
        CompiledProgram program = build(first, 1);
        Snapshot original = program.snapshot(first);
        assertThat(program.snapshot(offset(scala.math.BigInt.apply(2).pow(71))).image())
                .isNotSameAs(original.image());
    }

    @Test
    void anImageHoldsOnlyTheFieldsThatAreRead() {
        record Model(long weight, Object unread) {}
        Model model = new Model(3, new long[100_000]);
        Function function = new Function(x -> x * model.weight());
        CompiledProgram program = build(function, 1);
        assertThat(program.snapshot(function).image().size()).isLessThan(1000);
        assertThat(program.allocates()).isFalse();
    }
}
