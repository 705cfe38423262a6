package io.warpfuse.spark.library;

import io.warpfuse.compiler.library.Library;
import io.warpfuse.compiler.library.Registry;

/** What is known of Hadoop, whose writables Hive's UDFs take and return. */
public final class HadoopLibrary implements Library {
    @Override
    public void register(Registry registry) {
        registry.code(HadoopTexts.class);
    }
}
