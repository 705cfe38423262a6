package io.warpfuse.compiler.api;

import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.emit.Emitter;
import io.warpfuse.compiler.interpret.Profile;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.layout.HeapImage;
import io.warpfuse.compiler.layout.Layout;
import io.warpfuse.compiler.lower.Lowering;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.UnsupportedCodeException;
import io.warpfuse.compiler.pass.Optimizer;
import io.warpfuse.compiler.snapshot.Witness;
import io.warpfuse.compiler.specialize.Specializer;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Optional;

/** A row function's source for one state of its profile, and the means to make the heap image that it reads. */
public final class CompiledProgram {
    private static final int CAPTURE_ATTEMPTS = 5;

    private final int profileVersion;
    private final int generation;
    private final Layout layout;
    private final String source;
    private final boolean allocates;
    private final boolean approximates;

    /** It holds the user's objects, which must not outstay a shortage of memory. */
    private SoftReference<HeapImage> lastImage = new SoftReference<>(null);

    private CompiledProgram(Program program, int profileVersion, int generation) {
        this.profileVersion = profileVersion;
        this.generation = generation;
        List<Value> instructions =
                program.graphs().stream().flatMap(Graph::instructions).toList();
        allocates = instructions.stream().anyMatch(Value::isAllocation);
        approximates = instructions.stream()
                .anyMatch(value ->
                        value.op() == Op.ARITHMETIC && value.arithmetic().isApproximate());
        layout = new Layout(program);
        source = Emitter.emit(program, layout);
    }

    static CompiledProgram build(JvmMethod entry, Profile profile, int generation) {
        Program program = Specializer.specialize(entry, profile);
        Optimizer.optimize(program);
        Lowering.lower(program);
        if (program.size() > Limits.PROGRAM_SIZE) {
            throw new UnsupportedCodeException("it needs more than " + Limits.PROGRAM_SIZE + " instructions");
        }
        return new CompiledProgram(program, profile.version(), generation);
    }

    /** C++ that defines {@code wf_row}. It holds nothing that the function captured. */
    public String source() {
        return source;
    }

    /** 1 for the first program of a specialization, 2 for the next. */
    public int generation() {
        return generation;
    }

    /** Whether rows need a heap. */
    public boolean allocates() {
        return allocates;
    }

    public boolean recurses() {
        return layout.uses(Op.CHECK_STACK);
    }

    /** Whether it calls a transcendental function of {@code Math}. */
    public boolean approximates() {
        return approximates;
    }

    int profileVersion() {
        return profileVersion;
    }

    /** The state that this function reads, as it is now. Tasks whose functions are alike get the same image. */
    public synchronized Snapshot snapshot(RowFunction function) {
        HeapImage last = lastImage.get();
        Optional<Witness> rest = last == null ? Optional.empty() : last.adoptFor(function);
        if (last != null && rest.isPresent() && last.witness().holds()) {
            return new Snapshot(last, List.of(last.witness(), rest.get()));
        }
        for (int attempt = 0; attempt < CAPTURE_ATTEMPTS; attempt++) {
            // Another task may be filling one of the JDK's caches, and a copy made across that could be torn.
            HeapImage image = HeapImage.capture(layout, function);
            if (image.witness().holds()) {
                lastImage = new SoftReference<>(image);
                return new Snapshot(image, List.of(image.witness()));
            }
        }
        throw new UnsupportedCodeException("another thread keeps changing the state that it reads");
    }
}
