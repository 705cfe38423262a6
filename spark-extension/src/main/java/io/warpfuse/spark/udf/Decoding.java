package io.warpfuse.spark.udf;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/** How to make a Java value from a stored value that is not null: the "current" value. */
sealed interface Decoding extends Serializable {
    /** The current value as it is stored. */
    record Stored(Storage storage) implements Decoding {}

    /** Java's conversion of one primitive number to a wider one. */
    record Widened(Decoding number, Storage target) implements Decoding {}

    record Constant(int value) implements Decoding {}

    record Schema(StructType schema) implements Decoding {}

    record Call(Member member, List<Decoding> operands) implements Decoding {
        Call(Member member, Decoding... operands) {
            this(member, List.of(operands));
        }
    }

    /** An {@code Object[]} of the given values. */
    record Objects(List<Decoding> values) implements Decoding {}

    /** A field of the current struct, which has {@code count} of them. */
    record Field(int ordinal, int count, Slot slot) implements Decoding {}

    /** The number of elements in the current array. */
    record Count() implements Decoding {}

    /** A Java array, whose component type has the given descriptor, of the current array or map's contents. */
    record Elements(Part part, Storage storage, String component, Slot slot) implements Decoding {}

    /** A new bean. As in Spark, a setter is not called with null. */
    record Bean(Member constructor, List<Property> properties) implements Decoding {}

    record Property(Member setter, Decoding value) implements Serializable {}

    /** An argument, a field or an element: a place that may hold null. */
    record Slot(Decoding value, IfNull ifNull) implements Serializable {
        Slot required() {
            return new Slot(value, IfNull.BAIL_OUT);
        }

        Slot requiredUnless(boolean nullable) {
            return nullable ? this : required();
        }
    }

    enum IfNull {
        NULL,
        NONE,
        BAIL_OUT
    }

    enum Part {
        ARRAY,
        KEYS,
        VALUES
    }
}
