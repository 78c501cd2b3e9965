package dev.joclrs.internal;

import static dev.joclrs.internal.Extents.writable;
import static dev.joclrs.internal.Results.counted;
import static dev.joclrs.internal.Results.directSlot;
import static dev.joclrs.internal.Results.sized;
import static dev.joclrs.internal.Results.slot;
import static dev.joclrs.internal.Staging.copyBack;
import static dev.joclrs.internal.Staging.direct;
import static dev.joclrs.internal.Staging.pointers;
import static dev.joclrs.internal.Staging.text;
import static dev.joclrs.internal.Staging.wrap;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/** Platforms and devices. */
public abstract class PlatformCalls {
    PlatformCalls() {
    }

    public int clGetPlatformIDs(int capacity, PointerBuffer platforms, IntBuffer count) {
        if (platforms == null && count == null) {
            return CL.CL_INVALID_VALUE;
        }
        return counted(directSlot(count), getPlatformIds(capacity, platforms));
    }

    public int clIcdGetPlatformIDsKHR(int capacity, PointerBuffer platforms, IntBuffer count) {
        return Plain.CL.clGetPlatformIDs(capacity, platforms, count);
    }

    public int clGetPlatformInfo(long platform, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getPlatformInfo(platform, name, size, value, writable(value)));
    }

    public native int clUnloadCompiler();

    public native int clUnloadPlatformCompiler(long platform);

    /** An empty buffer at the function's address, or null. */
    public ByteBuffer clGetExtensionFunctionAddressForPlatform(long platform, ByteBuffer name) {
        long address = getExtensionFunction(platform, text(name));
        return address > 0 ? Mappings.view(address, 0) : null;
    }

    public ByteBuffer clGetExtensionFunctionAddressForPlatform(long platform, byte[] name, int nameOffset) {
        return Plain.CL.clGetExtensionFunctionAddressForPlatform(platform, wrap(name, nameOffset));
    }

    public int clGetDeviceIDs(long platform, long type, int capacity, PointerBuffer devices, IntBuffer count) {
        if (devices == null && count == null) {
            return CL.CL_INVALID_VALUE;
        }
        return counted(directSlot(count), GpuHint.afterCall(getDeviceIds(platform, type, capacity, devices), type));
    }

    public int clGetDeviceInfo(long device, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getDeviceInfo(device, name, size, value, writable(value)));
    }

    public int clCreateSubDevices(long device, PointerBuffer properties, int capacity, PointerBuffer devices,
            IntBuffer count) {
        PointerBuffer out = direct(devices);
        return counted(slot(count),
                copyBack(createSubDevices(device, direct(properties), capacity, out), out, devices));
    }

    public int clCreateSubDevices(long device, PointerBuffer properties, int capacity, PointerBuffer devices,
            int[] count, int countOffset) {
        return Plain.CL.clCreateSubDevices(device, properties, capacity, devices, slot(count, countOffset));
    }

    public int clCreateSubDevicesEXT(long device, LongBuffer properties, int capacity, PointerBuffer devices,
            IntBuffer count) {
        PointerBuffer out = direct(devices);
        return counted(slot(count),
                copyBack(createSubDevicesExt(device, pointers(properties), capacity, out), out, devices));
    }

    public int clCreateSubDevicesEXT(long device, long[] properties, int offset, int capacity,
            PointerBuffer devices, int[] count, int countOffset) {
        return Plain.CL.clCreateSubDevicesEXT(device, wrap(properties, offset), capacity, devices,
                slot(count, countOffset));
    }

    public native int clRetainDevice(long device);

    public native int clReleaseDevice(long device);

    public native int clRetainDeviceEXT(long device);

    public native int clReleaseDeviceEXT(long device);

    static native long getPlatformIds(int capacity, PointerBuffer platforms);

    static native long getFunction(byte[] name);

    static native long getDeviceIds(long platform, long type, int capacity, PointerBuffer devices);

    private static native long createSubDevices(long device, PointerBuffer properties, int capacity,
            PointerBuffer devices);

    private static native long createSubDevicesExt(long device, PointerBuffer properties, int capacity,
            PointerBuffer devices);

    private static native long getExtensionFunction(long platform, byte[] name);

    private static native long getPlatformInfo(long platform, int name, long size, Buffer value, long extent);

    private static native long getDeviceInfo(long device, int name, long size, Buffer value, long extent);
}
