package io.warpfuse.spark.udf;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.abi.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;

class UdfAdapterTest {
    private static Comparison udf(String argument, String result) {
        return Comparison.untyped(DataType.fromDDL(argument), DataType.fromDDL(result), true, value -> null);
    }

    private static Class<?> glueClass(Comparison udf) {
        return SerializationUtils.clone(udf.adapter())
                .bind(udf.udf().function())
                .getClass();
    }

    private static byte[] bytes(Class<?> glue) throws IOException {
        try (InputStream bytes =
                glue.getClassLoader().getResourceAsStream(glue.getName().replace('.', '/') + ".class")) {
            return bytes.readAllBytes();
        }
    }

    @Test
    void namesTheColumns() {
        UdfAdapter adapter = udf("decimal(19,0)", "date").adapter();
        assertThat(adapter.argumentTypes()).containsExactly(ColumnType.BINARY);
        assertThat(adapter.resultType()).isEqualTo(ColumnType.BITS32);
        assertThat(StorageTypes.of(DataType.fromDDL("decimal(18,0)"))).contains(ColumnType.BITS64);
        assertThat(StorageTypes.of(DataType.fromDDL("array<variant>"))).isEmpty();
    }

    @Test
    void equalSignaturesShareAClass() {
        assertThat(udf("struct<a:int>", "string").adapter())
                .isEqualTo(udf("struct<a:int>", "string").adapter())
                .isNotEqualTo(udf("struct<b:int>", "string").adapter());
        assertThat(glueClass(udf("struct<a:int>", "string")))
                .isSameAs(glueClass(udf("struct<a:int>", "string")))
                .isNotSameAs(glueClass(udf("struct<b:int>", "string")));
    }

    @Test
    void aLoaderThatSeesNoneOfOursGetsItsOwnClassWithTheSameBytes() throws IOException {
        Comparison udf = udf("struct<secret:int>", "array<string>");
        UdfAdapter adapter = udf.adapter();
        Class<?> first = glueClass(udf);
        Thread thread = Thread.currentThread();
        ClassLoader original = thread.getContextClassLoader();
        try (URLClassLoader empty = new URLClassLoader(new URL[0], ClassLoader.getPlatformClassLoader())) {
            thread.setContextClassLoader(empty);
            Class<?> second = adapter.bind(udf.udf().function()).getClass();
            assertThat(second).isNotSameAs(first);
            assertThat(bytes(second)).isEqualTo(bytes(first)).asString().doesNotContain("secret");
        } finally {
            thread.setContextClassLoader(original);
        }
    }

    @Test
    void saysWhatIsUnsupportedAndWhere() {
        assertThat(UdfAdapter.of(udf("array<variant>", "int").udf()))
                .isEqualTo(new Support.Unsupported("argument 1: the type array<variant> is not supported"));
        assertThat(UdfAdapter.of(udf("int", "void").udf()))
                .isEqualTo(new Support.Unsupported("result: the type void is not supported"));
        String wide = IntStream.range(0, 400)
                .mapToObj(i -> "f" + i + ":int")
                .collect(Collectors.joining(",", "struct<", ">"));
        assertThat(UdfAdapter.of(udf(wide, "int").udf()))
                .isEqualTo(new Support.Unsupported("the arguments and the result have more than 400 fields"));
    }
}
