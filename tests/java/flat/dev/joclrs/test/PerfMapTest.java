package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The file in which perf looks for a JIT's symbols. */
class PerfMapTest {
    private static boolean namesTheKernel(ChildJvm jvm) {
        return Pattern.compile("(?m)^[0-9a-f]+ [0-9a-f]+ kernel idle$").matcher(jvm.run(0, Application.class)).find();
    }

    @Test
    void isWrittenOnlyUnderPerf() {
        // perf sets this variable for the process that it starts.
        assertTrue(namesTheKernel(new ChildJvm().variable("PERF_BUILDID_DIR", "")));
        assertFalse(namesTheKernel(new ChildJvm()));
    }

    static final class Application extends OnDevice {
        public static void main(String[] arguments) throws IOException {
            Application application = new Application();
            application.queue.putTask(application.kernel("kernel void idle() {}")).finish();
            Path map = Paths.get("/tmp/perf-" + Files.readSymbolicLink(Paths.get("/proc/self")) + ".map");
            if (Files.exists(map)) {
                Files.readAllLines(map).forEach(System.out::println);
                Files.delete(map);
            }
        }
    }
}
