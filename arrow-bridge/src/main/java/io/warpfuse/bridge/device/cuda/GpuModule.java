package io.warpfuse.bridge.device.cuda;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.NativeCopies;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** Code loaded on a GPU. Wait for its launches before closing it. */
public final class GpuModule implements AutoCloseable {
    private static final Set<CodeFormat> LOADABLE = Set.of(CodeFormat.PTX, CodeFormat.CUBIN, CodeFormat.FATBIN);

    private final Context context;
    private final CUmodule handle = new CUmodule();
    private final AtomicBoolean closed = new AtomicBoolean();

    GpuModule(Context context, Code code) {
        this.context = context;
        if (!LOADABLE.contains(code.format())) {
            throw new DeviceException(code.name() + " is not PTX, a cubin or a fatbin");
        }
        // From native memory: JCuda would pin a Java array, and stall the garbage collector, for the whole load.
        try (NativeCopies copies = new NativeCopies()) {
            Pointer image = Driver.pointer(com.sun.jna.Pointer.nativeValue(copies.of(code.terminated())));
            // There are no options, but JCuda warns that the driver crashes on a null pointer to their values.
            context.create(
                    "cuModuleLoadDataEx", () -> JCudaDriver.cuModuleLoadDataEx(handle, image, 0, new int[0], image));
        }
    }

    /** Finds a kernel by its symbol, which is mangled unless it is {@code extern "C"} */
    public GpuFunction function(String name) {
        requireOpen();
        CUfunction function = new CUfunction();
        int result = Driver.gated(() -> context.within(() -> JCudaDriver.cuModuleGetFunction(function, handle, name)));
        if (result == CUresult.CUDA_ERROR_NOT_FOUND) {
            throw new DeviceException("the module has no kernel named " + name);
        }
        context.check(result, "cuModuleGetFunction");
        return new GpuFunction(context, this, name, function);
    }

    void requireOpen() {
        if (closed.get()) {
            throw new DeviceException("the module is closed");
        }
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            context.destroy("cuModuleUnload", () -> JCudaDriver.cuModuleUnload(handle));
        }
    }
}
