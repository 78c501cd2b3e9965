package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLEventList;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLKernel;
import dev.joclrs.junit.JoclExtension;
import dev.joclrs.junit.JoclRule;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.After;
import org.junit.Rule;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.rules.RuleChain;
import org.junit.rules.TestRule;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;

/** Tests that hang in a kernel, each followed by one that needs the same queue. They run in a JVM of their own. */
class JunitTimeoutTest {
    private static final long LIMIT_MILLIS = 500;
    private static final String TIMED_OUT = "test timed out after 500 milliseconds";
    private static final String STOPPED = "the test's kernels had not ended in time, and were stopped";

    private static List<String> outcomesOf(String... tests) {
        return Arrays.stream(new ChildJvm().run(0, Runner.class, tests).split("\n"))
                .filter(line -> line.startsWith("[") && line.endsWith("]")).collect(Collectors.toList());
    }

    private static List<String> eachFollowedByAPass(String... failures) {
        return Arrays.stream(failures).flatMap(failure -> Arrays.asList("[" + failure + "]", "[]").stream())
                .collect(Collectors.toList());
    }

    @Test
    void aJunit4TestTimesOutAndTheNextOnePasses() {
        assertEquals(eachFollowedByAPass(TIMED_OUT, TIMED_OUT, TIMED_OUT, TIMED_OUT, TIMED_OUT, STOPPED),
                outcomesOf("Annotated.blocks", "Annotated.queuesMore", "Annotated.sleeps", "Annotated.retries",
                        "Annotated.dropsStrictMode", "Annotated.returnsEarly"));
    }

    @Test
    void theTimeoutRuleWorksOnEitherSideOfOurs() {
        assertEquals(eachFollowedByAPass(TIMED_OUT, TIMED_OUT, TIMED_OUT, TIMED_OUT, TIMED_OUT),
                outcomesOf("TimeoutInside.blocks", "TimeoutOutside.blocks", "TimeoutOutside.sleeps",
                        "TimeoutOutside.returnsEarly", "TimeoutOutside.neverReturns"));
    }

    @Test
    void anAfterMethodThatWaitsForTheKernelEndsToo() {
        List<String> outcomes = outcomesOf("WaitsAfter.blocks");
        ChildJvm.assertContains(outcomes.get(0), "[" + TIMED_OUT);
        assertEquals("[]", outcomes.get(1));
    }

    @Test
    void aThreadThatTimesOutBeforeItsLaunchCannotLaunchInALaterTest() {
        assertEquals(Arrays.asList("[" + TIMED_OUT + "]", "[]", "[]", "[]"),
                outcomesOf("Annotated.launchesLate", "Annotated.letsTheLateOneGo"));
    }

    @Test
    void aJunit5TestTimesOutAndTheNextOnePasses() {
        assertEquals(eachFollowedByAPass("sameThread() timed out after 500 milliseconds",
                "separateThread() timed out after 500 milliseconds", "execution timed out after 500 ms", STOPPED),
                outcomesOf("Jupiter.sameThread", "Jupiter.separateThread", "Jupiter.preemptively",
                        "Jupiter.returnsEarly"));
    }

    /** Prints the failures of each test that it is given, and of a sound one after each. */
    static final class Runner {
        static final CLContext CONTEXT = CLContext.create();
        static final CLCommandQueue QUEUE = CONTEXT.getDevices()[0].createCommandQueue();
        static final CLCommandQueue OTHER = CONTEXT.getDevices()[0].createCommandQueue();
        static final CLBuffer<IntBuffer> OUT = CONTEXT.createIntBuffer(1);
        static final CLKernel ENDLESS = kernel("while (*p != -1) {}");
        static final CLKernel COUNT = kernel("++*p;");
        static final Semaphore MAY_LAUNCH = new Semaphore(0);
        static final Semaphore HAS_TRIED = new Semaphore(0);
        private static int counted;

        private Runner() {
        }

        public static void main(String[] tests) throws ClassNotFoundException {
            for (String test : tests) {
                System.out.println(failuresOf(test));
                System.out.println(failuresOf(test.startsWith("Jupiter") ? "Jupiter.next" : "Annotated.next"));
            }
            // JUnit 4 doesn't end the threads that it leaves behind.
            System.exit(0);
        }

        private static List<String> failuresOf(String test) throws ClassNotFoundException {
            String[] names = test.split("\\.");
            Class<?> type = Class.forName(JunitTimeoutTest.class.getName() + "$" + names[0]);
            List<String> failures = new ArrayList<>();
            if (type == Jupiter.class) {
                SummaryGeneratingListener listener = new SummaryGeneratingListener();
                LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
                        .selectors(DiscoverySelectors.selectMethod(type, names[1])).build(), listener);
                assertEquals(1, listener.getSummary().getTestsStartedCount());
                listener.getSummary().getFailures().forEach(it -> failures.add(it.getException().getMessage()));
            } else {
                Result result = new JUnitCore().run(Request.method(type, names[1]));
                result.getFailures().forEach(failure -> failures.add(failure.getMessage()));
            }
            return failures;
        }

        private static CLKernel kernel(String body) {
            String source = "kernel void k(volatile global int *p) { " + body + " }";
            return CONTEXT.createProgram(source).build().createCLKernel("k").putArg(OUT);
        }

        static void block() {
            // Never released, which is not worth a failure of its own.
            CONTEXT.createIntBuffer(1);
            QUEUE.putTask(ENDLESS).finish();
        }

        static void sleep() throws InterruptedException {
            QUEUE.putTask(ENDLESS);
            Thread.sleep(Long.MAX_VALUE);
        }

        /** Also shows that no kernel that was queued behind an endless one has run. */
        static void useBothQueues() {
            OTHER.finish();
            QUEUE.putTask(COUNT).putReadBuffer(OUT, true);
            assertEquals(++counted, OUT.getBuffer().get(0));
        }
    }

    public static class Annotated {
        @Rule
        public final TestRule rule = new JoclRule();

        @org.junit.Test(timeout = LIMIT_MILLIS)
        public void blocks() {
            Runner.block();
        }

        @org.junit.Test(timeout = LIMIT_MILLIS)
        public void queuesMore() {
            CLEventList first = new CLEventList(1);
            Runner.QUEUE.putTask(Runner.ENDLESS, first).putTask(Runner.COUNT).putTask(Runner.ENDLESS);
            Runner.OTHER.put1DRangeKernel(Runner.ENDLESS, 0, 4096, 1).putTask(Runner.COUNT, first, null);
            Runner.QUEUE.putReadBuffer(Runner.OUT, true);
        }

        @org.junit.Test(timeout = LIMIT_MILLIS)
        public void sleeps() throws InterruptedException {
            Runner.sleep();
        }

        @org.junit.Test(timeout = LIMIT_MILLIS)
        public void retries() {
            try {
                Runner.block();
            } catch (CLException stopped) {
                Runner.block();
            }
        }

        @org.junit.Test(timeout = LIMIT_MILLIS)
        public void dropsStrictMode() {
            System.setProperty("joclrs.safety", "guard");
            Runner.block();
        }

        @org.junit.Test(timeout = 3000)
        public void returnsEarly() {
            Runner.QUEUE.putTask(Runner.ENDLESS);
        }

        @org.junit.Test(timeout = LIMIT_MILLIS)
        public void launchesLate() {
            Runner.CONTEXT.createIntBuffer(1).release();
            Runner.MAY_LAUNCH.acquireUninterruptibly();
            try {
                Runner.block();
            } finally {
                Runner.HAS_TRIED.release();
            }
        }

        @org.junit.Test
        public void letsTheLateOneGo() {
            Runner.MAY_LAUNCH.release();
            Runner.HAS_TRIED.acquireUninterruptibly();
        }

        @org.junit.Test
        public void next() {
            Runner.useBothQueues();
        }
    }

    public static class WaitsAfter extends Annotated {
        @After
        public void finish() {
            Runner.QUEUE.finish();
        }
    }

    public static class TimeoutInside {
        @Rule
        public final TestRule rules =
                RuleChain.outerRule(new JoclRule()).around(org.junit.rules.Timeout.millis(LIMIT_MILLIS));

        @org.junit.Test
        public void blocks() {
            Runner.block();
        }
    }

    public static class TimeoutOutside {
        @Rule
        public final TestRule rules =
                RuleChain.outerRule(org.junit.rules.Timeout.millis(LIMIT_MILLIS)).around(new JoclRule());

        @org.junit.Test
        public void blocks() {
            Runner.block();
        }

        @org.junit.Test
        public void sleeps() throws InterruptedException {
            Runner.sleep();
        }

        @org.junit.Test
        public void returnsEarly() {
            Runner.QUEUE.putTask(Runner.ENDLESS);
        }

        @org.junit.Test
        public void neverReturns() {
            Runner.QUEUE.putTask(Runner.ENDLESS);
            while (true) {
                Thread.yield();
            }
        }
    }

    @Tag("fixture")
    @ExtendWith(JoclExtension.class)
    static class Jupiter {
        @Test
        @Timeout(value = LIMIT_MILLIS, unit = TimeUnit.MILLISECONDS)
        void sameThread() {
            Runner.block();
        }

        @Test
        @Timeout(value = LIMIT_MILLIS, unit = TimeUnit.MILLISECONDS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
        void separateThread() {
            Runner.block();
        }

        @Test
        void preemptively() {
            assertTimeoutPreemptively(Duration.ofMillis(LIMIT_MILLIS), Runner::block);
        }

        @Test
        @Timeout(3)
        void returnsEarly() {
            Runner.QUEUE.putTask(Runner.ENDLESS);
        }

        @Test
        void next() {
            Runner.useBothQueues();
        }
    }
}
