package io.warpfuse.compiler.toolchain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.regex.Pattern;

/** The kinds of compiled code, told apart by content. */
public enum CodeFormat {
    PTX("PTX"),
    CUBIN("cubin"),
    LTO_IR("LTO-IR"),
    FATBIN("fatbin"),
    /** An object file for the CPU, which may embed relocatable device code. */
    HOST_OBJECT("host object"),
    LLVM_BITCODE("LLVM bitcode"),
    AMD_CODE_OBJECT("AMD code object"),
    UNKNOWN("unknown");

    private static final int ELF_MAGIC = 0x464C457F;
    private static final int LTO_IR_MAGIC = 0x7F4E43ED;
    private static final int FATBIN_MAGIC = 0xBA55ED50;
    private static final int BITCODE_MAGIC = 0xDEC04342;
    private static final int ELF_MACHINE_OFFSET = 18;
    private static final int MACHINE_CUDA = 190;
    private static final int MACHINE_AMD_GPU = 224;

    private static final Pattern PTX_START =
            Pattern.compile("(?:\\s++|//[^\\n]*+|(?s:/\\*.*?\\*/))*+\\.version\\s+\\d");

    private final String description;

    CodeFormat(String description) {
        this.description = description;
    }

    public static CodeFormat of(byte[] bytes) {
        ByteBuffer header = ByteBuffer.wrap(Arrays.copyOf(bytes, ELF_MACHINE_OFFSET + Short.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN);
        return switch (header.getInt(0)) {
            case ELF_MAGIC ->
                switch (header.getShort(ELF_MACHINE_OFFSET)) {
                    case MACHINE_CUDA -> CUBIN;
                    case MACHINE_AMD_GPU -> AMD_CODE_OBJECT;
                    default -> HOST_OBJECT;
                };
            case LTO_IR_MAGIC -> LTO_IR;
            case FATBIN_MAGIC -> FATBIN;
            case BITCODE_MAGIC -> LLVM_BITCODE;
            default -> PTX_START.matcher(new String(bytes, ISO_8859_1)).lookingAt() ? PTX : UNKNOWN;
        };
    }

    @Override
    public String toString() {
        return description;
    }
}
