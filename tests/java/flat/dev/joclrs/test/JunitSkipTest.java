package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import com.jogamp.opencl.CLDevice;
import com.jogamp.opencl.CLPlatform;
import dev.joclrs.junit.JoclExtension;
import dev.joclrs.junit.JoclRule;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.Assume;
import org.junit.AssumptionViolatedException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.runner.Description;
import org.junit.runners.model.Statement;

/** What the extension and the rule do about a GPU or a built-in device that is missing. */
class JunitSkipTest {
    private static final String HINT = "-Djoclrs.device_type=gpu";
    private static final String NO_DEVICE = "the built-in device is not available: libjocl_rs.so could not be loaded";

    @TempDir
    Path scratch;

    @ParameterizedTest
    @ValueSource(strings = {"WantsGpu", "AllWantGpu", "rule"})
    void aSkipWithoutAGpuNamesTheSetting(String suite) {
        ChildJvm.assertContains(new ChildJvm().run(0, Runner.class, suite), "[jocl-rs] a test was skipped", HINT);
    }

    @Test
    void aSkipBesideAGpuDoesNot() {
        String output = new ChildJvm().property("joclrs.device_type", "gpu").run(0, Runner.class, "WantsCpu");
        ChildJvm.assertContains(output, "ABORTED");
        assertEquals(-1, output.indexOf(HINT), output);
    }

    @ParameterizedTest
    @ValueSource(strings = {"WantsCpu", "rule"})
    void withoutTheDeviceATestFailsOrIsSkippedWithTheReason(String suite) throws IOException {
        ChildJvm jvm = new ChildJvm().withoutOurLibrary(scratch).property("joclrs.cache_dir", "off");
        ChildJvm.assertContains(jvm.run(0, Runner.class, suite), "FAILED: " + NO_DEVICE, "without_device=skip");
        ChildJvm.assertContains(jvm.property("joclrs.without_device", "skip").run(0, Runner.class, suite),
                "SKIPPED: " + NO_DEVICE);
    }

    private static boolean has(CLDevice.Type type) {
        return CLPlatform.getDefault().listCLDevices()[0].getType() == type;
    }

    @Tag("fixture")
    @ExtendWith(JoclExtension.class)
    static class WantsGpu {
        @Test
        void test() {
            assumeTrue(has(CLDevice.Type.GPU));
        }
    }

    @Tag("fixture")
    @ExtendWith(JoclExtension.class)
    static class WantsCpu {
        @Test
        void test() {
            assumeTrue(has(CLDevice.Type.CPU));
        }
    }

    static class AllWantGpu extends WantsCpu {
        @BeforeAll
        static void needGpu() {
            assumeTrue(has(CLDevice.Type.GPU));
        }
    }

    /** Runs one of the fixtures, or a JUnit 4 test that wants a GPU, and prints how it ends. */
    static final class Runner implements TestExecutionListener {
        public static void main(String[] arguments) throws Throwable {
            if (arguments[0].equals("rule")) {
                runUnderRule();
                return;
            }
            LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
                    .selectors(selectClass(JunitSkipTest.class.getName() + "$" + arguments[0])).build(), new Runner());
        }

        private static void runUnderRule() throws Throwable {
            try {
                new JoclRule().apply(new Statement() {
                    @Override
                    public void evaluate() {
                        Assume.assumeTrue(has(CLDevice.Type.GPU));
                    }
                }, Description.EMPTY).evaluate();
            } catch (AssumptionViolatedException skip) {
                System.out.println("SKIPPED: " + skip.getMessage());
            } catch (IllegalStateException failure) {
                System.out.println("FAILED: " + failure.getMessage());
            }
        }

        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            System.out.println("SKIPPED: " + reason);
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            System.out.println(result.getStatus() + ": " + result.getThrowable().map(Throwable::getMessage).orElse(""));
        }
    }
}
