package io.warpfuse.compiler.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/** A declared method, or one made up to stand for an {@code invokedynamic}. Compared by identity. */
public final class JvmMethod {
    private final JvmClass owner;
    private final MethodNode node;
    private final UnaryOperator<MethodNode> withCode;
    private @Nullable MethodNode code;

    /** Names in {@code node} are resolved as {@code owner} would. */
    public JvmMethod(JvmClass owner, MethodNode node) {
        this(owner, node, UnaryOperator.identity());
    }

    JvmMethod(JvmClass owner, MethodNode outline, UnaryOperator<MethodNode> withCode) {
        this.owner = owner;
        this.node = outline;
        this.withCode = withCode;
    }

    /** The same method under another identity, so that a program can hold several versions of it. */
    public JvmMethod twin() {
        return new JvmMethod(owner, node, withCode);
    }

    public JvmClass owner() {
        return owner;
    }

    public synchronized MethodNode node() {
        if (code == null) code = withCode.apply(node);
        return code;
    }

    public String name() {
        return node.name;
    }

    public String descriptor() {
        return node.desc;
    }

    public boolean isStatic() {
        return has(Opcodes.ACC_STATIC);
    }

    public boolean hasCode() {
        return !has(Opcodes.ACC_NATIVE | Opcodes.ACC_ABSTRACT);
    }

    public boolean canBeOverridden() {
        return !has(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL);
    }

    boolean has(int anyOfFlags) {
        return (node.access & anyOfFlags) != 0;
    }

    /** The receiver, if there is one, comes first. */
    public List<Type> parameterTypes() {
        List<Type> types = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(node.desc)));
        if (!isStatic()) types.add(0, Type.getObjectType(owner.name()));
        return types;
    }

    public Kind resultKind() {
        return Kind.of(Type.getReturnType(node.desc));
    }

    /** Runs the real method on the JVM. */
    public @Nullable Object invokeLive(List<@Nullable Object> arguments) {
        return JvmAccess.invoke(
                JvmAccess.handle(owner.requireLive(), node.name, node.desc, isStatic())
                        .asFixedArity(),
                arguments.toArray());
    }

    /** As {@code java/lang/Math.abs(I)I}. */
    public String key() {
        return owner.name() + "." + node.name + node.desc;
    }

    /** As a stack trace would show it. */
    public String describe(int line) {
        return this + "(" + owner.sourceFile() + (line > 0 ? ":" + line : "") + ")";
    }

    @Override
    public String toString() {
        return owner + "." + node.name;
    }
}
