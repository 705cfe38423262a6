package io.warpfuse.compiler.model;

import org.objectweb.asm.Type;

/** The type of a field or an array element. A boolean is stored as a byte. */
public enum Storage {
    BYTE(1, Kind.INT),
    CHAR(2, Kind.INT),
    SHORT(2, Kind.INT),
    INT(4, Kind.INT),
    LONG(8, Kind.LONG),
    FLOAT(4, Kind.FLOAT),
    DOUBLE(8, Kind.DOUBLE),
    REFERENCE(4, Kind.REFERENCE);

    private final int bytes;
    private final Kind kind;

    Storage(int bytes, Kind kind) {
        this.bytes = bytes;
        this.kind = kind;
    }

    public static Storage of(Type type) {
        return switch (type.getSort()) {
            case Type.BOOLEAN, Type.BYTE -> BYTE;
            case Type.CHAR -> CHAR;
            case Type.SHORT -> SHORT;
            case Type.INT -> INT;
            case Type.LONG -> LONG;
            case Type.FLOAT -> FLOAT;
            case Type.DOUBLE -> DOUBLE;
            default -> REFERENCE;
        };
    }

    /** Its size in a kernel. */
    public int bytes() {
        return bytes;
    }

    public Kind kind() {
        return kind;
    }
}
