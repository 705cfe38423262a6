package io.warpfuse.bridge.device.cuda;

import com.sun.jna.Pointer;
import io.warpfuse.bridge.device.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * A pinned word that a stream writes when it gets there. Waking a blocked thread takes longer than most launches do,
 * so a wait first watches this word for a moment; a stream whose work takes longer soon stops doing so.
 */
final class DoneFlag implements AutoCloseable {
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final long WATCH_NANOS = 300_000;
    private static final int MOST_SKIPPED_WAITS = 15;

    private final Memory memory;
    private final ByteBuffer word;
    private int sequence;
    private int backOff;
    private int waitsToSkip;

    DoneFlag(Memory memory) {
        this.memory = memory;
        this.word =
                new Pointer(memory.address()).getByteBuffer(0, Integer.BYTES).putInt(0, 0);
    }

    /** Returns whether the stream's work is done. If not, or if it failed, a blocking wait must follow. */
    boolean awaitBriefly(CUstream stream) {
        if (waitsToSkip > 0) {
            waitsToSkip--;
            return false;
        }
        // The write comes after a fence, so the results are visible before it is.
        if (JCudaDriver.cuStreamWriteValue32(stream, Driver.pointer(memory.address()), ++sequence, 0)
                == CUresult.CUDA_SUCCESS) {
            for (long start = System.nanoTime(); System.nanoTime() - start < WATCH_NANOS; Thread.onSpinWait()) {
                if ((int) WORD.getAcquire(word, 0) == sequence) {
                    backOff = 0;
                    return true;
                }
            }
        }
        waitsToSkip = backOff;
        backOff = Math.min(MOST_SKIPPED_WAITS, 2 * backOff + 1);
        return false;
    }

    @Override
    public void close() {
        memory.close();
    }
}
