package io.warpfuse.compiler.toolchain.hip;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.abi.DeviceSources;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.Libraries;
import io.warpfuse.compiler.toolchain.Source;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HipRtcTest {
    @ParameterizedTest
    @CsvSource({"FIXED_WIDTH, gfx90a:xnack+", "VARIABLE_WIDTH, gfx1100"})
    void anOperatorAndARowFunctionBecomeACodeObject(Operator operator, String target) {
        HipRtc compiler = Libraries.optional(HipRtc::load);
        StringBuilder row = new StringBuilder();
        DeviceSources.headers().keySet().forEach(header -> row.append("#include \"" + header + "\"\n"));
        row.append("""
                WF_PER_THREAD(u32, stackBase);
                WF_OUTLINE i64 deep(i64 n) {
                  if (WF_MINE(stackBase) - wf_stack_pointer() > 1000) wf_stop_row();
                  return n < 2 ? wf_count_bits64(n) : wf_multiply_high(deep(n - 1), deep(n - 2));
                }
                WF_DEVICE RowResult wf_row(RowInput input) {
                  WF_ASSUME_GLOBAL(input.heap);
                  WF_MINE(stackBase) = wf_stack_pointer();
                  return {(u64)wf_double_bits(sin((double)deep(input.row))), 0, 0, VALUE};
                }
                """);
        List<Code> bitcode = Stream.of(Source.of(operator), Source.ofRow(row.toString()))
                .map(source -> compiler.compile(source, target, List.of(HipRtc.RELOCATABLE))
                        .code())
                .toList();
        Code linked = Comgr.load(Libraries.PATH).link(target, bitcode).code();
        assertThat(linked.format()).isEqualTo(CodeFormat.AMD_CODE_OBJECT);
        assertThat(new String(linked.bytes(), ISO_8859_1)).contains(Operator.ENTRY + ".kd", "amdhsa--" + target);
    }
}
