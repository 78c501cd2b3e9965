package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLEventList;
import com.jogamp.opencl.CLKernel;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderTest {
    private static final Pattern SPAN = Pattern.compile(
            "(?s)type=\"dev.joclrs.(Compile|Launch)\".*?\"startTime\">([^<]+)<.*?\"duration\">([^<]+)<"
            + "(?:(?!</event>).)*?(\"tuning\">true<|</event>)");

    @TempDir
    Path folder;

    /** Runs an application, and prints its recording. */
    private String record(Class<?> application, String... format) throws IOException, InterruptedException {
        Path tool = Paths.get(System.getProperty("java.home"), "bin", "jfr");
        assumeTrue(Files.exists(tool), "needs a JDK with Flight Recorder");
        Path recording = folder.resolve("run.jfr");
        new ChildJvm().variable("JAVA_TOOL_OPTIONS", "-XX:StartFlightRecording=settings=none,filename=" + recording)
                .property("joclrs.cache_dir", folder.resolve("cache")).run(0, application);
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
    void aLaunchStartsAfterItsFirstCodeAndBetterCodeIsRecordedToo() throws IOException, InterruptedException {
        String events = record(Tuned.class, "--xml");
        ChildJvm.assertContains(events, "\"tuning\">false<", "\"tuning\">true<");
        List<Instant> compileEnds = new ArrayList<>();
        List<Instant> launchStarts = new ArrayList<>();
        for (Matcher event = SPAN.matcher(events); event.find();) {
            Instant start = OffsetDateTime.parse(event.group(2)).toInstant();
            if (event.group(1).equals("Launch")) {
                launchStarts.add(start);
            } else if (!event.group(4).contains("tuning")) {
                compileEnds.add(start.plus(Duration.parse(event.group(3))));
            }
        }
        assertEquals(1, compileEnds.size(), events);
        assertEquals(1, launchStarts.size(), events);
        assertFalse(launchStarts.get(0).isBefore(compileEnds.get(0)), events);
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

    /** A launch of so many work-items asks for optimised code at once. */
    static final class Tuned extends OnDevice {
        private static final int ITEMS = 1 << 16;

        public static void main(String[] arguments) {
            new Tuned().run();
        }

        private void run() {
            CLKernel wrap = kernel("kernel void k(global uint *p, uint n) { uint i = get_global_id(0); p[i] = i % n; }")
                    .putArg(context.createIntBuffer(ITEMS)).putArg(7);
            PointerBuffer gate = gate();
            ok(cl.clEnqueueNDRangeKernel(queue.ID, wrap.ID, 1, null, pointers(ITEMS), null, 1, gate, null));
            openAndAwaitCommits(this, gate);
            // The thread that has made the second variant is known to the JVM until it has committed its event.
            File variants = new File(System.getProperty("joclrs.cache_dir"), "kernels");
            await(() -> Arrays.stream(variants.list()).filter(name -> !name.startsWith(".")).count() >= 2);
            await(() -> Thread.getAllStackTraces().keySet().stream().noneMatch(t -> t.getName().contains("jit")));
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
