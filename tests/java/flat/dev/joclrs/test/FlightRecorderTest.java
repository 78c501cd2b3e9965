package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLEventList;
import com.jogamp.opencl.CLKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderTest {
    private static final Pattern SPAN = Pattern.compile(
            "(?s)type=\"dev.joclrs.(Compile|Launch)\".*?\"startTime\">([^<]+)<.*?\"duration\">([^<]+)<");

    @TempDir
    Path folder;

    /** Runs an application, and prints its recording. */
    private String record(Class<?> application, String... format) throws IOException, InterruptedException {
        Path tool = Paths.get(System.getProperty("java.home"), "bin", "jfr");
        assumeTrue(Files.exists(tool), "needs a JDK with Flight Recorder");
        Path recording = folder.resolve("run.jfr");
        new ChildJvm().variable("JAVA_TOOL_OPTIONS", "-XX:StartFlightRecording=settings=none,filename=" + recording)
                .run(0, application);
        Path text = folder.resolve("events.txt");
        ProcessBuilder print = new ProcessBuilder(tool.toString(), "print", "--categories", "OpenCL");
        Collections.addAll(print.command(), format);
        print.command().add(recording.toString());
        print.redirectOutput(text.toFile()).start().waitFor();
        return String.join("\n", Files.readAllLines(text));
    }

    @Test
    void buildsAndLaunchesAreRecorded() throws IOException, InterruptedException {
        ChildJvm.assertContains(record(Application.class), "dev.joclrs.Build", "kernels = \"idle\"",
                "options = \"-DX\"", "dev.joclrs.Launch", "kernel = \"idle\"", "workItems = 24", "status = 0",
                "dev.joclrs.Compile", "tuning = false");
    }

    @Test
    void aLaunchStartsAfterItsCompileAndAfterTheTuners() throws IOException, InterruptedException {
        String events = record(Tuned.class, "--xml");
        ChildJvm.assertContains(events, "\"tuning\">false<", "\"tuning\">true<");
        List<Instant> compileEnds = new ArrayList<>();
        List<Instant> launchStarts = new ArrayList<>();
        for (Matcher event = SPAN.matcher(events); event.find();) {
            Instant start = OffsetDateTime.parse(event.group(2)).toInstant();
            if (event.group(1).equals("Launch")) {
                launchStarts.add(start);
            } else {
                compileEnds.add(start.plus(Duration.parse(event.group(3))));
            }
        }
        Collections.sort(compileEnds);
        Collections.sort(launchStarts);
        assertEquals(2, compileEnds.size(), events);
        assertEquals(2, launchStarts.size(), events);
        for (int launch = 0; launch < 2; launch++) {
            assertFalse(launchStarts.get(launch).isBefore(compileEnds.get(launch)), events);
        }
    }

    /** Callbacks run in order, so the events of the launches behind the gate are committed before a later one runs. */
    private static void openAndAwaitCommits(OnDevice on, PointerBuffer gate) {
        CLEventList events = new CLEventList(1);
        on.queue.putMarker(events);
        AtomicInteger done = new AtomicInteger();
        events.getEvent(0).registerCallback((event, status) -> done.set(1));
        on.open(gate);
        OnDevice.await(() -> done.get() == 1);
    }

    /** The second launch of so many work-items gets a candidate with the divisor compiled in. */
    static final class Tuned extends OnDevice {
        private static final int ITEMS = 1 << 16;

        public static void main(String[] arguments) {
            new Tuned().run();
        }

        private void run() {
            CLKernel wrap = kernel("kernel void k(global uint *p, uint n) { uint i = get_global_id(0); p[i] = i % n; }")
                    .putArg(context.createIntBuffer(ITEMS)).putArg(7);
            PointerBuffer gate = gate();
            for (int launch = 0; launch < 2; launch++) {
                ok(cl.clEnqueueNDRangeKernel(queue.ID, wrap.ID, 1, null, pointers(ITEMS), null, 1, gate, null));
            }
            openAndAwaitCommits(this, gate);
        }
    }

    static final class Application extends OnDevice {
        public static void main(String[] arguments) {
            new Application().run();
        }

        private void run() {
            CLKernel idle = context.createProgram("kernel void idle() {}").build("-DX").createCLKernel("idle");
            PointerBuffer gate = gate();
            ok(cl.clEnqueueNDRangeKernel(queue.ID, idle.ID, 2, null, pointers(4, 6), null, 1, gate, null));
            openAndAwaitCommits(this, gate);
        }
    }
}
