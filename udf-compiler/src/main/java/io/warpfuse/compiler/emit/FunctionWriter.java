package io.warpfuse.compiler.emit;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a graph's body as flat statements and gotos. Nothing nests, since NVRTC recurses on its caller's stack. */
final class FunctionWriter {
    private final Graph graph;
    private final @Nullable SelfCalls selfCalls;
    private final Expressions expressions;
    private final StringBuilder source;

    FunctionWriter(Graph graph, @Nullable SelfCalls selfCalls, Expressions expressions, StringBuilder source) {
        this.selfCalls = selfCalls;
        this.graph = graph;
        this.expressions = expressions;
        this.source = source;
    }

    void write() {
        List<Block> blocks = graph.blocks();
        declare(blocks);
        if (selfCalls != null) beginTurn(selfCalls);
        for (Block block : blocks) {
            if (block != graph.entry()) source.append('b').append(block.id()).append(":\n");
            for (Value value : block.instructions()) {
                if (selfCalls != null && selfCalls.contains(value)) callItself(value, selfCalls.savedBy(value));
                else line(assignment(value) + expressions.of(value) + ";");
            }
            exit(block.exit());
        }
        if (selfCalls != null) endTurn();
    }

    private String assignment(Value value) {
        return value.kind() == Kind.VOID ? "" : expressions.operand(value) + " = ";
    }

    private boolean hasResult() {
        return graph.method().resultKind() != Kind.VOID;
    }

    /** A turn goes on where the call with this id has returned, or else begins the function. */
    private void beginTurn(SelfCalls calls) {
        if (hasResult()) line(Expressions.typeOf(graph.method().resultKind()) + " result = 0;");
        line("i32 resume = -1; u32 frames = wf_frames(), outermost = frames;");
        source.append("turn:\n");
        line("switch (wf_opaque(resume)) {");
        calls.all().forEach(call -> line("  case " + call.id() + ": goto r" + call.id() + ";"));
        line("}");
    }

    private void callItself(Value call, List<Value> saved) {
        int bytes =
                Long.BYTES * (1 + saved.stream().mapToInt(SelfCalls::bytesOf).sum() / Long.BYTES);
        line("frames = wf_push_frame(m, frames, " + bytes + ", " + call.id() + ");");
        forEachInFrame(saved, bytes, "wf_save");
        line("{ " + moves(graph.entry().parameters(), call.inputs()) + "resume = -1; goto next; }");
        source.append('r').append(call.id()).append(":\n");
        forEachInFrame(saved, bytes, "wf_restore");
        line("frames = wf_pop_frame(m, frames, " + bytes + ");");
        if (hasResult()) line(assignment(call) + "result;");
    }

    /** From the frame's end, so that wide values are aligned, and its first four bytes are left for the call's id. */
    private void forEachInFrame(List<Value> saved, int bytes, String function) {
        int offset = bytes;
        for (Value value : saved) {
            offset -= SelfCalls.bytesOf(value);
            line(function + "(m, frames, " + offset + ", " + expressions.operand(value) + ");");
        }
    }

    private void endTurn() {
        source.append("leave:\n");
        if (hasTicks()) line("ticks = 0;");
        line("resume = frames == outermost ? -2 : wf_caller(m, frames);");
        source.append("next:\n");
        line("if (wf_opaque(resume) != -2) goto turn;");
        line("return" + (hasResult() ? " result;" : ";"));
    }

    private String leave(String result) {
        if (selfCalls == null) return "return " + result + ";";
        return (hasResult() ? "result = " + result + "; " : "") + "goto leave;";
    }

    private boolean hasTicks() {
        return graph.instructions().anyMatch(value -> value.op().isTick());
    }

    /** A goto may not cross a declaration. */
    private void declare(List<Block> blocks) {
        Map<Kind, List<String>> names = new EnumMap<>(Kind.class);
        Stream.concat(blocks.stream().skip(1).flatMap(block -> block.parameters().stream()), graph.instructions())
                .filter(value -> value.kind() != Kind.VOID)
                .forEach(value -> names.computeIfAbsent(value.kind(), unused -> new ArrayList<>())
                        .add(expressions.operand(value)));
        names.forEach((kind, list) -> line(Expressions.typeOf(kind) + " " + String.join(", ", list) + ";"));
        if (hasTicks()) line("u32 ticks = 0;");
    }

    private void exit(Exit exit) {
        String operand = exit.hasOperand() ? expressions.operand(exit.operand()) : "";
        switch (exit.type()) {
            case JUMP -> line(jump(exit.edge(0)));
            case BRANCH -> line("if (" + operand + ") " + jump(exit.edge(0)) + " else " + jump(exit.edge(1)));
            case CATCH -> line("if (wf_threw()) " + jump(exit.edge(1)) + " else " + jump(exit.edge(0)));
            case SWITCH -> {
                line("switch (" + operand + ") {");
                for (int i = 0; i < exit.keys().size(); i++) {
                    line("  case " + Expressions.intLiteral(exit.keys().get(i)) + ": " + jump(exit.edge(i)));
                }
                line("  default: " + jump(exit.edge(exit.keys().size())));
                line("}");
            }
            case RETURN -> line(leave(operand));
            case THROW -> line("wf_raise(" + operand + "); " + leave(hasResult() ? "0" : ""));
            case BAIL -> line("wf_bail();");
        }
    }

    private String jump(Edge edge) {
        String jump = "goto b" + edge.target().id() + ";";
        List<Value> parameters = edge.target().parameters();
        return parameters.isEmpty() ? jump : "{ " + moves(parameters, edge.arguments()) + jump + " }";
    }

    /** Arguments pass through temporaries where one is itself a parameter that is about to be set. */
    private String moves(List<Value> parameters, List<Value> arguments) {
        StringBuilder saves = new StringBuilder();
        StringBuilder moves = new StringBuilder();
        for (int i = 0; i < parameters.size(); i++) {
            Value argument = arguments.get(i);
            if (argument == parameters.get(i)) continue;
            String from = expressions.operand(argument);
            if (parameters.contains(argument)) {
                saves.append("auto t" + i + " = " + from + "; ");
                from = "t" + i;
            }
            moves.append(expressions.operand(parameters.get(i)) + " = " + from + "; ");
        }
        return saves.append(moves).toString();
    }

    private void line(String text) {
        source.append("  ").append(text).append('\n');
    }
}
