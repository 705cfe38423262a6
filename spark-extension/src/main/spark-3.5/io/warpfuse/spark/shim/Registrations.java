package io.warpfuse.spark.shim;

import org.apache.spark.sql.UDFRegistration;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;

/** Spark's way to register UDFs, without a session. */
final class Registrations {
    private Registrations() {}

    static UDFRegistration into(FunctionRegistry registry) {
        return new UDFRegistration(registry);
    }
}
