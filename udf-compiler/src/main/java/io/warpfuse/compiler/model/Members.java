package io.warpfuse.compiler.model;

import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** The fields and methods that a class file declares. */
final class Members {
    private final List<JvmField> fields;
    private final Map<String, JvmMethod> methods = new LinkedHashMap<>();
    private final String sourceFile;

    Members(JvmClass owner, ClassNode node) {
        fields = node.fields.stream().map(field -> new JvmField(owner, field)).toList();
        node.methods.forEach(method -> methods.put(method.name + method.desc, new JvmMethod(owner, method)));
        sourceFile = Objects.requireNonNullElse(node.sourceFile, "unknown source");
    }

    static Members read(JvmClass owner) {
        ClassNode node = new ClassNode();
        if (owner.isArray()) return new Members(owner, node);
        try (InputStream bytes = owner.requireLive().getResourceAsStream("/" + owner.name() + ".class")) {
            if (bytes == null) throw new UnsupportedCodeException(owner + " has no class file");
            new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES);
            return new Members(owner, node);
        } catch (IOException | IllegalArgumentException e) {
            throw new UnsupportedCodeException("cannot read the class file of " + owner, e);
        }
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
