package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLEventList;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLMemory;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a kernel on the built-in driver tells Java. */
class KernelReportTest extends OnDevice {
    private static final String OVERRUN = "kernel void overrun(global int *out, int at) {\n out[at] = 1;\n}";

    private final CLBuffer<IntBuffer> out = context.createIntBuffer(4);

    @AfterEach
    void clearSettings() {
        System.clearProperty("joclrs.safety");
        System.clearProperty("joclrs.timeout_ms");
    }

    @Test
    void printfGoesToSystemOut() {
        CLKernel greet = kernel("kernel void greet(int n) { printf(\"héllo %d\\n\", n); }").setArg(0, 7);
        assertEquals("héllo 7\n", standardOutputOf(() -> queue.putTask(greet).finish()));
    }

    @Test
    void guardTellsTheErrorHandler() {
        List<String> reports = new CopyOnWriteArrayList<>();
        context.addCLErrorHandler((text, details, size) -> reports.add(text));
        queue.putTask(kernel(OVERRUN).setArg(0, out).setArg(1, 4)).finish();
        await(() -> !reports.isEmpty());
        assertTrue(reports.get(0).contains("overrun, line 2: write to out[4]"), reports.get(0));
    }

    @Test
    void strictThrowsTheReportFromEachKindOfBlockingCall() {
        CLKernel overrun = kernel(OVERRUN).setArg(0, out).setArg(1, 4);
        queue.putTask(overrun).finish();
        System.setProperty("joclrs.safety", "strict");
        List<Consumer<CLEventList>> waits = Arrays.asList(events -> queue.finish(), CLEventList::waitForEvents,
                events -> queue.putReadBuffer(out, true), events -> queue.putMapBuffer(out, CLMemory.Map.READ, true));
        for (Consumer<CLEventList> wait : waits) {
            CLEventList events = new CLEventList(1);
            queue.putTask(overrun, events);
            CLException failure = assertThrows(CLException.class, () -> wait.accept(events));
            assertTrue(failure.getMessage().contains("overrun, line 2: write to out[4]"), failure.getMessage());
            queue.putTask(overrun.setArg(1, 3)).putReadBuffer(out, true);
            overrun.setArg(1, 4);
        }
        System.clearProperty("joclrs.safety");
        queue.putTask(overrun).finish();
        assertEquals(1, out.getBuffer().get(3));
    }

    @Test
    void aMistypedSettingListsTheValidValues() {
        CLKernel overrun = kernel(OVERRUN).setArg(0, out).setArg(1, 0);
        System.setProperty("joclrs.safety", "stict");
        String message = assertThrows(CLException.class, () -> queue.putTask(overrun)).getMessage();
        assertTrue(message.contains("guard, strict, sanitize, off"), message);
    }

    @Test
    void aThreadWithASmallStackCanBuildAnything() throws InterruptedException, ExecutionException {
        FutureTask<String> builds = new FutureTask<>(() -> {
            queue.putTask(kernel(nested(200)).setArg(0, out)).putReadBuffer(out, true);
            return assertThrows(CLException.class, () -> kernel(nested(100_000))).getMessage();
        });
        new Thread(null, builds, "small stack", 256 << 10).start();
        assertTrue(builds.get().contains("CL_BUILD_PROGRAM_FAILURE"));
        assertEquals(5, out.getBuffer().get(0));
    }

    private static String nested(int depth) {
        String open = String.join("", Collections.nCopies(depth, "("));
        return "kernel void k(global int *p) { *p = " + open + 5 + open.replace('(', ')') + "; }";
    }

    @Test
    void aTimeoutNamesTheKernel() {
        CLKernel spin = kernel("kernel void spin(volatile global int *flag) { while (*flag == 0) {} }").setArg(0, out);
        queue.putWriteBuffer(out, true);
        System.setProperty("joclrs.timeout_ms", "20");
        String message = assertThrows(CLException.class, () -> queue.putTask(spin).finish()).getMessage();
        assertTrue(message.contains("spin"), message);
    }
}
