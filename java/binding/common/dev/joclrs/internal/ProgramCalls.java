package dev.joclrs.internal;

import static dev.joclrs.internal.Extents.writable;
import static dev.joclrs.internal.Results.counted;
import static dev.joclrs.internal.Results.created;
import static dev.joclrs.internal.Results.directSlot;
import static dev.joclrs.internal.Results.sized;
import static dev.joclrs.internal.Results.slot;
import static dev.joclrs.internal.Staging.copyBack;
import static dev.joclrs.internal.Staging.direct;
import static dev.joclrs.internal.Staging.text;
import static dev.joclrs.internal.Staging.utf8;
import static dev.joclrs.internal.Staging.wrap;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.llb.impl.BuildProgramCallback;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/** Programs, kernels and launches. */
public abstract class ProgramCalls extends ImageCalls {
    ProgramCalls() {
    }

    public long clCreateProgramWithSource(long context, int count, String[] strings, PointerBuffer lengths,
            IntBuffer error) {
        return created(directSlot(error), createProgramWithSource(context,
                Programs.join(count, strings, directSlot(lengths))));
    }

    public long clCreateProgramWithBinary(long context, int count, PointerBuffer devices, PointerBuffer lengths,
            PointerBuffer binaries, IntBuffer statuses, IntBuffer error) {
        if (Programs.isCutShort(count, lengths, binaries)) {
            return created(directSlot(error), CL.CL_INVALID_VALUE);
        }
        return created(directSlot(error),
                createProgramWithBinary(context, count, devices, lengths, binaries, statuses, writable(statuses)));
    }

    public long clCreateProgramWithBuiltInKernels(long context, int count, PointerBuffer devices,
            ByteBuffer names, IntBuffer error) {
        return created(slot(error), createProgramWithBuiltInKernels(context, count, direct(devices), text(names)));
    }

    public long clCreateProgramWithBuiltInKernels(long context, int count, PointerBuffer devices, byte[] names,
            int offset, int[] error, int errorOffset) {
        return Plain.CL.clCreateProgramWithBuiltInKernels(context, count, devices, wrap(names, offset),
                slot(error, errorOffset));
    }

    public native int clRetainProgram(long program);

    public native int clReleaseProgram(long program);

    /**
     * Calls back on this thread whatever the status is: {@code CLProgram} holds a lock that only the callback
     * releases.
     */
    public int clBuildProgram(long program, int count, PointerBuffer devices, String options,
            BuildProgramCallback callback) {
        Object flight = FlightEvent.BUILD.begin();
        int status = buildProgram(program, count, devices, utf8(options));
        if (flight != null) {
            FlightEvent.BUILD.commit(flight, Programs.kernelNames(Plain.CL, program), options, status);
        }
        if (callback != null) {
            Upcalls.buildFinished(callback, program);
        }
        return status;
    }

    public int clGetProgramInfo(long program, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getProgramInfo(program, name, size, value, writable(value)));
    }

    public int clGetProgramBuildInfo(long program, long device, int name, long size, Buffer value,
            PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getProgramBuildInfo(program, device, name, size, value, writable(value)));
    }

    public long clCreateKernel(long program, String name, IntBuffer error) {
        return created(slot(error), createKernel(program, utf8(name)));
    }

    public long clCreateKernel(long program, String name, int[] error, int errorOffset) {
        return Plain.CL.clCreateKernel(program, name, slot(error, errorOffset));
    }

    public int clCreateKernelsInProgram(long program, int capacity, PointerBuffer kernels, IntBuffer count) {
        return counted(directSlot(count), createKernelsInProgram(program, capacity, kernels));
    }

    public native int clRetainKernel(long kernel);

    public native int clReleaseKernel(long kernel);

    public int clSetKernelArg(long kernel, int index, long size, Buffer value) {
        return setKernelArg(kernel, index, size, value, Extents.of(value));
    }

    public int clGetKernelInfo(long kernel, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getKernelInfo(kernel, name, size, value, writable(value)));
    }

    public int clGetKernelArgInfo(long kernel, int index, int name, long size, Buffer value,
            PointerBuffer sizeOut) {
        Buffer staged = direct(value);
        long result = getKernelArgInfo(kernel, index, name, size, staged, writable(staged));
        return sized(sizeOut, copyBack(result, staged, value));
    }

    public int clGetKernelWorkGroupInfo(long kernel, long device, int name, long size, Buffer value,
            PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getKernelWorkGroupInfo(kernel, device, name, size, value, writable(value)));
    }

    public int clEnqueueNDRangeKernel(long queue, long kernel, int dimensions, PointerBuffer offset,
            PointerBuffer global, PointerBuffer local, int waits, PointerBuffer waitList, PointerBuffer event) {
        Launch launch = new Launch(Plain.CL, queue, kernel, event);
        int status = enqueueRange(queue, kernel, dimensions, offset, global, local, launch.recording(), waits,
                waitList, launch.event());
        return launch.enqueued(status, dimensions, global);
    }

    public int clEnqueueTask(long queue, long kernel, int waits, PointerBuffer waitList, PointerBuffer event) {
        Launch launch = new Launch(Plain.CL, queue, kernel, event);
        int status = enqueueTask(queue, kernel, launch.recording(), waits, waitList, launch.event());
        return launch.enqueued(status, 0, null);
    }

    private static native long createProgramWithSource(long context, byte[] source);

    private static native long createProgramWithBinary(long context, int count, PointerBuffer devices,
            PointerBuffer lengths, PointerBuffer binaries, Buffer statuses, long extent);

    private static native long createProgramWithBuiltInKernels(long context, int count, PointerBuffer devices,
            byte[] names);

    private static native int buildProgram(long program, int count, PointerBuffer devices, byte[] options);

    private static native long createKernel(long program, byte[] name);

    private static native long createKernelsInProgram(long program, int capacity, PointerBuffer kernels);

    private static native int setKernelArg(long kernel, int index, long size, Buffer value, long extent);

    private static native int enqueueRange(long queue, long kernel, int dimensions, PointerBuffer offset,
            PointerBuffer global, PointerBuffer local, Object recording, int waits, PointerBuffer waitList,
            PointerBuffer event);

    private static native int enqueueTask(long queue, long kernel, Object recording, int waits, PointerBuffer waitList,
            PointerBuffer event);

    private static native long getProgramInfo(long program, int name, long size, Buffer value, long extent);

    private static native long getProgramBuildInfo(long program, long device, int name, long size, Buffer value,
            long extent);

    private static native long getKernelInfo(long kernel, int name, long size, Buffer value, long extent);

    private static native long getKernelArgInfo(long kernel, int index, int name, long size, Buffer value, long extent);

    private static native long getKernelWorkGroupInfo(long kernel, long device, int name, long size, Buffer value,
            long extent);
}
