package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLKernel;
import dev.joclrs.junit.Check;
import dev.joclrs.junit.JoclChecks;
import dev.joclrs.junit.JoclRule;
import java.nio.IntBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.runner.JUnitCore;

/** The choice of checks, for suites that name no extension and for the rule. */
class JunitChecksTest {
    private static final String SOURCE = "kernel void sum(global const int *in, global int *out) {"
            + " *out += in[get_global_id(0)]; }";

    /** Has a race, reads a buffer that it never uploads, and leaks. */
    static void runFaultyKernel() {
        CLContext context = CLContext.create();
        CLCommandQueue queue = context.getMaxFlopsDevice().createCommandQueue();
        CLBuffer<IntBuffer> out = context.createIntBuffer(1);
        CLKernel sum = context.createProgram(SOURCE).build().createCLKernel("sum");
        queue.putWriteBuffer(out, true).put1DRangeKernel(sum.putArgs(context.createIntBuffer(8), out), 0, 8, 0);
    }

    @Tag("fixture")
    static class Unedited {
        @Test
        void plain() {
            runFaultyKernel();
        }
    }

    @Tag("fixture")
    @JoclChecks(Check.RACES)
    public static class Choosing {
        @org.junit.Rule
        public final JoclRule jocl = new JoclRule();

        @Test
        @org.junit.Test
        public void byClass() {
            runFaultyKernel();
        }

        @Test
        @org.junit.Test
        @JoclChecks({Check.UNINITIALISED, Check.LEAKS})
        public void byMethod() {
            runFaultyKernel();
        }

        @Test
        @org.junit.Test
        @JoclChecks(Check.BOUNDS)
        public void passes() {
            runFaultyKernel();
        }
    }

    private static String kindsIn(Throwable failure) {
        return Stream.of("data race", "putWriteBuffer", "not released").filter(failure.getMessage()::contains)
                .collect(Collectors.joining(", "));
    }

    /** What each failed test has found, by JUnit 5 with its auto-detection. */
    private static String findings(Class<?> suite) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request().selectors(selectClass(suite))
                .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true").build(), listener);
        Map<String, String> found = new TreeMap<>();
        listener.getSummary().getFailures().forEach(failure -> found.put(
                failure.getTestIdentifier().getDisplayName().replace("()", ""), kindsIn(failure.getException())));
        return found.toString();
    }

    @AfterEach
    void clearSettings() {
        Stream.of("safety", "checks", "accept").forEach(name -> System.clearProperty("joclrs." + name));
    }

    @Test
    void aSuiteWithNoEditFollowsTheSettings() {
        assertEquals("{plain=not released}", findings(Unedited.class));
        System.setProperty("joclrs.safety", "sanitize");
        assertEquals("{plain=data race, putWriteBuffer, not released}", findings(Unedited.class));
        System.setProperty("joclrs.checks", "bounds,races");
        assertEquals("{plain=data race}", findings(Unedited.class));
        System.setProperty("joclrs.accept", "sum:1");
        assertEquals("{}", findings(Unedited.class));
    }

    @Test
    void aMethodOrAClassChoosesItsChecks() {
        String expected = "{byClass=data race, byMethod=putWriteBuffer, not released}";
        assertEquals(expected, findings(Choosing.class));

        Map<String, String> underRule = new TreeMap<>();
        JUnitCore.runClasses(Choosing.class).getFailures().forEach(
                failure -> underRule.put(failure.getDescription().getMethodName(), kindsIn(failure.getException())));
        assertEquals(expected, underRule.toString());
        assertNull(System.getProperty("joclrs.safety"));
        assertNull(System.getProperty("joclrs.checks"));
    }
}
