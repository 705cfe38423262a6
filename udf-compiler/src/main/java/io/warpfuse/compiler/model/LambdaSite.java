package io.warpfuse.compiler.model;

import java.lang.invoke.LambdaMetafactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * All that decides how a lambda behaves.
 *
 * @param descriptors of the interface's method, and then of its bridges
 * @param instantiated the method's type with its type variables filled in
 */
record LambdaSite(
        List<String> interfaces,
        String methodName,
        List<Type> descriptors,
        Type instantiated,
        Handle target,
        List<Type> captured) {

    static Optional<LambdaSite> of(InvokeDynamicInsnNode call) {
        if (!call.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")) return Optional.empty();
        Iterator<Object> arguments = Arrays.asList(call.bsmArgs).iterator();
        List<String> interfaces =
                new ArrayList<>(List.of(Type.getReturnType(call.desc).getInternalName()));
        List<Type> descriptors = new ArrayList<>(List.of((Type) arguments.next()));
        Handle target = (Handle) arguments.next();
        Type instantiated = (Type) arguments.next();
        int flags = arguments.hasNext() ? (Integer) arguments.next() : 0;
        if ((flags & LambdaMetafactory.FLAG_MARKERS) != 0) {
            counted(arguments).forEach(marker -> interfaces.add(marker.getInternalName()));
        }
        if ((flags & LambdaMetafactory.FLAG_BRIDGES) != 0) descriptors.addAll(counted(arguments));
        if ((flags & LambdaMetafactory.FLAG_SERIALIZABLE) != 0) interfaces.add("java/io/Serializable");
        List<Type> captured = List.of(Type.getArgumentTypes(call.desc));
        return Optional.of(new LambdaSite(interfaces, call.name, descriptors, instantiated, target, captured));
    }

    /** Scala 2.12 marks a lambda as {@code scala.Serializable}, and forgets that when it deserializes most kinds. */
    LambdaSite withoutScalaMarker() {
        List<String> rest = interfaces.stream()
                .filter(name -> !name.equals("scala/Serializable"))
                .toList();
        return new LambdaSite(rest, methodName, descriptors, instantiated, target, captured);
    }

    String targetKey() {
        return target.getOwner() + "." + target.getName() + target.getDesc();
    }

    private static List<Type> counted(Iterator<Object> arguments) {
        List<Type> types = new ArrayList<>();
        for (int left = (Integer) arguments.next(); left > 0; left--) types.add((Type) arguments.next());
        return types;
    }
}
