package io.warpfuse.compiler.math;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.FlowControl;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Register;
import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import io.warpfuse.compiler.ir.MathFunction;
import io.warpfuse.compiler.model.UnsupportedCodeException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Finds where HotSpot's code for a function begins. */
final class EntryPoints {
    /** RTLD_LAZY and RTLD_NOLOAD: only a library that the process already has. */
    private static final Map<String, ?> ALREADY_LOADED = Map.of(Library.OPTION_OPEN_FLAGS, 0x1 | 0x4);

    private static final int CODE_ALIGNMENT = 16;
    private static final int LONGEST_WRAPPERS = 32;

    private final ProcessMemory memory;

    EntryPoints(ProcessMemory memory) {
        this.memory = memory;
    }

    long of(MathFunction function) {
        return function.isIntrinsic() ? intrinsic(function.name()) : nativeMethod(function.name());
    }

    /**
     * The ways into the square root that native methods call. It works a bit at a time, and Java fixes its result as
     * that of the one instruction.
     */
    Set<Long> squareRoots() {
        Set<Long> entries = new HashSet<>();
        long address = nativeMethod("sqrt");
        for (int count = 0; count < LONGEST_WRAPPERS; count++) {
            Instruction instruction = memory.decode(address);
            if (instruction.isJmpShortOrNear() || instruction.isCallNear()) {
                address = instruction.getNearBranchTarget();
                entries.add(address);
            } else if (instruction.getFlowControl() == FlowControl.NEXT && !usesVectors(instruction)) {
                address = instruction.getNextIP();
            } else {
                break;
            }
        }
        return entries;
    }

    private static boolean usesVectors(Instruction instruction) {
        return Register.isXMM(instruction.getOp0Register()) || Register.isXMM(instruction.getOp1Register());
    }

    private static long nativeMethod(String name) {
        return symbol("libjava.so", "Java_java_lang_StrictMath_" + name);
    }

    /** What the interpreter calls, as compiled code does too. Not every release lists the routines themselves. */
    private long intrinsic(String name) {
        Map<String, Long> fields = debuggersFields();
        long queue = memory.wordAt(field(fields, "AbstractInterpreter::_code"));
        long buffer = memory.wordAt(queue + field(fields, "StubQueue::_stub_buffer"));
        long end = buffer + memory.read(queue + field(fields, "StubQueue::_queue_end"), Integer.BYTES);
        long codelet = buffer + memory.read(queue + field(fields, "StubQueue::_queue_begin"), Integer.BYTES);
        while (codelet < end) {
            long size = memory.read(codelet + field(fields, "InterpreterCodelet::_size"), Integer.BYTES);
            long description = memory.wordAt(codelet + field(fields, "InterpreterCodelet::_description"));
            if (size == 0) break;
            if (description != 0 && memory.textAt(description).matches(".*java_lang_math_" + name + "\\b.*")) {
                OptionalLong callee = calleeOf(codelet, codelet + size);
                if (callee.isPresent()) return callee.getAsLong();
            }
            codelet += size;
        }
        throw new UnsupportedCodeException("the JVM's interpreter has no routine for it");
    }

    /** After a header of unknown size, the code loads the arguments from the stack, and calls. */
    private OptionalLong calleeOf(long codelet, long end) {
        for (long start = (codelet + CODE_ALIGNMENT) & -CODE_ALIGNMENT; start < end; start += CODE_ALIGNMENT) {
            Instruction instruction = memory.decode(start);
            if (instruction.getMemoryBase() != Register.RSP || !usesVectors(instruction)) continue;
            OptionalLong farTarget = OptionalLong.empty();
            for (; instruction.getNextIP() <= end; instruction = memory.decode(instruction.getNextIP())) {
                if (instruction.isCallNear()) return OptionalLong.of(instruction.getNearBranchTarget());
                if (instruction.isCallNearIndirect()) return farTarget;
                if (instruction.getCode() == Code.MOV_R64_IMM64) {
                    farTarget = OptionalLong.of(instruction.getImmediate64());
                }
            }
        }
        return OptionalLong.empty();
    }

    /** The table that HotSpot exports for debuggers: the address of each static field, and the offset of any other. */
    private Map<String, Long> debuggersFields() {
        long stride = exported("gHotSpotVMStructEntryArrayStride");
        long type = exported("gHotSpotVMStructEntryTypeNameOffset");
        long name = exported("gHotSpotVMStructEntryFieldNameOffset");
        long isStatic = exported("gHotSpotVMStructEntryIsStaticOffset");
        long address = exported("gHotSpotVMStructEntryAddressOffset");
        long offset = exported("gHotSpotVMStructEntryOffsetOffset");
        Map<String, Long> fields = new HashMap<>();
        for (long entry = exported("gHotSpotVMStructs"); memory.wordAt(entry + type) != 0; entry += stride) {
            fields.put(
                    memory.textAt(memory.wordAt(entry + type)) + "::" + memory.textAt(memory.wordAt(entry + name)),
                    memory.wordAt(entry + (memory.read(entry + isStatic, Integer.BYTES) != 0 ? address : offset)));
        }
        return fields;
    }

    private static long field(Map<String, Long> fields, String name) {
        Long found = fields.get(name);
        if (found == null) throw new UnsupportedCodeException("the JVM does not describe its " + name);
        return found;
    }

    private long exported(String variable) {
        return memory.wordAt(symbol("libjvm.so", variable));
    }

    private static long symbol(String library, String name) {
        try {
            return Pointer.nativeValue(
                    NativeLibrary.getInstance(library, ALREADY_LOADED).getGlobalVariableAddress(name));
        } catch (UnsatisfiedLinkError e) {
            throw new UnsupportedCodeException("the JVM has no " + name + " in a " + library, e);
        }
    }
}
