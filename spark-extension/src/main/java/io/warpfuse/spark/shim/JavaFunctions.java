package io.warpfuse.spark.shim;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.UDFRegistration;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.SimpleFunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.types.DataType;

/** Java UDFs and lambdas, and the Scala functions that Spark wraps them in. */
public final class JavaFunctions {
    private JavaFunctions() {}

    /** Spark wraps a Java UDF in a new lambda of its own each time that it is registered. */
    public static Object unwrap(Object function) {
        Class<?> type = function.getClass();
        if (!type.isSynthetic() || !type.getName().startsWith("org.apache.spark.sql.")) {
            return function;
        }
        try {
            for (Field captured : type.getDeclaredFields()) {
                if (captured.getType().getPackageName().equals("org.apache.spark.sql.api.java")) {
                    captured.setAccessible(true);
                    return captured.get(function);
                }
            }
            return function;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot look into " + type.getName(), e);
        }
    }

    /** What a serializable lambda was made from; empty for any other object. */
    public static Optional<SerializedLambda> describeLambda(Object function) {
        if (!function.getClass().isHidden()) {
            return Optional.empty();
        }
        try {
            Method describe = function.getClass().getDeclaredMethod("writeReplace");
            describe.setAccessible(true);
            return Optional.of((SerializedLambda) describe.invoke(function));
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }

    /** Spark's wrapper for any of {@code UDF0} to {@code UDF22}. Only registering takes them all. */
    public static Object wrap(Object javaUdf, Class<?> udfInterface, DataType result)
            throws ReflectiveOperationException {
        FunctionRegistry registry = new SimpleFunctionRegistry();
        UDFRegistration.class
                .getMethod("register", String.class, udfInterface, DataType.class)
                .invoke(Registrations.into(registry), "wrapped", javaUdf, result);
        List<Expression> arguments =
                Collections.nCopies(udfInterface.getTypeParameters().length - 1, Literal.TrueLiteral());
        Expression call = registry.lookupFunctionBuilder(registry.listFunction().head())
                .get()
                .apply(Scala.seq(arguments));
        return ((ScalaUDF) call).function();
    }
}
