package dev.joclrs.internal;

import static dev.joclrs.internal.Extents.writable;
import static dev.joclrs.internal.Results.created;
import static dev.joclrs.internal.Results.directSlot;
import static dev.joclrs.internal.Results.sized;
import static dev.joclrs.internal.Results.slot;
import static dev.joclrs.internal.Staging.copyBack;
import static dev.joclrs.internal.Staging.direct;

import com.jogamp.common.nio.PointerBuffer;
import java.nio.Buffer;
import java.nio.IntBuffer;

/** OpenGL sharing. */
public abstract class SharingCalls extends TransferCalls {
    SharingCalls() {
    }

    public long clCreateFromGLBuffer(long context, long flags, int buffer, IntBuffer error) {
        return created(slot(error), createFromBuffer(context, flags, buffer));
    }

    public long clCreateFromGLBuffer(long context, long flags, int buffer, int[] error, int errorOffset) {
        return Plain.CL.clCreateFromGLBuffer(context, flags, buffer, slot(error, errorOffset));
    }

    public long clCreateFromGLRenderbuffer(long context, long flags, int renderbuffer, IntBuffer error) {
        return created(slot(error), createFromRenderbuffer(context, flags, renderbuffer));
    }

    public long clCreateFromGLRenderbuffer(long context, long flags, int renderbuffer, int[] error,
            int errorOffset) {
        return Plain.CL.clCreateFromGLRenderbuffer(context, flags, renderbuffer, slot(error, errorOffset));
    }

    public long clCreateFromGLTexture(long context, long flags, int target, int level, int texture,
            IntBuffer error) {
        return created(slot(error), createFromTexture(context, flags, target, level, texture));
    }

    public long clCreateFromGLTexture(long context, long flags, int target, int level, int texture, int[] error,
            int errorOffset) {
        return Plain.CL.clCreateFromGLTexture(context, flags, target, level, texture, slot(error, errorOffset));
    }

    public long clCreateFromGLTexture2D(long context, long flags, int target, int level, int texture,
            IntBuffer error) {
        return created(slot(error), createFromTexture2D(context, flags, target, level, texture));
    }

    public long clCreateFromGLTexture2D(long context, long flags, int target, int level, int texture, int[] error,
            int errorOffset) {
        return Plain.CL.clCreateFromGLTexture2D(context, flags, target, level, texture, slot(error, errorOffset));
    }

    public long clCreateFromGLTexture3D(long context, long flags, int target, int level, int texture,
            IntBuffer error) {
        return created(slot(error), createFromTexture3D(context, flags, target, level, texture));
    }

    public long clCreateFromGLTexture3D(long context, long flags, int target, int level, int texture, int[] error,
            int errorOffset) {
        return Plain.CL.clCreateFromGLTexture3D(context, flags, target, level, texture, slot(error, errorOffset));
    }

    public long clCreateEventFromGLsyncKHR(long context, long sync, IntBuffer error) {
        return created(slot(error), createEventFromSync(context, sync));
    }

    public long clCreateEventFromGLsyncKHR(long context, long sync, int[] error, int errorOffset) {
        return Plain.CL.clCreateEventFromGLsyncKHR(context, sync, slot(error, errorOffset));
    }

    public int clGetGLObjectInfo(long memory, IntBuffer type, IntBuffer name) {
        long result = getObjectInfo(memory);
        if (result >= 0) {
            Results.put(slot(type), (int) (result >>> Integer.SIZE));
            Results.put(slot(name), (int) result);
        }
        return Results.status(result);
    }

    public int clGetGLObjectInfo(long memory, int[] type, int typeOffset, int[] name, int nameOffset) {
        return Plain.CL.clGetGLObjectInfo(memory, slot(type, typeOffset), slot(name, nameOffset));
    }

    public int clGetGLTextureInfo(long texture, int name, long size, Buffer value, PointerBuffer sizeOut) {
        Buffer staged = direct(value);
        long result = getTextureInfo(texture, name, size, staged, writable(staged));
        return sized(sizeOut, copyBack(result, staged, value));
    }

    public int clGetGLContextInfoKHR(PointerBuffer properties, int name, long size, Buffer value,
            PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getGlContextInfo(properties, name, size, value, writable(value)));
    }

    public native int clEnqueueAcquireGLObjects(long queue, int count, PointerBuffer objects, int waits,
            PointerBuffer waitList, PointerBuffer event);

    public native int clEnqueueReleaseGLObjects(long queue, int count, PointerBuffer objects, int waits,
            PointerBuffer waitList, PointerBuffer event);

    private static native long getObjectInfo(long memory);

    private static native long createFromBuffer(long context, long flags, int buffer);

    private static native long createFromRenderbuffer(long context, long flags, int renderbuffer);

    private static native long createFromTexture(long context, long flags, int target, int level, int texture);

    private static native long createFromTexture2D(long context, long flags, int target, int level, int texture);

    private static native long createFromTexture3D(long context, long flags, int target, int level, int texture);

    private static native long createEventFromSync(long context, long sync);

    private static native long getTextureInfo(long texture, int name, long size, Buffer value, long extent);

    private static native long getGlContextInfo(PointerBuffer properties, int name, long size, Buffer value,
            long extent);
}
