package io.warpfuse.compiler.intrinsic;

import io.warpfuse.compiler.abi.HandWritten;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.DeviceCode;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.Kind;
import java.util.Optional;

/** The IR of a {@link HandWritten} row function: one operation, so that none of its JVM code is ever looked at. */
final class HandWrittenRows {
    private HandWrittenRows() {}

    static Optional<Graph> graphOf(JvmMethod method) {
        JvmClass owner = method.owner();
        if (!method.name().equals("apply") || owner.isLambda() || !owner.isSubtypeOf(JvmClass.of(RowFunction.class))) {
            return Optional.empty();
        }
        return Optional.ofNullable(owner.requireLive().getAnnotation(HandWritten.class))
                .map(written -> graphOf(method, written));
    }

    private static Graph graphOf(JvmMethod method, HandWritten written) {
        Block entry = Block.endingIn(Exit.returning(null));
        method.parameterTypes().forEach(type -> entry.addParameter(Kind.of(type)));
        entry.add(
                Op.HAND_WRITTEN,
                Kind.VOID,
                new DeviceCode(String.join("", written.source()), written.allocates(), written.approximates()));
        return new Graph(method, entry);
    }
}
