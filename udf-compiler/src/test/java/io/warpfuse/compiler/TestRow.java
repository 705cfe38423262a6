package io.warpfuse.compiler;

import io.warpfuse.compiler.abi.Row;
import java.lang.reflect.Proxy;

/** A row of longs, which keeps its result. */
public final class TestRow {
    public Long result;
    public final Row row;

    public TestRow(long... columns) {
        row = (Row) Proxy.newProxyInstance(
                Row.class.getClassLoader(), new Class<?>[] {Row.class}, (proxy, method, arguments) -> {
                    switch (method.getName()) {
                        case "getLong" -> {
                            return columns[(Integer) arguments[0]];
                        }
                        case "setBits" -> result = (Long) arguments[0];
                        default -> throw new UnsupportedOperationException(method.getName());
                    }
                    return null;
                });
    }
}
