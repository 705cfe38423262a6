package io.warpfuse.compiler.pass;

import static io.warpfuse.compiler.Subject.count;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.Subject;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import java.util.Optional;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import scala.Option;

/** What the passes achieve together on real code, whose answers must stay those of the JVM. */
class OptimizerTest {
    private record Ruler(int unit) {
        long measure(long length) {
            long[] marks = new long[100 + (int) (length & 7)];
            marks[(int) (length % 100)] = unit;
            for (int mark = 1; mark < marks.length; mark++) marks[mark] += marks[mark - 1] * 3 + unit;
            return marks[3] ^ marks[99];
        }
    }

    @Test
    void aCallThatMakesArraysAndGivesANumberStaysSoThatTheyAreFreed() {
        Subject subject = Subject.profiled(
                x -> {
                    long sum = 0;
                    for (int turn = 0; turn < 200; turn++) sum += new Ruler(turn).measure(x + turn);
                    return sum;
                },
                1);
        Program program = subject.lowered();
        assertThat(program.graphs()).anyMatch(graph -> graph.method().name().equals("measure"));
        subject.assertAnswers(program, 1, 2);
    }

    static final class Cell {
        long value;
        Cell next;
    }

    @Nested
    class FoldConstantsTest {
        @Test
        void leavesAUsersFieldsAsData() {
            Cell cell = new Cell();
            Subject subject = Subject.profiled(x -> cell.value + x, 1);
            Program program = subject.optimized();
            cell.value = 40;
            subject.assertAnswers(program, 2);
        }
    }

    @Nested
    class RemoveReloadsTest {
        private static long reads(Program program) {
            return program.graphs().stream()
                    .flatMap(Graph::instructions)
                    .filter(value ->
                            value.op() == Op.GET_FIELD && value.field().name().equals("value"))
                    .count();
        }

        private static Cell[] cells(long x) {
            Cell first = new Cell();
            return new Cell[] {first, x % 2 == 0 ? first : new Cell()};
        }

        private static void bump(Cell cell, long times) {
            if (times == 0) return;
            cell.value++;
            bump(cell, times - 1);
        }

        @Test
        void keepsALoadAcrossStoresToNewerObjects() {
            Cell shared = new Cell();
            Subject subject = Subject.profiled(
                    x -> {
                        long sum = shared.value;
                        Cell[] made = new Cell[3];
                        for (int i = 0; i < x; i++) {
                            Cell cell = new Cell();
                            cell.value = i;
                            made[i] = cell;
                            sum += shared.value + cell.value;
                        }
                        return sum + made.length;
                    },
                    3);
            assertThat(reads(subject.optimized())).isOne();
            subject.assertAnswers(subject.optimized(), 0, 3);
        }

        @Test
        void loadsAgainAfterWhateverMayStoreThere() {
            Subject subject = Subject.profiled(
                    x -> {
                        Cell[] cells = cells(x);
                        Cell read = cells[0];
                        Cell written = cells[1];
                        long seen = read.value;
                        written.value = 1;
                        seen = seen * 10 + read.value;
                        if (x > 1) written.value = 2;
                        seen = seen * 10 + read.value;
                        for (int i = 0; i < 2; i++) {
                            seen = seen * 10 + read.value;
                            written.value++;
                        }
                        seen = seen * 10 + read.value;
                        bump(written, 2);
                        return seen * 10 + read.value;
                    },
                    0,
                    1,
                    2,
                    3);
            subject.assertAnswers(subject.optimized(), 0, 1, 2, 3);
        }
    }

    @Nested
    class SimplifyFlowTest {
        @Test
        void dropsWorkThatCanOnlyEndInABailOut() {
            Subject subject = Subject.profiled(x -> x > 0 ? x : x * x * x + System.nanoTime(), 1);
            assertThat(subject.specialized().toString()).contains("lmul");
            assertThat(subject.optimized().toString()).doesNotContain("lmul").contains("bail");
        }
    }

    @Nested
    class InlineTest {
        private static long checked(long x) {
            if (x < 0) throw new IllegalArgumentException();
            return x * 2;
        }

        private static long factorial(long n) {
            return n < 2 ? 1 : n * factorial(n - 1);
        }

        @Test
        void sendsACalleesThrowToTheCallersHandler() {
            Subject subject = Subject.profiled(
                    x -> {
                        try {
                            return checked(x);
                        } catch (IllegalArgumentException e) {
                            return 99;
                        }
                    },
                    1,
                    -1);
            Program program = subject.specialized();
            program.graphs().forEach(new Inline(program, (call, callee) -> true)::run);
            assertThat(count(program, Op.CALL)).isZero();
            subject.assertAnswers(program, 4, -4);
        }

        @Test
        void leavesRecursionAsACall() {
            Subject subject = Subject.profiled(InlineTest::factorial, 3);
            Program program = subject.optimized();
            assertThat(program.recursive()).hasSize(1);
            subject.assertAnswers(program, 0, 1, 10);
        }
    }

    @Nested
    class RemoveDeadCatchesTest {
        @Test
        void keepsOnlyTheEdgesOfCallsThatCanThrow() {
            Subject subject = Subject.profiled(
                    x -> {
                        try {
                            return Long.signum(x) + Math.addExact(x, 1);
                        } catch (ArithmeticException e) {
                            return 0;
                        }
                    },
                    1,
                    Long.MAX_VALUE);
            Program program = subject.specialized();
            RemoveDeadCatches.run(program);
            assertThat(program.graphs().stream()
                            .flatMap(graph -> graph.blocks().stream())
                            .filter(block -> block.exit().type() == Exit.Type.CATCH)
                            .map(block -> block.instructions()
                                    .get(block.instructions().size() - 1)
                                    .method()
                                    .name()))
                    .containsExactly("addExact");
            subject.assertAnswers(program, -2, Long.MAX_VALUE);
        }
    }

    @Nested
    class ScalarReplaceTest {
        @Test
        void keepsFieldsInValuesAcrossBranchesAndLoops() {
            Subject subject = Subject.profiled(
                    x -> {
                        Cell total = new Cell();
                        for (int i = 0; i < x; i++) {
                            Cell fresh = new Cell();
                            if (i % 2 == 0) fresh.value = i;
                            total.value += fresh.value + 1;
                        }
                        return total.value;
                    },
                    5);
            Program program = subject.optimized();
            assertThat(count(program, Op.NEW)).isZero();
            subject.assertAnswers(program, 0, 1, 2, 9);
        }

        @Test
        void keepsObjectsThatAreLinkedAtRunTime() {
            Subject subject = Subject.profiled(
                    x -> {
                        Cell head = null;
                        for (int i = 0; i < x; i++) {
                            Cell cell = new Cell();
                            cell.next = head;
                            cell.value = i;
                            head = cell;
                        }
                        long digits = 0;
                        for (; head != null; head = head.next) digits = digits * 10 + head.value;
                        return digits;
                    },
                    3);
            subject.assertAnswers(subject.optimized(), 0, 1, 6);
        }
    }

    @Nested
    class SplitMergesTest {
        @Test
        void removesBoxesAndOptionsThatMergeWithNothing() {
            Subject subject = Subject.profiled(
                    x -> {
                        Long boxed = x % 3 == 0 ? null : (Long) (x * 1000);
                        long java = Optional.ofNullable(boxed)
                                .map(v -> v + 1)
                                .filter(v -> v > 1500)
                                .orElse(-1L);
                        Option<Long> scala = Option.apply(boxed);
                        return java + (scala.isEmpty() ? 0 : scala.get());
                    },
                    0,
                    1,
                    2);
            Program program = subject.lowered();
            assertThat(count(program, Op.NEW)).as("%s", program).isZero();
            subject.assertAnswers(program, 0, 1, 2, 3, 4);
        }

        @Test
        void seesAStoreThatComesAfterTheMerge() {
            Subject subject = Subject.profiled(
                    x -> {
                        Cell first = new Cell();
                        Cell chosen = x > 0 ? first : new Cell();
                        first.value = 5;
                        return chosen.value;
                    },
                    0,
                    1);
            subject.assertAnswers(subject.optimized(), 0, 1);
        }
    }
}
