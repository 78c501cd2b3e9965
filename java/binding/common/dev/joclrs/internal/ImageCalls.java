package dev.joclrs.internal;

import static dev.joclrs.internal.Extents.writable;
import static dev.joclrs.internal.Results.counted;
import static dev.joclrs.internal.Results.created;
import static dev.joclrs.internal.Results.directSlot;
import static dev.joclrs.internal.Results.sized;
import static dev.joclrs.internal.Results.slot;
import static dev.joclrs.internal.Staging.direct;
import static dev.joclrs.internal.Staging.pointers;
import static dev.joclrs.internal.Staging.wrap;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.impl.CLImageFormatImpl;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/** Images and samplers. */
public abstract class ImageCalls extends MemoryCalls {
    ImageCalls() {
    }

    public long clCreateImage2D(long context, long flags, CLImageFormatImpl format, long width, long height,
            long rowPitch, Buffer host, IntBuffer error) {
        Buffer memory = hostMemory(flags, host);
        return createdFrom(host, memory, slot(error),
                createImage2D(context, flags, pack(format), width, height, rowPitch, memory, Extents.of(memory)));
    }

    public long clCreateImage2D(long context, long flags, CLImageFormatImpl format, long width, long height,
            long rowPitch, Buffer host, int[] error, int errorOffset) {
        return Plain.CL.clCreateImage2D(context, flags, format, width, height, rowPitch, host,
                slot(error, errorOffset));
    }

    public long clCreateImage3D(long context, long flags, CLImageFormatImpl format, long width, long height,
            long depth, long rowPitch, long slicePitch, Buffer host, IntBuffer error) {
        Buffer memory = hostMemory(flags, host);
        return createdFrom(host, memory, slot(error), createImage3D(context, flags, pack(format), width, height, depth,
                rowPitch, slicePitch, memory, Extents.of(memory)));
    }

    public long clCreateImage3D(long context, long flags, CLImageFormatImpl format, long width, long height,
            long depth, long rowPitch, long slicePitch, Buffer host, int[] error, int errorOffset) {
        return Plain.CL.clCreateImage3D(context, flags, format, width, height, depth, rowPitch, slicePitch, host,
                slot(error, errorOffset));
    }

    /** {@code clCreateImage}, whose description's class the older releases of JOCL lack. */
    final long createImage(long context, long flags, CLImageFormatImpl format, ByteBuffer description, Buffer host,
            IntBuffer error) {
        Buffer memory = hostMemory(flags, host);
        Buffer struct = direct(struct(description));
        return createdFrom(host, memory, slot(error),
                createImage(context, flags, pack(format), struct, Extents.of(struct), memory, Extents.of(memory)));
    }

    public int clGetSupportedImageFormats(long context, long flags, int type, int capacity,
            CLImageFormatImpl formats, IntBuffer count) {
        Buffer structs = formats == null ? null : struct(formats.getBuffer());
        return counted(slot(count),
                getSupportedImageFormats(context, flags, type, capacity, structs, writable(structs)));
    }

    public int clGetSupportedImageFormats(long context, long flags, int type, int capacity,
            CLImageFormatImpl formats, int[] count, int countOffset) {
        return Plain.CL.clGetSupportedImageFormats(context, flags, type, capacity, formats, slot(count, countOffset));
    }

    public int clGetImageInfo(long image, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getImageInfo(image, name, size, value, writable(value)));
    }

    public long clCreateSampler(long context, int normalized, int addressing, int filter, IntBuffer error) {
        return created(slot(error), createSampler(context, normalized, addressing, filter));
    }

    public long clCreateSampler(long context, int normalized, int addressing, int filter, int[] error,
            int errorOffset) {
        return Plain.CL.clCreateSampler(context, normalized, addressing, filter, slot(error, errorOffset));
    }

    public long clCreateSamplerWithProperties(long context, LongBuffer properties, IntBuffer error) {
        return created(slot(error), createSamplerWithProperties(context, pointers(properties)));
    }

    public long clCreateSamplerWithProperties(long context, long[] properties, int offset, int[] error,
            int errorOffset) {
        return Plain.CL.clCreateSamplerWithProperties(context, wrap(properties, offset), slot(error, errorOffset));
    }

    public native int clRetainSampler(long sampler);

    public native int clReleaseSampler(long sampler);

    public int clGetSamplerInfo(long sampler, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getSamplerInfo(sampler, name, size, value, writable(value)));
    }

    private static long pack(CLImageFormatImpl format) {
        if (format == null) {
            return 0;
        }
        long order = Staging.raw(format.getBuffer(), format.getImageChannelOrder());
        int type = Staging.raw(format.getBuffer(), format.getImageChannelDataType());
        return order << Integer.SIZE | Integer.toUnsignedLong(type);
    }

    /** GlueGen's structs start at element 0, wherever their buffer's position is. */
    private static Buffer struct(ByteBuffer bytes) {
        return bytes == null ? null : ((Buffer) bytes.duplicate()).clear();
    }

    private static native long createImage(long context, long flags, long format, Buffer description,
            long descriptionExtent, Buffer host, long extent);

    private static native long getSupportedImageFormats(long context, long flags, int type, int capacity,
            Buffer formats, long extent);

    private static native long createSamplerWithProperties(long context, PointerBuffer properties);

    private static native long createImage2D(long context, long flags, long format, long width, long height,
            long rowPitch, Buffer host, long extent);

    private static native long createImage3D(long context, long flags, long format, long width, long height, long depth,
            long rowPitch, long slicePitch, Buffer host, long extent);

    private static native long getImageInfo(long image, int name, long size, Buffer value, long extent);

    private static native long createSampler(long context, int normalized, int addressing, int filter);

    private static native long getSamplerInfo(long sampler, int name, long size, Buffer value, long extent);
}
