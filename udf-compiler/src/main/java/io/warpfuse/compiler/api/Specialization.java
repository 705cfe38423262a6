package io.warpfuse.compiler.api;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.warpfuse.compiler.abi.Row;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.interpret.Interpreter;
import io.warpfuse.compiler.interpret.Outcome;
import io.warpfuse.compiler.interpret.Profile;
import io.warpfuse.compiler.intrinsic.Substitutions;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.UnsupportedCodeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The profile and the program for all row functions of one class and shape, shared by every task of the JVM. It is
 * kept with the row function's class, at most {@value #MOST_SHAPES} for each, and goes when that does.
 */
public final class Specialization {
    private static final int MOST_SHAPES = 512;

    /** Looking stops once this many rows running have taught the profile nothing. */
    private static final int QUIET_ROWS = 200;

    /** In interpreted instructions, of which a second has some tens of millions. */
    static final long ROW_BUDGET = 2_000_000;

    static final long LOOK_BUDGET = 25_000_000;

    private static final ClassValue<Cache<CodeShape, Specialization>> KNOWN = new ClassValue<>() {
        @Override
        protected Cache<CodeShape, Specialization> computeValue(Class<?> type) {
            return Caffeine.newBuilder()
                    .maximumSize(MOST_SHAPES)
                    .executor(Runnable::run)
                    .build();
        }
    };

    private final JvmMethod entry;
    private final Profile profile = new Profile();
    private volatile int profileVersion;
    private volatile @Nullable CompiledProgram latest;
    private @Nullable UnsupportedCodeException refusal;

    private Specialization(JvmMethod entry) {
        this.entry = entry;
    }

    public static Specialization of(RowFunction function) {
        return KNOWN.get(function.getClass())
                .get(CodeShape.of(function), unused -> new Specialization(Interpreter.entryOf(function)));
    }

    /** Interprets rows, in the order given and within a budget, and adds what they do to the profile. */
    public synchronized Observation observe(RowFunction function, List<Integer> rows, IntFunction<Row> reader) {
        Interpreter interpreter = new Interpreter(Substitutions::graphOf, profile);
        List<Integer> blocked = new ArrayList<>();
        Optional<Outcome> obstacle = Optional.empty();
        int tried = 0;
        int promising = 0;
        for (int quiet = 0; tried < rows.size() && quiet < QUIET_ROWS && interpreter.executed() < LOOK_BUDGET; ) {
            int row = rows.get(tried++);
            Outcome outcome = interpreter.run(function, reader.apply(row), ROW_BUDGET);
            if (outcome.status().finished() || outcome.status() == RowStatus.OUT_OF_STEPS) promising++;
            if (outcome.status() == RowStatus.EFFECT) blocked.add(row);
            if (!outcome.status().finished() && obstacle.isEmpty()) obstacle = Optional.of(outcome);
            quiet = profile.version() == profileVersion ? quiet + 1 : 0;
            profileVersion = profile.version();
        }
        return new Observation(tried, promising, blocked, obstacle);
    }

    /** The program that was built last. */
    public Optional<CompiledProgram> latest() {
        return Optional.ofNullable(latest);
    }

    /** Whether {@link #build} would give a newer program than {@link #latest}. */
    public boolean hasGrown() {
        CompiledProgram built = latest;
        return profileVersion > (built == null ? 0 : built.profileVersion());
    }

    /**
     * The program for the profile as it is now.
     *
     * @throws UnsupportedCodeException if it is past a limit, then and ever after
     */
    public synchronized CompiledProgram build() {
        if (refusal != null) throw refusal;
        CompiledProgram built = latest;
        if (built != null && !hasGrown()) return built;
        try {
            built = CompiledProgram.build(entry, profile, built == null ? 1 : built.generation() + 1);
        } catch (UnsupportedCodeException e) {
            refusal = e;
            throw e;
        }
        latest = built;
        return built;
    }
}
