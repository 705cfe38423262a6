package io.warpfuse.compiler.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The fields and methods that a class file declares. */
final class Members {
    private final List<JvmField> fields;
    private final Map<String, JvmMethod> methods = new LinkedHashMap<>();
    private final String sourceFile;

    Members(JvmClass owner, ClassNode node, UnaryOperator<MethodNode> withCode) {
        fields = node.fields.stream().map(field -> new JvmField(owner, field)).toList();
        node.methods.forEach(method -> methods.put(method.name + method.desc, new JvmMethod(owner, method, withCode)));
        sourceFile = Objects.requireNonNullElse(node.sourceFile, "unknown source");
    }

    static Members read(JvmClass owner) {
        if (owner.isArray()) return new Members(owner, new ClassNode(), UnaryOperator.identity());
        ClassFile file = ClassFile.of(owner);
        return new Members(owner, file.outline(), file::withCode);
    }

    List<JvmField> fields() {
        return fields;
    }

    List<JvmMethod> methods() {
        return List.copyOf(methods.values());
    }

    @Nullable
    JvmMethod method(String name, String descriptor) {
        return methods.get(name + descriptor);
    }

    String sourceFile() {
        return sourceFile;
    }
}
