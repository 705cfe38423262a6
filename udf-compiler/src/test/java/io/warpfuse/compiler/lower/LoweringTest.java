package io.warpfuse.compiler.lower;

import static io.warpfuse.compiler.Subject.count;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.Subject;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Parser;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Rewrite;
import io.warpfuse.compiler.ir.Stage;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LoweringTest {
    static final class Sink {
        long unread;
    }

    @Test
    void aSmallBoxComesFromTheCache() {
        Rewrite.of("""
                        Cell.f(J)Ljava/lang/Long;
                        b0(v0: long):
                          v1 = box long v0
                          return v1
                        """)
                .by(program -> ExpandBoxes.run(program.root(), program.assumptions()))
                .gives("""
                        Cell.f(J)Ljava/lang/Long;
                        b0(v0: long):
                          v1 = lsub v0 -128L
                          v2 = below v1 256L
                          branch v2 b1 b2
                        b1:
                          v3 = l2i v1
                          v4 = array_load reference <[Ljava.lang.Long;> v3
                          jump b3(v4)
                        b2:
                          v5 = new java.lang.Long
                          put_field java.lang.Long.value v5 v0
                          jump b3(v5)
                        b3(v6: reference):
                          return v6
                        """);
    }

    @Test
    void aSumOfVariablesIsHiddenWhereALoopCarriesIt() {
        Rewrite.of("""
                Cell.f(I)I
                b0(v0: int):
                  jump b1(-1, 0)
                b1(v1: int, v2: int):
                  v3 = iadd v1 v2
                  v4 = iadd v2 -1
                  v5 = isub v0 v4
                  branch v5 b1(v3, v4) b2
                b2:
                  return v4
                """).by(program -> HideRunningSums.run(program.root())).gives("""
                Cell.f(I)I
                b0(v0: int):
                  jump b1(-1, 0)
                b1(v1: int, v2: int):
                  v3 = iadd v1 v2
                  v4 = iopaque v3
                  v5 = iadd v2 -1
                  v6 = isub v0 v5
                  branch v6 b1(v4, v5) b2
                b2:
                  return v5
                """);
    }

    @Test
    void anUnreadStoreGoesOnlyIfItsObjectIsNew() {
        Rewrite.of("""
                        Cell.f(LCell;)V
                        b0(v0: reference):
                          v1 = new Cell
                          put_field Cell.value v1 1L
                          put_field Cell.value v0 2L
                          return
                        """).by(DropUnreadFields::run).gives("""
                        Cell.f(LCell;)V
                        b0(v0: reference):
                          v1 = new Cell
                          put_field Cell.value v0 2L
                          return
                        """);
    }

    @Test
    void anUncaughtCallThatCanThrowGetsACatch() {
        Rewrite.of("""
                        Cell.quiet()V
                        b0:
                          return

                        Cell.fail()V
                        b0:
                          throw <java.lang.Error>

                        Cell.f()V
                        b0:
                          call Cell.quiet()V
                          call Cell.fail()V @9
                          return
                        """).by(CheckCalls::run).gives("""
                        Cell.quiet()V
                        b0:
                          return

                        Cell.fail()V
                        b0:
                          throw <java.lang.Error>

                        Cell.f()V
                        b0:
                          call Cell.quiet()V
                          call Cell.fail()V @9
                          catch b1 b3
                        b1:
                          jump b2
                        b2:
                          return
                        b3:
                          bail cold unexpected-throw @9
                        """);
    }

    @Test
    void aLoopTicksAndRecursionChecksItsDepth() {
        Rewrite.of("""
                        Cell.f(I)V
                        b0(v0: int):
                          jump b1
                        b1:
                          call Cell.f(I)V 0
                          branch v0 b1 b2
                        b2:
                          return
                        """).by(InsertBudgets::run, Stage.LOWERED).gives("""
                        Cell.f(I)V
                        b0(v0: int):
                          check_depth
                          jump b1
                        b1:
                          tick
                          call Cell.f(I)V 0
                          branch v0 b1 b2
                        b2:
                          settle_ticks
                          return
                        """);
    }

    @Test
    void besideRecursionEveryThirdNestedCallChecksTheStack() {
        StringBuilder text = new StringBuilder("Cell.f0()V\nb0:\n  call Cell.f1()V\n  return\n");
        for (int i = 1; i <= 8; i++)
            text.append("\nCell.f%d()V\nb0:\n  call Cell.f%d()V\n  return\n".formatted(i, i - 1));
        Program program = Parser.program(text.toString());
        InsertBudgets.run(program);
        assertThat(program.graphs())
                .filteredOn(graph -> graph.instructions().anyMatch(value -> value.op() == Op.CHECK_STACK))
                .extracting(graph -> graph.method().name())
                .containsExactly("f0", "f1", "f4", "f7");
    }

    @Test
    void bailOutsShareABlock() {
        Rewrite.of("""
                        Cell.f(I)V
                        b0(v0: int):
                          switch v0 [1, 2] b1 b2 b3
                        b1:
                          return
                        b2:
                          bail effect writes-array @3
                        b3:
                          bail cold not-in-profile
                        """).by(program -> ShareBails.run(program.root())).gives("""
                        Cell.f(I)V
                        b0(v0: int):
                          switch v0 [1, 2] b1 b2 b2
                        b1:
                          return
                        b2:
                          bail cold bails-out
                        """);
    }

    @Test
    @SuppressWarnings({"ReferenceEquality", "BoxedPrimitiveEquality"})
    void boxesAreSharedExactlyWhereTheJvmSharesThem() {
        long[] rows = {-129, -128, 0, 127, 128};
        Subject subject = Subject.profiled(
                x -> {
                    Object[] boxes = {(int) x, (int) x, x, x, (char) x, (char) x, (short) x, (short) x, x > 0, x > 0};
                    long same = 0;
                    for (int i = 0; i < boxes.length; i += 2) same = same * 2 + (boxes[i] == boxes[i + 1] ? 1 : 0);
                    return same;
                },
                rows);
        Program program = subject.lowered();
        assertThat(count(program, Op.BOX)).isZero();
        subject.assertAnswers(program, rows);
    }

    @Test
    void aStoreThatNothingReadsIsStillAnEffect() {
        Sink sink = new Sink();
        Subject subject = Subject.profiled(x -> (sink.unread = x) + (new Sink[] {new Sink()}).length, 0);
        Program program = subject.lowered();
        subject.assertAnswers(program, 0);
        assertThat(subject.statusIn(program, 1)).isEqualTo(RowStatus.EFFECT);
    }

    @Test
    void onlyACallThatCanThrowIsTested() {
        Subject subject = Subject.profiled(
                x -> {
                    try {
                        return x + fail(x);
                    } catch (IllegalStateException e) {
                        return fail(1 + x * x);
                    }
                },
                -3,
                2);
        Program program = subject.lowered();
        program.graphs()
                .forEach(graph -> graph.blocks()
                        .forEach(block -> block.instructions().stream()
                                .filter(value -> value.op() == Op.CALL
                                        && value.method().name().equals("fail"))
                                .forEach(call -> assertThat(block.exit().type()).isEqualTo(Exit.Type.CATCH))));
        assertThat(program.toString()).contains("LoweringTest.fail");
        subject.assertAnswers(program, -3, 2);
    }

    @Test
    void loopsAndRecursionGetBudgetsAndOtherCodeNone() {
        Program loop = Subject.profiled(x -> LongStream.range(0, x).sum(), 3).lowered();
        assertThat(count(loop, Op.TICK)).isPositive();
        Program recursive = Subject.profiled(LoweringTest::fail, 2).lowered();
        assertThat(count(recursive, Op.CHECK_DEPTH)).isOne();
        assertThat(count(recursive, Op.CHECK_STACK)).isZero();
        Program straight = Subject.profiled(x -> x * 2, 3).lowered();
        assertThat(count(straight, Op.TICK) + count(straight, Op.CHECK_STACK)).isZero();
    }

    @Test
    void aFunctionHasOneBailOut() {
        long[] table = {1, 2, 3};
        Program program =
                Subject.profiled(x -> table[(int) x] / table[(int) x + 1], 0).lowered();
        assertThat(program.root().toString()).containsOnlyOnce("bail cold");
    }

    private static long fail(long x) {
        if (x < 0) throw new IllegalStateException();
        return x == 0 ? 0 : 1 + fail(x - 1);
    }
}
