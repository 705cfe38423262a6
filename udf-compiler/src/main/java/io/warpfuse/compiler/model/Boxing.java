package io.warpfuse.compiler.model;

import java.util.Arrays;
import java.util.Optional;
import org.objectweb.asm.Type;

/** The eight box classes. */
@SuppressWarnings("ImmutableEnumChecker") // ASM's Type is immutable
public enum Boxing {
    BOOLEAN(Boolean.class, Type.BOOLEAN_TYPE),
    BYTE(Byte.class, Type.BYTE_TYPE),
    CHARACTER(Character.class, Type.CHAR_TYPE),
    SHORT(Short.class, Type.SHORT_TYPE),
    INTEGER(Integer.class, Type.INT_TYPE),
    LONG(Long.class, Type.LONG_TYPE),
    FLOAT(Float.class, Type.FLOAT_TYPE),
    DOUBLE(Double.class, Type.DOUBLE_TYPE);

    private final Class<?> box;
    private final Type primitive;

    Boxing(Class<?> box, Type primitive) {
        this.box = box;
        this.primitive = primitive;
    }

    /** The boxing that has {@code type} as its box or as its primitive. */
    public static Optional<Boxing> of(Type type) {
        return Arrays.stream(values())
                .filter(boxing ->
                        boxing.primitive.equals(type) || boxing.boxType().equals(type))
                .findFirst();
    }

    public JvmClass box() {
        return JvmClass.of(box);
    }

    public Type boxType() {
        return Type.getType(box);
    }

    public Type primitive() {
        return primitive;
    }

    public JvmField field() {
        return box().field("value");
    }

    /** The key of the {@code valueOf} method, as {@link JvmMethod#key} gives it. */
    public String factoryKey() {
        return boxType().getInternalName() + ".valueOf" + Type.getMethodDescriptor(boxType(), primitive);
    }

    /** What {@code valueOf} returns, so the shared box where there is one. */
    public Object valueOf(long bits) {
        return Bits.box(primitive, bits);
    }
}
