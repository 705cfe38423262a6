package io.warpfuse.bridge.device.cuda;

import io.warpfuse.compiler.toolchain.cuda.KernelResources;
import jcuda.driver.CUfunction;
import jcuda.driver.CUfunction_attribute;
import jcuda.driver.JCudaDriver;

/** A kernel in a loaded module, valid until that is closed. */
public final class GpuFunction {
    private final Context context;
    private final GpuModule module;
    private final String name;
    private final CUfunction handle;

    GpuFunction(Context context, GpuModule module, String name, CUfunction handle) {
        this.context = context;
        this.module = module;
        this.name = name;
        this.handle = handle;
    }

    /** As the driver counts them. */
    public KernelResources resources() {
        return new KernelResources(
                name,
                attribute(CUfunction_attribute.CU_FUNC_ATTRIBUTE_NUM_REGS),
                attribute(CUfunction_attribute.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
                attribute(CUfunction_attribute.CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES),
                localBytes());
    }

    int localBytes() {
        return attribute(CUfunction_attribute.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    }

    GpuModule module() {
        return module;
    }

    CUfunction handle() {
        module.requireOpen();
        return handle;
    }

    private int attribute(int attribute) {
        int[] value = new int[1];
        context.call("cuFuncGetAttribute", () -> JCudaDriver.cuFuncGetAttribute(value, attribute, handle()));
        return value[0];
    }
}
