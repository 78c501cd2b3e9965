package dev.joclrs.test;

import static dev.joclrs.test.OnDevice.ok;
import static dev.joclrs.test.OnDevice.pointers;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.llb.CL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The binding keeps clear of known faults of installed drivers, which mock_gpu.c stands in for. */
@Tag(OnDevice.SYSTEM_DRIVER)
class DriverFaultTest {
    @ParameterizedTest
    @CsvSource({"NVIDIA Corporation, false", "Another, true"})
    void nvidiasContextsGetNoDestructorCallback(String vendor, boolean getsOne) {
        String output = new ChildJvm().onMockGpu().variable("MOCK_VENDOR", vendor).run(0, Application.class);
        ChildJvm.assertContains(output, "mock: clCreateContext");
        assertEquals(getsOne, output.contains("mock: clSetContextDestructorCallback"), output);
    }

    static final class Application {
        private Application() {
        }

        public static void main(String[] arguments) {
            CL cl = CLPlatform.getLowLevelCLInterface();
            long platform = CLPlatform.getDefault().ID;
            PointerBuffer device = pointers(0);
            ok(cl.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_GPU, 1, device, null));
            cl.clCreateContext(pointers(CL.CL_CONTEXT_PLATFORM, platform, 0), device, (text, data, size) -> { }, null);
        }
    }
}
