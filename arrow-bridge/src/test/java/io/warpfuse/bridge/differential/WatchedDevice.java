package io.warpfuse.bridge.differential;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.bridge.device.Memory;
import io.warpfuse.bridge.device.MemoryPool;
import io.warpfuse.bridge.device.Stream;
import io.warpfuse.compiler.abi.Operator;

/**
 * The host back end without its pools, which round sizes up and keep what is freed. AddressSanitizer then knows where
 * each buffer ends, and when.
 */
class WatchedDevice implements Device {
    private static final long ALIGNMENT = 64;
    private static final Function ALLOCATE = NativeLibrary.getProcess().getFunction("posix_memalign");
    private static final Function FREE = NativeLibrary.getProcess().getFunction("free");

    private final Device host;

    WatchedDevice(Device host) {
        this.host = host;
    }

    @Override
    public Memory allocateHost(long bytes) {
        PointerByReference block = new PointerByReference();
        if (ALLOCATE.invokeInt(new Object[] {block, ALIGNMENT, bytes}) != 0)
            throw new DeviceException("out of memory: " + bytes + " bytes wanted");
        Pointer start = block.getValue();
        return new MemoryPool.Block(Pointer.nativeValue(start), bytes, () -> FREE.invokeVoid(new Object[] {start}));
    }

    @Override
    public Memory allocateDevice(long bytes, long mostBytes) {
        return allocateHost(bytes);
    }

    @Override
    public String name() {
        return host.name() + ", under AddressSanitizer and UBSan";
    }

    @Override
    public boolean isGpu() {
        return false;
    }

    @Override
    public boolean usable() {
        return host.usable();
    }

    @Override
    public long deviceRoom() {
        return 0;
    }

    @Override
    public void trim() {}

    @Override
    public Stream openStream() {
        return host.openStream();
    }

    @Override
    public Kernel kernel(String rowSource, Operator operator, boolean recursive) {
        return host.kernel(rowSource, operator, recursive);
    }

    @Override
    public void close() {
        host.close();
    }
}
