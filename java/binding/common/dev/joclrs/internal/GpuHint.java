package dev.joclrs.internal;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLDevice;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.util.Filter;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Names {@code device_type=gpu} when a GPU is asked for in a way that the built-in driver doesn't hear of: of another
 * driver, or through JOCL's own filters. The build routes those filters' results through the public methods.
 */
public final class GpuHint {
    private static final String SKIP_NOTE = "a test was skipped, and no platform has a GPU. If it wants one, run it"
            + " with -Djoclrs.device_type=gpu -Djoclrs.platforms=builtin";
    private static final AtomicBoolean HAS_LOGGED_A_SKIP = new AtomicBoolean();
    private static volatile boolean asked;

    private GpuHint() {
    }

    /** Passes on the result of {@code CLContext.getMaxFlopsDevice(type)}. */
    public static CLDevice afterSearch(CLDevice found, CLDevice.Type type) {
        if (found == null && type == CLDevice.Type.GPU) {
            askBuiltinDriver();
        }
        return found;
    }

    /** Wraps the result of {@code CLDeviceFilters.type(types)}. */
    public static Filter<CLDevice> watch(Filter<CLDevice> filter, CLDevice.Type[] types) {
        if (!Arrays.asList(types).contains(CLDevice.Type.GPU)) {
            return filter;
        }
        return device -> {
            boolean accepted = filter.accept(device);
            if (!accepted) {
                askBuiltinDriver();
            }
            return accepted;
        };
    }

    /** A test that compares {@code getType()} itself is heard of only when it gives up, with this exception. */
    public static void afterSkip(Throwable skip) {
        if (!Startup.isAvailable() || hasGpu()) {
            return;
        }
        skip.addSuppressed(new AssertionError(SKIP_NOTE));
        if (!HAS_LOGGED_A_SKIP.getAndSet(true)) {
            Log.warn(SKIP_NOTE);
        }
    }

    private static boolean hasGpu() {
        return PlatformCalls.getPlatformIds(0, null) > 0 && Arrays.stream(CLPlatform.listCLPlatforms())
                .flatMap(platform -> Arrays.stream(platform.listCLDevices()))
                .anyMatch(device -> device.getType() == CLDevice.Type.GPU);
    }

    /** Passes on the result of a native call that looked for devices of a type. */
    static long afterCall(long result, long type) {
        if (result == CL.CL_DEVICE_NOT_FOUND && type == CL.CL_DEVICE_TYPE_GPU) {
            askBuiltinDriver();
        }
        return result;
    }

    /** The driver logs the line itself, unless it or an installed one has a GPU. If offered, it is listed last. */
    private static void askBuiltinDriver() {
        if (asked || !Startup.isAvailable()) {
            return;
        }
        asked = true;
        int count = (int) PlatformCalls.getPlatformIds(0, null);
        if (count > 0) {
            PointerBuffer platforms = PointerBuffer.allocateDirect(count);
            PlatformCalls.getPlatformIds(count, platforms);
            // With room for a device, since the driver takes a mere count for the ICD loader's.
            PointerBuffer device = PointerBuffer.allocateDirect(1);
            PlatformCalls.getDeviceIds(platforms.get(count - 1), CL.CL_DEVICE_TYPE_GPU, 1, device);
        }
    }
}
