package dev.joclrs.test;

import com.jogamp.opencl.CLDevice;
import com.jogamp.opencl.CLPlatform;
import org.junit.jupiter.api.Tag;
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
