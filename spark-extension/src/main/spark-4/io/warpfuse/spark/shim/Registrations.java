package io.warpfuse.spark.shim;

import org.apache.spark.sql.UDFRegistration;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;

/** Spark's way to register UDFs, without a session. */
final class Registrations {
    private Registrations() {}

    @SuppressWarnings("NullAway") // Registering a Java UDF needs no session.
    static UDFRegistration into(FunctionRegistry registry) {
        return new org.apache.spark.sql.classic.UDFRegistration(null, registry);
    }
}
