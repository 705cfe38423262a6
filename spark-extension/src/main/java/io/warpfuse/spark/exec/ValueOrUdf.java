package io.warpfuse.spark.exec;

import io.warpfuse.spark.shim.Blocks;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;

/**
 * Generated code that takes a kernel's value where there is one, and else runs the UDF. Each part is Java source.
 *
 * @param prelude the statements that the other parts need
 * @param listener the object whose {@code ranUserCode()} hears that the UDF ran
 */
record ValueOrUdf(Block prelude, String found, String isNull, String value, String listener) {
    ExprCode generate(ScalaUDF udf, CodegenContext context, ExprCode result) {
        ExprCode original = udf.genCode(context);
        String tryKernel = String.join(
                "\n",
                "",
                "boolean " + result.isNull() + " = false;",
                CodeGenerator.javaType(udf.dataType()) + " " + result.value() + " = "
                        + CodeGenerator.defaultValue(udf.dataType(), false) + ";",
                "if (" + found + ") {",
                result.isNull() + " = " + isNull + ";",
                "if (!" + result.isNull() + ") " + result.value() + " = " + value + ";",
                "} else {",
                "try {",
                "");
        // The mark comes last, since a call among the arguments may review before this UDF runs.
        String afterOriginal = String.join(
                "\n",
                "",
                result.isNull() + " = " + original.isNull() + ";",
                result.value() + " = " + original.value() + ";",
                "} finally {",
                listener + ".ranUserCode();",
                "}",
                "}");
        Block code = Blocks.of(prelude, tryKernel, original.code(), afterOriginal);
        return new ExprCode(code, result.isNull(), result.value());
    }
}
