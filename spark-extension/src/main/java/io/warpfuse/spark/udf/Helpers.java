package io.warpfuse.spark.udf;

import io.warpfuse.spark.udf.runtime.Arguments;
import io.warpfuse.spark.udf.runtime.ArraySeqs;
import io.warpfuse.spark.udf.runtime.CatalystValues;
import io.warpfuse.spark.udf.runtime.Decimals;
import io.warpfuse.spark.udf.runtime.Layout;
import io.warpfuse.spark.udf.runtime.Loans;
import io.warpfuse.spark.udf.runtime.Output;
import io.warpfuse.spark.udf.runtime.Results;
import io.warpfuse.spark.udf.runtime.Times;
import io.warpfuse.spark.udf.runtime.Unconvertible;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DecimalType;

/** Steps of a plan that call the runtime package. */
final class Helpers {
    static final List<Class<?>> CLASSES = List.of(
            Arguments.class,
            ArraySeqs.class,
            CatalystValues.class,
            Decimals.class,
            Layout.class,
            Loans.class,
            Output.class,
            Results.class,
            Times.class,
            Unconvertible.class);

    private Helpers() {}

    static Decoding decode(Class<?> owner, String name, Decoding... operands) {
        return new Decoding.Call(Member.method(owner, name, operands.length), operands);
    }

    static Encoding encode(Class<?> owner, String name, Encoding next, int... constants) {
        Member member = Member.method(owner, name, 1 + constants.length);
        return new Encoding.Call(member, Arrays.stream(constants).boxed().toList(), next);
    }

    /** Makes a {@code java.math.BigDecimal}. */
    static Decoding decodeDecimal(DecimalType type) {
        Storage storage = decimalStorage(type);
        String name = storage == Storage.LONG ? "fromLong" : "fromBytes";
        return decode(Decimals.class, name, new Decoding.Stored(storage), new Decoding.Constant(type.scale()));
    }

    /** Stores any of the JDK's and Scala's big numbers. */
    static Encoding encodeDecimal(DecimalType type) {
        Storage storage = decimalStorage(type);
        String name = storage == Storage.LONG ? "toLong" : "toBytes";
        return encode(Decimals.class, name, new Encoding.Stored(storage), type.precision(), type.scale());
    }

    private static Storage decimalStorage(DecimalType type) {
        if (type.scale() < 0) {
            throw UnsupportedConversion.of(type);
        }
        return Storage.of(type);
    }
}
