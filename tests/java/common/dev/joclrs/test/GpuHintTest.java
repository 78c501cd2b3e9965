package dev.joclrs.test;

import static com.jogamp.opencl.CLDevice.Type.CPU;
import static com.jogamp.opencl.CLDevice.Type.GPU;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLDevice;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.util.CLDeviceFilters;
import com.jogamp.opencl.util.CLPlatformFilters;
import java.util.Arrays;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The line that names {@code device_type}. It is logged once in a process, so each case has its own. */
class GpuHintTest {
    /** JOCL's ways to ask for a device of a type. Each gives null if there is none. */
    @SuppressWarnings("unchecked")
    enum Way {
        PLATFORM_LIST(type -> Arrays.stream(CLPlatform.getDefault().listCLDevices(type)).findAny().orElse(null)),
        PLATFORM_FASTEST(type -> CLPlatform.getDefault().getMaxFlopsDevice(type)),
        PLATFORM_FILTER(type -> CLPlatform.getDefault(CLPlatformFilters.type(type))),
        DEVICE_FILTER(type -> CLPlatform.getDefault().getMaxFlopsDevice(CLDeviceFilters.type(type))),
        CONTEXT_FASTEST(type -> CLContext.create().getMaxFlopsDevice(type)),
        CONTEXT_CREATE(Way::context);

        private final Function<CLDevice.Type, Object> find;

        Way(Function<CLDevice.Type, Object> find) {
            this.find = find;
        }

        private static CLContext context(CLDevice.Type type) {
            try {
                return CLContext.create(type);
            } catch (CLException.CLDeviceNotFoundException none) {
                return null;
            }
        }

        /** Takes a type and the ways to try. */
        public static void main(String[] arguments) {
            long found = Arrays.stream(arguments).skip(1).map(Way::valueOf)
                    .filter(way -> way.find.apply(CLDevice.Type.valueOf(arguments[0])) != null).count();
            System.out.println("found " + found + " times");
        }
    }

    private static void assertAsking(ChildJvm jvm, CLDevice.Type type, int found, int hints, Way... ways) {
        StringBuilder arguments = new StringBuilder(type.name());
        Arrays.stream(ways).forEach(way -> arguments.append(' ').append(way));
        String output = jvm.run(0, Way.class, arguments.toString().split(" "));
        ChildJvm.assertContains(output, "found " + found + " times");
        assertEquals(hints, Arrays.stream(output.split("\n")).filter(line -> line.contains("device_type=gpu")).count(),
                output);
    }

    @ParameterizedTest
    @EnumSource
    void eachWayOfAskingInVainNamesTheSetting(Way way) {
        assertAsking(new ChildJvm(), GPU, 0, 1, way);
    }

    @Tag(OnDevice.SYSTEM_DRIVER)
    @ParameterizedTest
    @EnumSource(names = {"PLATFORM_LIST", "CONTEXT_CREATE"})
    void soDoesAskingAnInstalledCpuDriver(Way way) {
        assertAsking(new ChildJvm(), GPU, 0, 1, way);
    }

    @Test
    void theLineIsLoggedOnce() {
        assertAsking(new ChildJvm(), GPU, 0, 1, Way.values());
    }

    @Test
    void nothingIsLoggedWhenTheDeviceIsFound() {
        assertAsking(new ChildJvm(), CPU, Way.values().length, 0, Way.values());
        assertAsking(new ChildJvm().property("joclrs.device_type", "gpu"), GPU, Way.values().length, 0, Way.values());
    }

    @Test
    void asAGpuTheDeviceIsNoCpu() {
        assertAsking(new ChildJvm().property("joclrs.device_type", "gpu"), CPU, 0, 0, Way.values());
    }

    /** The filter for platforms asks ours too, in vain. */
    @Test
    @Tag(OnDevice.SYSTEM_DRIVER)
    void nothingIsLoggedBesideAnInstalledGpu() {
        assertAsking(new ChildJvm().onMockGpu(), GPU, 1, 0, Way.PLATFORM_FILTER);
    }
}
