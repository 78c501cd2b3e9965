package dev.joclrs.internal;

import static dev.joclrs.internal.Extents.writable;
import static dev.joclrs.internal.Results.created;
import static dev.joclrs.internal.Results.directSlot;
import static dev.joclrs.internal.Results.sized;
import static dev.joclrs.internal.Results.slot;
import static dev.joclrs.internal.Staging.copyBack;
import static dev.joclrs.internal.Staging.direct;
import static dev.joclrs.internal.Staging.pointers;
import static dev.joclrs.internal.Staging.wrap;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLErrorHandler;
import com.jogamp.opencl.llb.impl.CLEventCallback;
import java.nio.Buffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/** Contexts, queues and events. */
public abstract class ContextCalls extends PlatformCalls {
    ContextCalls() {
    }

    public long clCreateContext(PointerBuffer properties, PointerBuffer devices, CLErrorHandler handler,
            IntBuffer error) {
        int count = devices == null ? 0 : devices.remaining();
        return created(directSlot(error), createContext(properties, count, devices, handler));
    }

    public long clCreateContextFromType(PointerBuffer properties, long type, CLErrorHandler handler,
            IntBuffer error) {
        return created(directSlot(error), GpuHint.afterCall(createContextFromType(properties, type, handler), type));
    }

    public native int clRetainContext(long context);

    public native int clReleaseContext(long context);

    public int clGetContextInfo(long context, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getContextInfo(context, name, size, value, writable(value)));
    }

    public native int clTerminateContextKHR(long context);

    public long clCreateCommandQueue(long context, long device, long properties, IntBuffer error) {
        return created(slot(error), createQueue(context, device, properties));
    }

    public long clCreateCommandQueue(long context, long device, long properties, int[] error, int errorOffset) {
        return Plain.CL.clCreateCommandQueue(context, device, properties, slot(error, errorOffset));
    }

    public long clCreateCommandQueueWithProperties(long context, long device, LongBuffer properties,
            IntBuffer error) {
        return created(slot(error), createQueueWithProperties(context, device, pointers(properties)));
    }

    public long clCreateCommandQueueWithProperties(long context, long device, long[] properties, int offset,
            int[] error, int errorOffset) {
        return Plain.CL.clCreateCommandQueueWithProperties(context, device, wrap(properties, offset),
                slot(error, errorOffset));
    }

    public native int clRetainCommandQueue(long queue);

    public native int clReleaseCommandQueue(long queue);

    public int clGetCommandQueueInfo(long queue, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getQueueInfo(queue, name, size, value, writable(value)));
    }

    public native int clFlush(long queue);

    public native int clFinish(long queue);

    public native int clEnqueueMarker(long queue, PointerBuffer event);

    public native int clEnqueueBarrier(long queue);

    public native int clEnqueueWaitForEvents(long queue, int count, PointerBuffer events);

    public int clEnqueueMarkerWithWaitList(long queue, int waits, PointerBuffer waitList, PointerBuffer event) {
        PointerBuffer out = direct(event);
        return (int) copyBack(enqueueMarker(queue, waits, direct(waitList), out), out, event);
    }

    public int clEnqueueBarrierWithWaitList(long queue, int waits, PointerBuffer waitList, PointerBuffer event) {
        PointerBuffer out = direct(event);
        return (int) copyBack(enqueueBarrier(queue, waits, direct(waitList), out), out, event);
    }

    public long clCreateUserEvent(long context, IntBuffer error) {
        return created(slot(error), createUserEvent(context));
    }

    public long clCreateUserEvent(long context, int[] error, int errorOffset) {
        return Plain.CL.clCreateUserEvent(context, slot(error, errorOffset));
    }

    public native int clSetUserEventStatus(long event, int status);

    public native int clRetainEvent(long event);

    public native int clReleaseEvent(long event);

    public native int clWaitForEvents(int count, PointerBuffer events);

    public int clGetEventInfo(long event, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getEventInfo(event, name, size, value, writable(value)));
    }

    public int clGetEventProfilingInfo(long event, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getEventProfilingInfo(event, name, size, value, writable(value)));
    }

    public int clSetEventCallback(long event, int trigger, CLEventCallback callback) {
        return setEventCallback(event, trigger, callback);
    }

    private static native long createContext(PointerBuffer properties, int count, PointerBuffer devices,
            Object handler);

    private static native long createContextFromType(PointerBuffer properties, long type, Object handler);

    private static native long createQueueWithProperties(long context, long device, PointerBuffer properties);

    private static native int setEventCallback(long event, int trigger, Object callback);

    private static native long getContextInfo(long context, int name, long size, Buffer value, long extent);

    private static native long createQueue(long context, long device, long properties);

    private static native long getQueueInfo(long queue, int name, long size, Buffer value, long extent);

    private static native int enqueueMarker(long queue, int waits, PointerBuffer waitList, PointerBuffer event);

    private static native int enqueueBarrier(long queue, int waits, PointerBuffer waitList, PointerBuffer event);

    private static native long createUserEvent(long context);

    private static native long getEventInfo(long event, int name, long size, Buffer value, long extent);

    private static native long getEventProfilingInfo(long event, int name, long size, Buffer value, long extent);
}
