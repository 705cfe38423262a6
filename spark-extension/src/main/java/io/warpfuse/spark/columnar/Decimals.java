package io.warpfuse.spark.columnar;

import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** A decimal travels as its unscaled value alone. */
final class Decimals {
    private Decimals() {}

    /** Refuses a value from a foreign vector that a kernel would read with the wrong scale. */
    static Decimal exact(Decimal value, DecimalType type) {
        if (value.scale() != type.scale()) {
            throw new IllegalArgumentException("a vector of " + type.sql() + " gave a scale of " + value.scale());
        }
        return value;
    }
}
