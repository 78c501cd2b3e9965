package dev.joclrs.test;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLEventList;
import com.jogamp.opencl.CLKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderTest {
    @Test
    void buildsAndLaunchesAreRecorded(@TempDir Path folder) throws IOException, InterruptedException {
        Path tool = Paths.get(System.getProperty("java.home"), "bin", "jfr");
        assumeTrue(Files.exists(tool), "needs a JDK with Flight Recorder");
        Path recording = folder.resolve("run.jfr");
        new ChildJvm().variable("JAVA_TOOL_OPTIONS", "-XX:StartFlightRecording=settings=none,filename=" + recording)
                .run(0, Application.class);
        Path text = folder.resolve("events.txt");
        new ProcessBuilder(tool.toString(), "print", "--categories", "OpenCL", recording.toString())
                .redirectOutput(text.toFile()).start().waitFor();
        ChildJvm.assertContains(String.join("\n", Files.readAllLines(text)), "dev.joclrs.Build", "kernels = \"idle\"",
                "options = \"-DX\"", "dev.joclrs.Launch", "kernel = \"idle\"", "workItems = 24", "status = 0");
    }

    static final class Application extends OnDevice {
        public static void main(String[] arguments) {
            new Application().run();
        }

        private void run() {
            CLKernel idle = context.createProgram("kernel void idle() {}").build("-DX").createCLKernel("idle");
            PointerBuffer gate = gate();
            CLEventList events = new CLEventList(1);
            ok(cl.clEnqueueNDRangeKernel(queue.ID, idle.ID, 2, null, pointers(4, 6), null, 1, gate, null));
            queue.putMarker(events);
            // Callbacks run in order, so the launch's event is committed before this one.
            AtomicInteger done = new AtomicInteger();
            events.getEvent(0).registerCallback((event, status) -> done.set(1));
            open(gate);
            await(() -> done.get() == 1);
        }
    }
}
