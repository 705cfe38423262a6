package io.warpfuse.spark.shim;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.Inline;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;

/** Java's stand-in for Spark's {@code code"..."}. */
public final class Blocks {
    private Blocks() {}

    /** Joins strings and Spark's own pieces of code. All become inputs, since a block unescapes its own text. */
    public static Block of(Object... parts) {
        List<JavaCode> inputs = Arrays.stream(parts)
                .map(part -> part instanceof JavaCode code ? code : new Inline(part.toString()))
                .toList();
        return new CodeBlock(Scala.seq(Collections.nCopies(parts.length + 1, "")), Scala.seq(inputs));
    }
}
