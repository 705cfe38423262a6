package io.warpfuse.compiler.api;

import io.warpfuse.compiler.abi.DividedSource;
import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.abi.RowCosts;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.emit.Emitter;
import io.warpfuse.compiler.interpret.profile.Profile;
import io.warpfuse.compiler.ir.Deadline;
import io.warpfuse.compiler.ir.MathFunction;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.lower.Lowering;
import io.warpfuse.compiler.math.MathSource;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.pass.Optimizer;
import io.warpfuse.compiler.reason.BuildReason;
import io.warpfuse.compiler.reason.UnsupportedCodeException;
import io.warpfuse.compiler.snapshot.CopyBudget;
import io.warpfuse.compiler.snapshot.WriteMap;
import io.warpfuse.compiler.specialize.Specializer;
import io.warpfuse.compiler.store.Emitted;
import java.time.Duration;
import java.util.List;

/** A row function's source for one state of its profile, and the means to make the heap image that it reads. */
public final class CompiledProgram {

    /** A program of more than this many times the limit is refused without being optimized. */
    private static final int MOST_SHRINKAGE = 2;

    /** An instruction takes some hundreds of bytes while it is compiled, and the heap is the tasks'. */
    static final int MOST_INSTRUCTIONS =
            (int) Math.min(Limits.PROGRAM_SIZE, Runtime.getRuntime().maxMemory() / (4 << 10));

    private final int profileVersion;
    private final int generation;
    private final Emitted emitted;

    private final Mirrors mirrors;

    CompiledProgram(Emitted emitted, WriteMap writes, int profileVersion, int generation) {
        this.mirrors = new Mirrors(emitted, writes);
        this.emitted = emitted;
        this.profileVersion = profileVersion;
        this.generation = generation;
    }

    static CompiledProgram build(JvmMethod entry, Profile profile, int generation) {
        return new CompiledProgram(
                Emitted.of(lower(entry, profile, Limits.COMPILE_TIME)), new WriteMap(), profile.version(), generation);
    }

    static Program lower(JvmMethod entry, Profile profile, Duration allowed) {
        Program program = Specializer.specialize(entry, profile, new Deadline(allowed));
        requireSize(program, MOST_SHRINKAGE * MOST_INSTRUCTIONS);
        Optimizer.optimize(program);
        Lowering.lower(program);
        requireSize(program, MOST_INSTRUCTIONS);
        return program;
    }

    private static void requireSize(Program program, int most) {
        if (program.size() > most) {
            throw new UnsupportedCodeException(BuildReason.TOO_MANY_INSTRUCTIONS, MOST_INSTRUCTIONS);
        }
    }

    /**
     * C++ that defines {@code wf_row}. It holds nothing that the function captured.
     *
     * @param exactMath whether {@code Math}'s functions must give the JVM's bits
     * @throws UnsupportedCodeException if one that must cannot
     */
    public String source(boolean exactMath) {
        if (exactMath && emitted.approximates()) {
            throw new UnsupportedCodeException(BuildReason.INEXACT_CUDA);
        }
        if (emitted.mathFunctions().isEmpty()) return emitted.source();
        List<MathFunction> translated = translatedFunctions(exactMath);
        return DividedSource.parse(emitted.source())
                .map(divided -> MathSource.addTo(divided, emitted.mathFunctions(), translated)
                        .text())
                .orElseGet(() -> Emitter.withDefinitions(
                        emitted.source(), MathSource.of(emitted.mathFunctions(), translated, showsNans())));
    }

    /** The functions that its source has from the JVM's machine code. A device must be probed for each. */
    public List<MathFunction> translatedFunctions(boolean exactMath) {
        return emitted.mathFunctions().stream()
                .filter(function -> exactMath || function.isStrict())
                .toList();
    }

    /** 1 for the first program of a specialization, 2 for the next. */
    public int generation() {
        return generation;
    }

    public RowCosts costs() {
        return emitted.costs();
    }

    /** Whether rows need a heap. */
    public boolean allocates() {
        return emitted.allocates();
    }

    /** Whether it computes the JVM's bits for NaNs, since a row has shown one. */
    public boolean showsNans() {
        return emitted.layout().uses(Op.SHOW_NAN);
    }

    /** Whether each result is binary, and comes with the row's journal. */
    public boolean keepsJournal() {
        return emitted.layout().keepsJournal();
    }

    /** Whether its calls can nest without bound on the device's stack. */
    public boolean recurses() {
        return emitted.layout().uses(Op.CHECK_STACK);
    }

    /** Whether, unless math is exact, its results may differ from the JVM's in their last bits. */
    public boolean approximates() {
        return emitted.approximates() || !emitted.mathFunctions().stream().allMatch(MathFunction::isStrict);
    }

    Emitted emitted() {
        return emitted;
    }

    int profileVersion() {
        return profileVersion;
    }

    /**
     * The state that this function reads, as it is now. Tasks whose functions are alike get the same image.
     *
     * @throws UnsupportedCodeException if the JVM's code has changed, or there is no room for a copy
     */
    public Snapshot snapshot(RowFunction function) {
        return snapshot(function, CopyBudget.SHARED);
    }

    Snapshot snapshot(RowFunction function, CopyBudget budget) {
        return mirrors.snapshot(function, null, budget);
    }

    /** The same, at a cost that follows what has changed since the function's previous one, which this closes. */
    public Snapshot renew(RowFunction function, Snapshot previous) {
        return mirrors.snapshot(function, previous, CopyBudget.SHARED);
    }
}
