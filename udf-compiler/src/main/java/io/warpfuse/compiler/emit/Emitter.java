package io.warpfuse.compiler.emit;

import io.warpfuse.compiler.abi.DividedSource;
import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.ir.DeviceCode;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.layout.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a lowered program as C++ that NVRTC and the host's compiler both take. Equal programs give equal bytes. */
public final class Emitter {
    /** In instructions. Up to here a program builds in a second or two as one piece; beyond, that time soars. */
    private static final int MOST_UNDIVIDED = 2000;

    private static final String HEADERS = "#include \"row.cuh\"\n\n";
    private static final String RELAY = "_relay";

    private final Program program;
    private final Layout layout;
    private final List<Graph> graphs;
    private final FunctionNames names;
    private final boolean divided;
    private final Set<Graph> looping;

    private Emitter(Program program, Layout layout) {
        this.program = program;
        this.layout = layout;
        graphs = program.graphs();
        graphs.forEach(Graph::number);
        names = new FunctionNames(graphs);
        looping = program.selfRecursive();
        divided = program.size() > MOST_UNDIVIDED && program.deviceCode().isEmpty();
    }

    public static String emit(Program program, Layout layout) {
        Emitter emitter = new Emitter(program, layout);
        return emitter.divided ? emitter.inFragments().text() : emitter.inOnePiece();
    }

    /** Adds to a source that is in one piece. No header may come before the macros that choose its parts. */
    public static String withDefinitions(String source, String definitions) {
        int place = source.indexOf(HEADERS) + HEADERS.length();
        return source.substring(0, place) + definitions + source.substring(place);
    }

    private String inOnePiece() {
        // A user's C++ comes last, so that its macros touch nothing above.
        return preamble()
                + functions(graphs)
                + entryPoint()
                + program.deviceCode().map(DeviceCode::source).orElse("");
    }

    private DividedSource inFragments() {
        List<String> fragments = new ArrayList<>();
        Partition.of(graphs, names).forEach(members -> fragments.add(functions(members)));
        fragments.add(signature(program.root(), "") + ";\n" + entryPoint());
        return new DividedSource(preamble(), fragments);
    }

    private String preamble() {
        StringBuilder source = new StringBuilder();
        if (layout.keepsJournal())
            source.append("#define WF_JOURNAL ").append(layout.fixedBytes()).append('\n');
        if (layout.watchesBlanks()) source.append("#define WF_BLANKS\n");
        if (layout.uses(Op.LOCAL_HASH) || layout.uses(Op.HAS_LOCAL_HASHES)) source.append("#define WF_LOCAL_HASHES\n");
        if (layout.uses(Op.SHOW_NAN)) source.append("#define WF_NAN_BITS\n");
        if (layout.uses(Op.OPEN_REGION)) source.append("#define WF_REGIONS\n");
        if (layout.uses(Op.CHECK_DEPTH) || layout.uses(Op.CHECK_STACK))
            source.append("#define WF_RECURSES " + Limits.CALL_DEPTH + "\n");
        if (program.costs().isLong()) source.append("#define WF_LONG_ROWS\n");
        return source.append(HEADERS).toString();
    }

    private String entryPoint() {
        return "\nWF_ROW_FUNCTION(" + names.of(program.root().method()) + ", " + Layout.FUNCTION_SLOT + ")\n";
    }

    /** Declares these functions and all that they call, and defines them. */
    private String functions(List<Graph> members) {
        StringBuilder source = new StringBuilder();
        Stream.concat(members.stream(), members.stream().flatMap(graph -> program.callees(graph).stream()))
                .distinct()
                .forEach(graph -> source.append(signature(graph, "")).append(";\n"));
        members.forEach(graph -> define(graph, source));
        return source.toString();
    }

    /**
     * Compiling a function apart, ptxas takes the calls that it makes to itself for all that there are. It then believes
     * that a warp never diverges there, rejoins no threads, and keeps values in the warp's uniform registers while some
     * threads have left. So such a call goes through a relay.
     */
    private void define(Graph graph, StringBuilder source) {
        boolean loops = looping.contains(graph);
        boolean relayed = divided && !loops && program.callees(graph).contains(graph);
        if (relayed) {
            source.append('\n')
                    .append(signature(graph, RELAY))
                    .append(" { return ")
                    .append(names.of(graph.method()))
                    .append(IntStream.range(0, graph.entry().parameters().size())
                            .mapToObj(index -> ", v" + index)
                            .collect(Collectors.joining("", "(m", "); }\n")));
        }
        Expressions expressions = new Expressions(
                layout, callee -> names.of(callee) + (relayed && callee == graph.method() ? RELAY : ""));
        source.append('\n').append(signature(graph, "")).append(" {\n");
        new FunctionWriter(graph, loops ? new SelfCalls(graph) : null, expressions, source).write();
        source.append("}\n");
    }

    /** What was worth inlining has been; left to itself, the linker would inline the rest at great cost. */
    private String signature(Graph graph, String suffix) {
        return (graph == program.root() && !divided ? "WF_FUNCTION " : "WF_LINKED ")
                + Expressions.typeOf(graph.method().resultKind())
                + " " + names.of(graph.method()) + suffix + "(Memory m"
                + graph.entry().parameters().stream()
                        .map(parameter -> ", " + Expressions.typeOf(parameter.kind()) + " v" + parameter.id())
                        .collect(Collectors.joining())
                + ")";
    }
}
