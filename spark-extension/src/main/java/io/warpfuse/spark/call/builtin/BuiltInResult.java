package io.warpfuse.spark.call.builtin;

import io.warpfuse.spark.input.GenericValues;
import io.warpfuse.spark.result.KernelResult;
import io.warpfuse.spark.result.TicketedCall;
import io.warpfuse.spark.shim.Blocks;
import io.warpfuse.spark.shim.NullIntolerance;
import io.warpfuse.spark.shim.Trees;
import io.warpfuse.spark.task.ResultCursor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.jspecify.annotations.Nullable;

/**
 * What a built-in function is rewritten to: the kernel's value if it finished the row, else Spark's own evaluation,
 * in place, which asks for its arguments as and when it would have.
 *
 * <p>It has the two traits of the original by which Spark decides what to fuse, what to share, and in which order to
 * test a filter's conditions.
 */
public class BuiltInResult extends TicketedCall {
    private static final long serialVersionUID = 1L;

    private final BuiltInFunction function;
    private final BuiltInSite site;

    // Spark's constructors read the settings, so these copies are made when Spark makes its own.
    private final Expression template;
    private final Expression interpreted;

    private BuiltInResult(Expression ticket, int call, Expression original, BuiltInFunction function) {
        super(ticket, call, original);
        this.function = function;
        site = new BuiltInSite(
                function,
                call,
                CostlyBuiltIns.argumentsAmong(Trees.children(original)).stream()
                        .map(Expression::dataType)
                        .toList());
        template = Templates.of(original);
        interpreted = noting("");
    }

    public static BuiltInResult of(Expression ticket, int call, Expression original, BuiltInFunction function) {
        boolean intolerant = NullIntolerance.holdsFor(original);
        if (original instanceof CodegenFallback) {
            return intolerant
                    ? new IntolerantByEval(ticket, call, original, function)
                    : new ByEval(ticket, call, original, function);
        }
        return intolerant
                ? new Intolerant(ticket, call, original, function)
                : new BuiltInResult(ticket, call, original, function);
    }

    private Expression noting(String variable) {
        return Templates.withArguments(
                original(), (index, argument) -> new NotedArgument(site, variable, index, argument));
    }

    @Override
    protected final TicketedCall copy(Expression newTicket, int newCall, Expression newOriginal) {
        return of(newTicket, newCall, newOriginal, function);
    }

    /** Spark 3.5 has no such method. */
    @SuppressWarnings("MissingOverride")
    public final boolean nullIntolerant() {
        return this instanceof NullIntolerance;
    }

    private void openForEval() {
        if (!site.isOpen()) site.open(Recipe.of(template, false));
    }

    @Override
    public final @Nullable Object eval(InternalRow row) {
        openForEval();
        if (site.find((Long) ticket().eval(row))) {
            ResultCursor found = site.cursor();
            return found.isNull() ? null : GenericValues.of(found.getObject(), dataType());
        }
        Object value = interpreted.eval(row);
        site.ranOnJvm();
        return value;
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        String shared = context.addReferenceObj("site", site, BuiltInSite.class.getName());
        String recipe = context.addReferenceObj("recipe", Recipe.of(template, true), Recipe.class.getName());
        String variable = context.addMutableState(
                BuiltInSite.class.getName(),
                "site",
                name -> name + " = " + shared + ".open(" + recipe + ");",
                true,
                true);
        return kernelOr(noting(variable), variable, context, result);
    }

    /** Spark generates such an operator's code in the task, mostly before it asks for a row. */
    final ExprCode kernelOrEval(CodegenContext context, ExprCode result) {
        openForEval();
        String shared = context.addReferenceObj("site", site, BuiltInSite.class.getName());
        return kernelOr(interpreted, shared, context, result);
    }

    /** @param variable the open site, in Java */
    private ExprCode kernelOr(Expression onJvm, String variable, CodegenContext context, ExprCode result) {
        ExprCode ticketCode = ticket().genCode(context);
        ExprCode own = onJvm.genCode(context);
        String tryKernel = """
                boolean %1$s = false;
                %3$s %2$s = %4$s;
                if (%5$s.find(%6$s)) {
                %1$s = %5$s.cursor().isNull();
                if (!%1$s) %2$s = %7$s;
                } else {
                """.formatted(
                        result.isNull(),
                        result.value(),
                        CodeGenerator.javaType(dataType()),
                        CodeGenerator.defaultValue(dataType(), false),
                        variable,
                        ticketCode.value(),
                        KernelResult.read(variable + ".cursor()", dataType()));
        String end = "\n%s = %s;\n%s = %s;\n%s.ranOnJvm();\n}"
                .formatted(result.isNull(), own.isNull(), result.value(), own.value(), variable);
        return new ExprCode(Blocks.of(ticketCode.code(), tryKernel, own.code(), end), result.isNull(), result.value());
    }

    private static final class Intolerant extends BuiltInResult implements NullIntolerance {
        private static final long serialVersionUID = 1L;

        Intolerant(Expression ticket, int call, Expression original, BuiltInFunction function) {
            super(ticket, call, original, function);
        }
    }

    private static class ByEval extends BuiltInResult implements CodegenFallback {
        private static final long serialVersionUID = 1L;

        ByEval(Expression ticket, int call, Expression original, BuiltInFunction function) {
            super(ticket, call, original, function);
        }

        @Override
        public final ExprCode doGenCode(CodegenContext context, ExprCode result) {
            return kernelOrEval(context, result);
        }
    }

    private static final class IntolerantByEval extends ByEval implements NullIntolerance {
        private static final long serialVersionUID = 1L;

        IntolerantByEval(Expression ticket, int call, Expression original, BuiltInFunction function) {
            super(ticket, call, original, function);
        }
    }
}
