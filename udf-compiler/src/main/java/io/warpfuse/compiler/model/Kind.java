package io.warpfuse.compiler.model;

import org.objectweb.asm.Type;

/** The type of a value on the JVM's operand stack. */
public enum Kind {
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    REFERENCE,
    VOID;

    public static Kind of(Type type) {
        return type.getSort() == Type.VOID ? VOID : Storage.of(type).kind();
    }

    public boolean isWide() {
        return this == LONG || this == DOUBLE;
    }
}
