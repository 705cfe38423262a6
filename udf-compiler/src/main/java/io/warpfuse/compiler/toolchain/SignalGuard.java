package io.warpfuse.compiler.toolchain;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a library from replacing the JVM's signal handlers.
 *
 * <p>While it parses, NVRTC has its own handler on SIGTERM and SIGINT, and no option turns that off. The handler calls
 * {@code exit(4)} on whichever thread the signal struck, so no shutdown hook runs, and destructors free what running
 * threads use. The library's imports that set handlers are therefore bound to a function that does nothing. Its code and
 * its file stay as they are, and so do other libraries' imports.
 */
final class SignalGuard {
    private static final Set<String> SETTERS = Set.of("signal", "sigaction");

    // From dlfcn.h, link.h, elf.h and sys/mman.h, for 64-bit Linux.
    private static final int RTLD_DL_LINKMAP = 2;
    private static final int DL_INFO_WORDS = 4;
    private static final int LINK_MAP_DYNAMIC = 16;
    private static final long DT_PLTRELSZ = 2;
    private static final long DT_STRTAB = 5;
    private static final long DT_SYMTAB = 6;
    private static final long DT_RELA = 7;
    private static final long DT_RELASZ = 8;
    private static final long DT_JMPREL = 23;
    private static final long DT_RELACOUNT = 0x6FFFFFF9;
    private static final int DYNAMIC_BYTES = 16;
    private static final int RELOCATION_BYTES = 24;
    private static final int RELOCATION_SYMBOL = 12;
    private static final int SYMBOL_BYTES = 24;
    private static final int READ_AND_WRITE = 3;

    private final NativeLibrary process = NativeLibrary.getProcess();
    private final long base;
    private final Map<Long, Long> dynamic = new HashMap<>();

    private SignalGuard(Function member) {
        PointerByReference linkMap = new PointerByReference();
        if (call("dladdr1", member, new long[DL_INFO_WORDS], linkMap, RTLD_DL_LINKMAP) == 0) {
            throw new ToolchainException("the loader does not know the library of " + member.getName());
        }
        base = linkMap.getValue().getLong(0);
        Pointer entries = linkMap.getValue().getPointer(LINK_MAP_DYNAMIC);
        for (long at = 0; entries.getLong(at) != 0; at += DYNAMIC_BYTES) {
            dynamic.put(entries.getLong(at), entries.getLong(at + Long.BYTES));
        }
    }

    /** Guards the loaded library that holds this function. Doing so again changes nothing. */
    static void apply(Function member) {
        SignalGuard library = new SignalGuard(member);
        library.rebind(DT_JMPREL, 0, library.value(DT_PLTRELSZ));
        // The first of these, which are nearly all, name no symbol.
        library.rebind(DT_RELA, library.value(DT_RELACOUNT) * RELOCATION_BYTES, library.value(DT_RELASZ));
    }

    private void rebind(long table, long from, long to) {
        for (long at = from; at < to; at += RELOCATION_BYTES) {
            Pointer relocation = address(table).share(at);
            int name = address(DT_SYMTAB).getInt((long) relocation.getInt(RELOCATION_SYMBOL) * SYMBOL_BYTES);
            if (SETTERS.contains(address(DT_STRTAB).getString(name))) {
                // It reads no argument and returns 0, which the caller takes for SIG_DFL, or for success.
                write(base + relocation.getLong(0), process.getFunction("sched_yield"));
            }
        }
    }

    private void write(long slot, Pointer target) {
        long page = call("getpagesize");
        if (call("mprotect", slot & -page, page, READ_AND_WRITE) != 0) {
            throw new ToolchainException("the library could not be kept from the JVM's signals");
        }
        new Pointer(slot).setPointer(0, target);
    }

    private long value(long tag) {
        return dynamic.getOrDefault(tag, 0L);
    }

    // The loader has added the base already, unless the section is read-only.
    private Pointer address(long tag) {
        return new Pointer(value(tag) < base ? base + value(tag) : value(tag));
    }

    private int call(String function, Object... arguments) {
        return process.getFunction(function).invokeInt(arguments);
    }
}
