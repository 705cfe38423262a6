package io.warpfuse.compiler.ir;

import io.warpfuse.compiler.model.Bits;
import io.warpfuse.compiler.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The IR as text. A constant object shows only its class, since it may hold the user's data. */
final class Printer {
    private Printer() {}

    static String print(Graph graph) {
        graph.number();
        StringBuilder text = new StringBuilder(graph.method() + "\n");
        for (Block block : graph.blocks()) {
            List<String> parameters = block.parameters().stream()
                    .map(parameter -> name(parameter) + ": " + lower(parameter.kind()))
                    .toList();
            text.append("b")
                    .append(block.id())
                    .append(parenthesized(parameters))
                    .append(":\n");
            block.instructions()
                    .forEach(value ->
                            text.append("  ").append(instruction(value)).append('\n'));
            text.append("  ").append(exit(block.exit())).append('\n');
        }
        return text.toString();
    }

    private static String instruction(Value value) {
        List<String> words = new ArrayList<>();
        if (value.kind() != Kind.VOID) words.add(name(value) + " =");
        if (value.op() != Op.ARITHMETIC) words.add(lower(value.op()));
        Object subject = value.subject();
        if (subject != null) words.add(subject instanceof Enum<?> constant ? lower(constant) : subject.toString());
        value.inputs().forEach(input -> words.add(name(input)));
        return String.join(" ", words);
    }

    private static String exit(Exit exit) {
        List<String> words = new ArrayList<>(List.of(lower(exit.type())));
        if (exit.hasOperand()) words.add(name(exit.operand()));
        if (!exit.keys().isEmpty()) words.add(exit.keys().toString());
        if (exit.type() == Exit.Type.BAIL) words.add(lower(exit.bail().status()));
        for (Edge edge : exit.edges()) {
            words.add("b" + edge.target().id()
                    + parenthesized(edge.arguments().stream().map(Printer::name).toList()));
        }
        return String.join(" ", words);
    }

    private static String name(Value value) {
        if (!value.isConstant()) return "v" + value.id();
        return switch (value.kind()) {
            case INT, VOID -> Long.toString(value.bits());
            case LONG -> value.bits() + "L";
            case FLOAT -> Bits.toFloat(value.bits()) + "f";
            case DOUBLE -> Double.toString(Bits.toDouble(value.bits()));
            case REFERENCE -> value.isNull() ? "null" : "<" + value.exactClass() + ">";
        };
    }

    private static String parenthesized(List<String> items) {
        return items.isEmpty() ? "" : items.stream().collect(Collectors.joining(", ", "(", ")"));
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
