package dev.joclrs.internal;

import static dev.joclrs.internal.Extents.writable;
import static dev.joclrs.internal.Results.directSlot;
import static dev.joclrs.internal.Staging.copyBack;
import static dev.joclrs.internal.Staging.direct;

import com.jogamp.common.nio.PointerBuffer;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/** Reads, writes, copies, fills and maps. */
public abstract class TransferCalls extends ProgramCalls {
    TransferCalls() {
    }

    public int clEnqueueReadBuffer(long queue, long buffer, int blocking, long offset, long size, Buffer host,
            int waits, PointerBuffer waitList, PointerBuffer event) {
        Settings.refreshSafety();
        return readBuffer(queue, buffer, blocking, offset, size, host, writable(host), waits, waitList, event);
    }

    public int clEnqueueWriteBuffer(long queue, long buffer, int blocking, long offset, long size, Buffer host,
            int waits, PointerBuffer waitList, PointerBuffer event) {
        Settings.refreshSafety();
        return writeBuffer(queue, buffer, blocking, offset, size, host, Extents.of(host), waits, waitList, event);
    }

    public int clEnqueueReadBufferRect(long queue, long buffer, int blocking, PointerBuffer origin,
            PointerBuffer hostOrigin, PointerBuffer region, long rowPitch, long slicePitch, long hostRowPitch,
            long hostSlicePitch, Buffer host, int waits, PointerBuffer waitList, PointerBuffer event) {
        Settings.refreshSafety();
        return readRect(queue, buffer, blocking, origin, hostOrigin, region, rowPitch, slicePitch, hostRowPitch,
                hostSlicePitch, host, writable(host), waits, waitList, event);
    }

    public int clEnqueueWriteBufferRect(long queue, long buffer, int blocking, PointerBuffer origin,
            PointerBuffer hostOrigin, PointerBuffer region, long rowPitch, long slicePitch, long hostRowPitch,
            long hostSlicePitch, Buffer host, int waits, PointerBuffer waitList, PointerBuffer event) {
        Settings.refreshSafety();
        return writeRect(queue, buffer, blocking, origin, hostOrigin, region, rowPitch, slicePitch, hostRowPitch,
                hostSlicePitch, host, Extents.of(host), waits, waitList, event);
    }

    public int clEnqueueReadImage(long queue, long image, int blocking, PointerBuffer origin,
            PointerBuffer region, long rowPitch, long slicePitch, Buffer host, int waits, PointerBuffer waitList,
            PointerBuffer event) {
        Settings.refreshSafety();
        return readImage(queue, image, blocking, origin, region, rowPitch, slicePitch, host, writable(host), waits,
                waitList, event);
    }

    public int clEnqueueWriteImage(long queue, long image, int blocking, PointerBuffer origin,
            PointerBuffer region, long rowPitch, long slicePitch, Buffer host, int waits, PointerBuffer waitList,
            PointerBuffer event) {
        Settings.refreshSafety();
        return writeImage(queue, image, blocking, origin, region, rowPitch, slicePitch, host, Extents.of(host), waits,
                waitList, event);
    }

    public native int clEnqueueCopyBuffer(long queue, long source, long target, long from, long to, long size,
            int waits, PointerBuffer waitList, PointerBuffer event);

    public native int clEnqueueCopyBufferRect(long queue, long source, long target, PointerBuffer from,
            PointerBuffer to, PointerBuffer region, long fromRowPitch, long fromSlicePitch, long toRowPitch,
            long toSlicePitch, int waits, PointerBuffer waitList, PointerBuffer event);

    public native int clEnqueueCopyImage(long queue, long source, long target, PointerBuffer from,
            PointerBuffer to, PointerBuffer region, int waits, PointerBuffer waitList, PointerBuffer event);

    public native int clEnqueueCopyImageToBuffer(long queue, long image, long buffer, PointerBuffer from,
            PointerBuffer region, long to, int waits, PointerBuffer waitList, PointerBuffer event);

    public native int clEnqueueCopyBufferToImage(long queue, long buffer, long image, long from, PointerBuffer to,
            PointerBuffer region, int waits, PointerBuffer waitList, PointerBuffer event);

    public int clEnqueueFillBuffer(long queue, long buffer, Buffer pattern, long patternSize, long offset,
            long size, int waits, PointerBuffer waitList, PointerBuffer event) {
        Settings.refreshSafety();
        Buffer staged = direct(pattern);
        PointerBuffer out = direct(event);
        return (int) copyBack(fillBuffer(queue, buffer, staged, Extents.of(staged), patternSize, offset, size, waits,
                direct(waitList), out), out, event);
    }

    public int clEnqueueFillImage(long queue, long image, Buffer color, PointerBuffer origin,
            PointerBuffer region, int waits, PointerBuffer waitList, PointerBuffer event) {
        Settings.refreshSafety();
        Buffer staged = direct(color);
        PointerBuffer out = direct(event);
        return (int) copyBack(fillImage(queue, image, staged, Extents.of(staged), direct(origin), direct(region), waits,
                direct(waitList), out), out, event);
    }

    public ByteBuffer clEnqueueMapBuffer(long queue, long buffer, int blocking, long flags, long offset,
            long size, int waits, PointerBuffer waitList, PointerBuffer event, IntBuffer error) {
        Settings.refreshSafety();
        long[] mapping = Mappings.newMapping();
        return Mappings.finish(directSlot(error), mapping,
                Mappings.mapBuffer(mapping, queue, buffer, blocking, flags, offset, size, waits, waitList, event));
    }

    public ByteBuffer clEnqueueMapImage(long queue, long image, int blocking, long flags, PointerBuffer origin,
            PointerBuffer region, PointerBuffer rowPitch, PointerBuffer slicePitch, int waits, PointerBuffer waitList,
            PointerBuffer event, IntBuffer error) {
        Settings.refreshSafety();
        long[] mapping = Mappings.newMapping();
        return Mappings.finish(directSlot(error), mapping, Mappings.mapImage(mapping, queue, image, blocking, flags,
                origin, region, rowPitch, slicePitch, waits, waitList, event));
    }

    public int clEnqueueUnmapMemObject(long queue, long memory, Buffer mapped, int waits, PointerBuffer waitList,
            PointerBuffer event) {
        return Mappings.unmap(queue, memory, mapped, Extents.of(mapped), waits, waitList, event);
    }

    private static native int readBuffer(long queue, long buffer, int blocking, long offset, long size, Buffer host,
            long extent, int waits, PointerBuffer waitList, PointerBuffer event);

    private static native int writeBuffer(long queue, long buffer, int blocking, long offset, long size, Buffer host,
            long extent, int waits, PointerBuffer waitList, PointerBuffer event);

    private static native int readRect(long queue, long buffer, int blocking, PointerBuffer origin,
            PointerBuffer hostOrigin, PointerBuffer region, long rowPitch, long slicePitch, long hostRowPitch,
            long hostSlicePitch, Buffer host, long extent, int waits, PointerBuffer waitList, PointerBuffer event);

    private static native int writeRect(long queue, long buffer, int blocking, PointerBuffer origin,
            PointerBuffer hostOrigin, PointerBuffer region, long rowPitch, long slicePitch, long hostRowPitch,
            long hostSlicePitch, Buffer host, long extent, int waits, PointerBuffer waitList, PointerBuffer event);

    private static native int readImage(long queue, long image, int blocking, PointerBuffer origin,
            PointerBuffer region, long rowPitch, long slicePitch, Buffer host, long extent, int waits,
            PointerBuffer waitList, PointerBuffer event);

    private static native int writeImage(long queue, long image, int blocking, PointerBuffer origin,
            PointerBuffer region, long rowPitch, long slicePitch, Buffer host, long extent, int waits,
            PointerBuffer waitList, PointerBuffer event);

    private static native int fillBuffer(long queue, long buffer, Buffer pattern, long extent, long patternSize,
            long offset, long size, int waits, PointerBuffer waitList, PointerBuffer event);

    private static native int fillImage(long queue, long image, Buffer color, long extent, PointerBuffer origin,
            PointerBuffer region, int waits, PointerBuffer waitList, PointerBuffer event);
}
