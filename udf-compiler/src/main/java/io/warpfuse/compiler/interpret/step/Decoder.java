package io.warpfuse.compiler.interpret.step;

import io.warpfuse.compiler.interpret.profile.Contexts;
import io.warpfuse.compiler.interpret.profile.Profile;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Homes;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.Kind;
import io.warpfuse.compiler.model.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a graph into steps. A value's slot is its id, so a method's parameters have the first. */
public final class Decoder {
    private final Graph graph;
    private final Profile.Method profile;
    private final boolean tracesScratch;
    private final List<Block> blocks;
    private final List<Value> constants = new ArrayList<>();
    private final List<Link> links = new ArrayList<>();

    /** Arguments pass through the slots from here on where one of them is another's parameter. */
    private final int firstSpare;

    private final int variableCount;

    private Decoder(Graph graph, Profile.Method profile, boolean tracesScratch) {
        this.profile = profile;
        this.graph = graph;
        this.tracesScratch = tracesScratch;
        blocks = graph.blocks();
        firstSpare = graph.number();
        int spares = 0;
        for (Block block : blocks) spares = Math.max(spares, block.parameters().size());
        variableCount = firstSpare + spares;
    }

    public static Linker.Decoding of(Function<JvmMethod, Graph> graphs, Profile profile) {
        return (method, tracesScratch) ->
                new Decoder(graphs.apply(method), profile.of(method), tracesScratch).routine();
    }

    private Routine routine() {
        Link entry = linkTo(graph.entry(), null);
        Step[] starts = new Step[blocks.size()];
        for (Block block : blocks) starts[block.id()] = stepsOf(block);
        for (Link link : links) link.start = starts[link.target.id()];
        return new Routine(graph.method(), profile, entry, variableCount, constants);
    }

    /** From the last to the first, which is returned. */
    private Step stepsOf(Block block) {
        List<Value> instructions = block.instructions();
        Step start = exitOf(block);
        boolean endsInInstruction = start.value != null;
        for (int index = instructions.size() - (endsInInstruction ? 2 : 1); index >= 0; index--) {
            Value value = instructions.get(index);
            Step step = instruction(actionOf(value), value, block);
            if (Homes.concern(value.op())) step.access = profile.accessAt(block, index);
            if (value.op().isCall()) {
                step.call = callSite(value);
                step.onward = linkWithin(block, start);
                step.otherwise = linkWithin(block, bail(Exit.unexpectedThrow(value.line()), block));
            } else {
                step.next = start;
            }
            start = step;
        }
        return start;
    }

    private Step instruction(Action action, Value value, Block block) {
        Step step = new Step(action, block);
        step.value = value;
        step.line = value.line();
        step.result = value.id();
        if (value.inputCount() > 0) step.first = slotOf(value.input(0));
        if (value.inputCount() > 1) step.second = slotOf(value.input(1));
        if (value.inputCount() > 2) step.third = slotOf(value.input(2));
        if (value.op() == Op.ARITHMETIC) step.function = value.arithmetic().function();
        if (value.subject() instanceof JvmField field) step.field = field;
        if (value.subject() instanceof Storage storage) step.storage = storage;
        if (action == Action.INSTANCE_OF) step.test = new TypeTest(value.type());
        return step;
    }

    private Action actionOf(Value value) {
        boolean isReference = value.kind() == Kind.REFERENCE;
        return switch (value.op()) {
            case ARITHMETIC ->
                switch (value.arithmetic()) {
                    case IADD -> Action.ADD;
                    case ISUB -> Action.SUBTRACT;
                    case IAND -> Action.AND;
                    case IOR -> Action.OR;
                    default -> Action.ARITHMETIC;
                };
            case SAME -> Action.SAME;
            case LOCK -> Action.LOCK;
            case UNLOCK -> Action.UNLOCK;
            case INSTANCE_OF -> Action.INSTANCE_OF;
            case REQUIRE_INITIALIZED -> Action.REQUIRE_INITIALIZED;
            case ARRAY_LENGTH -> Action.LENGTH;
            case GET_FIELD -> access(isReference ? Action.GET_REFERENCE : Action.GET_BITS);
            case PUT_FIELD -> access(Action.PUT);
            case ARRAY_LOAD -> access(isReference ? Action.LOAD_REFERENCE : Action.LOAD_BITS);
            case ARRAY_STORE -> access(Action.STORE);
            case CALL -> Action.CALL;
            case CALL_VIRTUAL -> Action.CALL_VIRTUAL;
            case CALL_REMEMBERED -> Action.CALL_REMEMBERED;
            case CALL_REFLECTED -> Action.CALL_REFLECTED;
            default -> Action.GENERAL;
        };
    }

    private Action access(Action direct) {
        return tracesScratch ? Action.TRACED_ACCESS : direct;
    }

    private Step exitOf(Block block) {
        Exit exit = block.exit();
        Step step = switch (exit.type()) {
            case JUMP -> new Step(Action.JUMP, block);
            case BRANCH -> branchOf(block);
            case SWITCH -> switchOf(block);
            case CATCH -> {
                Value call = block.instructions().get(block.instructions().size() - 1);
                Step caught = instruction(actionOf(call), call, block);
                caught.call = callSite(call);
                caught.otherwise = link(exit.edge(1));
                yield caught;
            }
            case RETURN -> new Step(returnOf(exit), block);
            case THROW -> new Step(Action.THROW, block);
            case BAIL -> bail(exit, block);
        };
        if (step.value == null && exit.hasOperand()) step.first = slotOf(exit.operand());
        if (!exit.edges().isEmpty()) step.onward = link(exit.edge(0));
        return step;
    }

    private static Step bail(Exit exit, Block block) {
        Step step = new Step(Action.BAIL, block);
        step.bail = exit.bail();
        step.line = exit.bail().line();
        return step;
    }

    private static Action returnOf(Exit exit) {
        if (!exit.hasOperand()) return Action.RETURN;
        return exit.operand().kind() == Kind.REFERENCE ? Action.RETURN_REFERENCE : Action.RETURN_BITS;
    }

    private Step branchOf(Block block) {
        Value condition = block.exit().operand();
        List<Value> instructions = block.instructions();
        boolean isLast = !instructions.isEmpty() && instructions.get(instructions.size() - 1) == condition;
        Action action = isLast ? branchOn(condition) : Action.IF;
        Step step = action == Action.IF ? new Step(action, block) : instruction(action, condition, block);
        step.otherwise = link(block.exit().edge(1));
        return step;
    }

    private static Action branchOn(Value condition) {
        if (condition.op() != Op.ARITHMETIC) return condition.op() == Op.SAME ? Action.IF_SAME : Action.IF;
        return switch (condition.arithmetic()) {
            case EQUAL -> Action.IF_EQUAL;
            case LESS -> Action.IF_LESS;
            case BELOW -> Action.IF_BELOW;
            default -> Action.IF;
        };
    }

    private Step switchOf(Block block) {
        Exit exit = block.exit();
        Step step = new Step(Action.SWITCH, block);
        step.keys = exit.keys().stream().mapToInt(key -> key).sorted().toArray();
        step.cases = new Link[step.keys.length];
        for (int index = 0; index < step.keys.length; index++) {
            step.cases[Arrays.binarySearch(step.keys, exit.keys().get(index))] = link(exit.edge(index));
        }
        step.otherwise = link(exit.edge(step.keys.length));
        return step;
    }

    private CallSite callSite(Value call) {
        MoveList arguments = new MoveList();
        for (int i = 0; i < call.inputCount(); i++) arguments.add(call.input(i).kind(), i, slotOf(call.input(i)));
        return new CallSite(call, arguments.moves(), call.op() == Op.CALL && Contexts.isKeptBy(call, graph));
    }

    private Link link(Edge edge) {
        List<Value> parameters = edge.target().parameters();
        if (parameters.isEmpty()) return linkTo(edge.target(), null);
        MoveList moves = new MoveList();
        int[] sources = new int[parameters.size()];
        for (int i = 0; i < sources.length; i++) {
            sources[i] = slotOf(edge.argument(i));
            boolean isOverwrittenFirst = sources[i] >= parameters.get(0).id()
                    && sources[i] < parameters.get(i).id();
            if (isOverwrittenFirst) {
                moves.add(parameters.get(i).kind(), firstSpare + i, sources[i]);
                sources[i] = firstSpare + i;
            }
        }
        for (int i = 0; i < sources.length; i++) {
            Value parameter = parameters.get(i);
            if (parameter.id() != sources[i]) moves.add(parameter.kind(), parameter.id(), sources[i]);
        }
        return linkTo(edge.target(), moves.moves());
    }

    private static Link linkWithin(Block block, Step start) {
        Link link = new Link(block, 0, null);
        link.start = start;
        return link;
    }

    private Link linkTo(Block target, @Nullable Moves moves) {
        Link link = new Link(target, target.instructions().size() + 1, moves);
        links.add(link);
        return link;
    }

    private int slotOf(Value value) {
        if (!value.isConstant()) return value.id();
        int index = 0;
        while (index < constants.size() && !constants.get(index).isSameAs(value)) index++;
        if (index == constants.size()) constants.add(value);
        return variableCount + index;
    }

    private static final class MoveList {
        private int[] primitives = {};
        private int[] references = {};

        void add(Kind kind, int target, int source) {
            if (kind == Kind.REFERENCE) references = with(references, target, source);
            else primitives = with(primitives, target, source);
        }

        private static int[] with(int[] pairs, int target, int source) {
            int[] longer = Arrays.copyOf(pairs, pairs.length + 2);
            longer[pairs.length] = target;
            longer[pairs.length + 1] = source;
            return longer;
        }

        Moves moves() {
            return new Moves(primitives, references);
        }
    }
}
