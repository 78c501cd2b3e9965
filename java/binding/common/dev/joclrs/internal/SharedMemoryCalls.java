package dev.joclrs.internal;

import static dev.joclrs.internal.Extents.writable;
import static dev.joclrs.internal.Staging.copyBack;
import static dev.joclrs.internal.Staging.direct;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** OpenCL 2.0's shared virtual memory, whose buffers must be direct since their addresses matter. */
public abstract class SharedMemoryCalls extends SharingCalls {
    SharedMemoryCalls() {
    }

    public ByteBuffer clSVMAlloc(long context, long flags, long size, int alignment) {
        if (size < 0 || size > Integer.MAX_VALUE) {
            return null;
        }
        long[] mapping = Mappings.newMapping();
        return Mappings.finish(null, mapping, allocate(mapping, context, flags, size, alignment));
    }

    public void clSVMFree(long context, Buffer memory) {
        free(context, memory, Extents.of(memory));
    }

    /** A buffer can't stand for a function, so {@code function} must be null. */
    public int clEnqueueSVMFree(long queue, int count, PointerBuffer allocations, Buffer function, Buffer data,
            int waits, PointerBuffer waitList, PointerBuffer event) {
        if (function != null) {
            return CL.CL_INVALID_VALUE;
        }
        PointerBuffer out = direct(event);
        return (int) copyBack(enqueueFree(queue, count, direct(allocations), waits, direct(waitList), out), out, event);
    }

    public int clEnqueueSVMMemcpy(long queue, int blocking, Buffer target, Buffer source, long size, int waits,
            PointerBuffer waitList, PointerBuffer event) {
        Buffer staged = direct(source);
        PointerBuffer out = direct(event);
        return (int) copyBack(copy(queue, blocking, target, writable(target), staged, Extents.of(staged), size, waits,
                direct(waitList), out), out, event);
    }

    public int clEnqueueSVMMemFill(long queue, Buffer memory, Buffer pattern, long patternSize, long size,
            int waits, PointerBuffer waitList, PointerBuffer event) {
        Buffer staged = direct(pattern);
        PointerBuffer out = direct(event);
        return (int) copyBack(fill(queue, memory, writable(memory), staged, Extents.of(staged), patternSize, size,
                waits, direct(waitList), out), out, event);
    }

    public int clEnqueueSVMMap(long queue, int blocking, long flags, Buffer memory, long size, int waits,
            PointerBuffer waitList, PointerBuffer event) {
        PointerBuffer out = direct(event);
        return (int) copyBack(map(queue, blocking, flags, memory, Extents.of(memory), size, waits, direct(waitList),
                out), out, event);
    }

    public int clEnqueueSVMUnmap(long queue, Buffer memory, int waits, PointerBuffer waitList,
            PointerBuffer event) {
        PointerBuffer out = direct(event);
        return (int) copyBack(unmap(queue, memory, Extents.of(memory), waits, direct(waitList), out), out, event);
    }

    public int clSetKernelArgSVMPointer(long kernel, int index, Buffer memory) {
        return setPointer(kernel, index, memory, Extents.of(memory));
    }

    public int clSetKernelExecInfo(long kernel, int name, long size, Buffer value) {
        Buffer staged = direct(value);
        return setExecInfo(kernel, name, size, staged, Extents.of(staged));
    }

    private static native int allocate(long[] mapping, long context, long flags, long size, int alignment);

    private static native int free(long context, Buffer memory, long extent);

    private static native int setPointer(long kernel, int index, Buffer memory, long extent);

    private static native int setExecInfo(long kernel, int name, long size, Buffer value, long extent);

    private static native int enqueueFree(long queue, int count, PointerBuffer allocations, int waits,
            PointerBuffer waitList, PointerBuffer event);

    private static native int copy(long queue, int blocking, Buffer target, long targetExtent, Buffer source,
            long sourceExtent, long size, int waits, PointerBuffer waitList, PointerBuffer event);

    private static native int fill(long queue, Buffer memory, long extent, Buffer pattern, long patternExtent,
            long patternSize, long size, int waits, PointerBuffer waitList, PointerBuffer event);

    private static native int map(long queue, int blocking, long flags, Buffer memory, long extent, long size,
            int waits, PointerBuffer waitList, PointerBuffer event);

    private static native int unmap(long queue, Buffer memory, long extent, int waits, PointerBuffer waitList,
            PointerBuffer event);
}
