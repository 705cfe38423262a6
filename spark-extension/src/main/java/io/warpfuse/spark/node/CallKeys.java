package io.warpfuse.spark.node;

import io.warpfuse.spark.call.Call;
import io.warpfuse.spark.shim.Trees;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.util.AccumulatorV2;

/**
 * Recognizes a call from one query to the next, by its code, the plain values that it captured, and its arguments.
 * Two calls that are mistaken for each other only share a guess at their speed.
 */
final class CallKeys {
    private static final int MOST_OBJECTS = 16;

    private long hash;

    private CallKeys(long seed) {
        hash = seed;
    }

    static long of(Call call, long seed) {
        CallKeys key = new CallKeys(seed);
        key.addClosure(call.function());
        call.arguments().forEach(key::addArgument);
        return key.hash;
    }

    private void add(Object value) {
        hash = (Long.rotateLeft(hash, 23) ^ value.hashCode()) * 0x9E37_79B9_7F4A_7C15L;
    }

    private void addClosure(Object function) {
        List<Object> objects = new ArrayList<>(List.of(function));
        try {
            for (int index = 0; index < Math.min(objects.size(), MOST_OBJECTS); index++) {
                Object object = objects.get(index);
                add(object.getClass().getName());
                // Every query changes its value.
                if (object instanceof AccumulatorV2) continue;
                for (Field field : object.getClass().getDeclaredFields()) {
                    boolean travels = (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0;
                    Object held = travels && field.trySetAccessible() ? field.get(object) : null;
                    if (held instanceof String || held instanceof Number || held instanceof Boolean) {
                        add(
                                held.getClass().getModule().isNamed()
                                        ? held
                                        : held.getClass().getName());
                    } else if (held != null && !held.getClass().getModule().isNamed()) {
                        objects.add(held);
                    }
                }
            }
        } catch (IllegalAccessException | LinkageError e) {
            // A field's class need not be on the class path. What has been added is enough for a guess.
        }
    }

    private void addArgument(Expression node) {
        add(node instanceof Attribute column ? column.name() : node.getClass().getName());
        // Each micro-batch has its own current time.
        if (node instanceof Literal literal && !(literal.dataType() instanceof DatetimeType)) add(literal.toString());
        Trees.children(node).forEach(this::addArgument);
    }
}
