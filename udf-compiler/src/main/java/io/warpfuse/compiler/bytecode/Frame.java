package io.warpfuse.compiler.bytecode;

import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The values in a method's locals and on its operand stack. */
final class Frame {
    private static final Value UNSET = Value.zero(Kind.VOID);

    private final List<Value> locals;
    private final List<Value> stack = new ArrayList<>();

    Frame(int localCount) {
        locals = new ArrayList<>(Collections.nCopies(localCount, UNSET));
    }

    List<Value> locals() {
        return locals;
    }

    List<Value> stack() {
        return stack;
    }

    /** Pushes a result, unless it is void. */
    void push(Value value) {
        if (value.kind() != Kind.VOID) stack.add(value);
    }

    Value pop() {
        return stack.remove(stack.size() - 1);
    }

    /** The top values, deepest first. */
    List<Value> pop(int count) {
        List<Value> top = stack.subList(stack.size() - count, stack.size());
        List<Value> values = List.copyOf(top);
        top.clear();
        return values;
    }

    /** The stack instructions count a long or a double as two slots. */
    List<Value> popSlots(int slots) {
        int count = 0;
        for (int left = slots; left > 0; ) {
            left -= stack.get(stack.size() - ++count).kind().isWide() ? 2 : 1;
        }
        return pop(count);
    }

    /** Copies the top {@code slots} to beneath the next {@code beneath}. */
    void duplicate(int slots, int beneath) {
        List<Value> top = popSlots(slots);
        List<Value> under = popSlots(beneath);
        stack.addAll(top);
        stack.addAll(under);
        stack.addAll(top);
    }
}
