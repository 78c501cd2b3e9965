package dev.joclrs.test;

import com.jogamp.opencl.CLDevice;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.CLVersion;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Applications pick the device by compute units times clock. The mock GPU has 4 units at 100 MHz. */
class DeviceRankTest {
    @Tag(OnDevice.SYSTEM_DRIVER)
    @ParameterizedTest
    @CsvSource({"1, 399", "8, 49", "400, 0"})
    void oursScoresBelowAnInstalledDevice(int threads, int mhz) {
        ChildJvm.assertContains(new ChildJvm().onMockGpu().property("joclrs.threads", threads).run(0, Scores.class),
                "mock: 4 x 100\n", "jocl-rs: " + threads + " x " + mhz + "\n");
    }

    /** JOCL's default is the newest platform, and the mock has OpenCL 1.2. */
    @Tag(OnDevice.SYSTEM_DRIVER)
    @Test
    void anOlderDriverStaysTheDefaultBesideOpenCl30() {
        ChildJvm.assertContains(new ChildJvm().onMockGpu().property("joclrs.opencl", "3.0").run(0, Versions.class),
                "default: mock\n", "jocl-rs: platform 1.2, device 3.0\n");
    }

    @Test
    void thePlatformAloneReportsOpenCl30() {
        ChildJvm.assertContains(new ChildJvm().property("joclrs.opencl", "3.0").run(0, Versions.class),
                "default: jocl-rs\n", "jocl-rs: platform 3.0, device 3.0\n");
    }

    static final class Versions {
        private Versions() {
        }

        public static void main(String[] arguments) {
            System.out.println("default: " + CLPlatform.getDefault().getName());
            for (CLPlatform platform : CLPlatform.listCLPlatforms()) {
                CLVersion own = platform.getVersion();
                CLVersion device = platform.listCLDevices()[0].getVersion();
                System.out.println(platform.getName() + ": platform " + own.major + "." + own.minor + ", device "
                        + device.major + "." + device.minor);
            }
        }
    }

    static final class Scores {
        private Scores() {
        }

        public static void main(String[] arguments) {
            for (CLPlatform platform : CLPlatform.listCLPlatforms()) {
                CLDevice device = platform.listCLDevices()[0];
                System.out.println(platform.getName() + ": " + device.getMaxComputeUnits() + " x "
                        + device.getMaxClockFrequency());
            }
        }
    }
}
