package io.warpfuse.compiler.toolchain.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a cubin: a 64-bit ELF file with NVIDIA's own sections, which {@code cuobjdump -elf} prints. */
final class Cubin {
    private record Section(long offset, long size) {}

    private static final Section ABSENT = new Section(0, 0);

    private static final int ABI_VERSION_OFFSET = 8;
    private static final int SECTION_TABLE_OFFSET = 40;
    private static final int FLAGS_OFFSET = 48;
    private static final int SECTION_COUNT_OFFSET = 60;
    private static final int SECTION_NAMES_OFFSET = 62;
    private static final int SECTION_HEADER_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;
    private static final int SYMBOL_IS_KERNEL = 0x10;

    // Version 8 came with Blackwell and CUDA 13, and moved the architecture within the flags.
    private static final int OLD_ABI = 7;
    private static final int OLD_SPECIFIC_FEATURES = 0x800;
    private static final Pattern TOOL_ARCHITECTURE = Pattern.compile("-arch[ =](sm_\\d+[af]?)");

    private static final int FORMAT_SIZED = 4;
    private static final int ATTRIBUTE_STACK_BYTES = 0x12;
    private static final int ATTRIBUTE_REGISTERS = 0x2F;

    private final ByteBuffer bytes;
    private final Map<String, Section> sections = new HashMap<>();

    Cubin(ByteBuffer bytes) {
        this.bytes = bytes;
        int count = bytes.getChar(SECTION_COUNT_OFFSET);
        ByteBuffer table =
                Binary.slice(bytes, bytes.getLong(SECTION_TABLE_OFFSET), (long) count * SECTION_HEADER_BYTES);
        ByteBuffer names = content(section(table, bytes.getChar(SECTION_NAMES_OFFSET)));
        for (int index = 0; index < count; index++) {
            sections.put(Binary.text(names, table.getInt(index * SECTION_HEADER_BYTES)), section(table, index));
        }
    }

    Architecture architecture() {
        int flags = bytes.getInt(FLAGS_OFFSET);
        if (bytes.get(ABI_VERSION_OFFSET) <= OLD_ABI) {
            return new Architecture(flags & 0xFF, (flags & OLD_SPECIFIC_FEATURES) != 0 ? "a" : "");
        }
        // Only the note of the tool's own options keeps the suffix in every release.
        Matcher named = TOOL_ARCHITECTURE.matcher(ISO_8859_1.decode(content(".note.nv.tkinfo")));
        return named.find() ? Architecture.parse(named.group(1)) : new Architecture((flags >> 8) & 0xFF);
    }

    /** In order of name. */
    List<KernelResources> kernels() {
        ByteBuffer symbols = content(".symtab");
        Map<Integer, Integer> registers = attribute(ATTRIBUTE_REGISTERS);
        Map<Integer, Integer> stacks = attribute(ATTRIBUTE_STACK_BYTES);
        List<KernelResources> kernels = new ArrayList<>();
        for (int symbol = 0; symbol < symbols.limit() / SYMBOL_BYTES; symbol++) {
            String name = Binary.text(content(".strtab"), symbols.getInt(symbol * SYMBOL_BYTES));
            if ((symbols.get(symbol * SYMBOL_BYTES + 5) & SYMBOL_IS_KERNEL) != 0
                    && sections.containsKey(".text." + name)) {
                // A recursive kernel's stack is -1.
                int stack = Math.max(0, stacks.getOrDefault(symbol, 0));
                kernels.add(new KernelResources(
                        name,
                        registers.getOrDefault(symbol, 0),
                        size(".nv.shared." + name),
                        size(".nv.constant3"),
                        stack + size(".nv.local." + name)));
            }
        }
        kernels.sort(Comparator.comparing(KernelResources::name));
        return List.copyOf(kernels);
    }

    /** One attribute's value for each function, by the index of its symbol. */
    private Map<Integer, Integer> attribute(int wanted) {
        Map<Integer, Integer> values = new HashMap<>();
        ByteBuffer records = content(".nv.info");
        int at = 0;
        while (at < records.limit()) {
            int size = records.get(at) == FORMAT_SIZED ? records.getChar(at + 2) : 0;
            if (records.get(at + 1) == wanted && size == 2 * Integer.BYTES) {
                values.put(records.getInt(at + 4), records.getInt(at + 8));
            }
            at += Integer.BYTES + size;
        }
        return values;
    }

    private static Section section(ByteBuffer table, int index) {
        int header = index * SECTION_HEADER_BYTES;
        return new Section(table.getLong(header + 24), table.getLong(header + 32));
    }

    private long size(String name) {
        return sections.getOrDefault(name, ABSENT).size();
    }

    private ByteBuffer content(String name) {
        return content(sections.getOrDefault(name, ABSENT));
    }

    private ByteBuffer content(Section section) {
        return Binary.slice(bytes, section.offset(), section.size());
    }
}
