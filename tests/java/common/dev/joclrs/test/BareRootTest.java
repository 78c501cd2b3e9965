package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLKernel;
import java.io.File;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A root file system with only a JRE, and no privileges or home folder. Each GlueGen starts differently. */
@Tag("unemulated")
class BareRootTest {
    private static final String UNSHARE = "unshare --user --map-root-user --mount";
    private static final String RAN = "jocl-rs computed 49";

    @TempDir
    Path root;

    @BeforeEach
    void needNamespaces() throws IOException, InterruptedException {
        String probe = UNSHARE + " sh -c 'mount -t tmpfs none \"$0\" && unshare --map-user=1000 true' \"$0\"";
        boolean allowed = new ProcessBuilder("sh", "-c", probe, root.toString()).inheritIO().start().waitFor() == 0;
        assumeTrue(allowed, "this machine gives no user and mount namespaces; this failed: " + probe);
    }

    private String run(int status, String tmpOption, String... options) {
        List<String> command = new ArrayList<>(Arrays.asList(UNSHARE.split(" ")));
        Collections.addAll(command, "tests/java/confine.sh", root.toString(), System.getProperty("minimalJre"),
                tmpOption, String.join(File.pathSeparator, ChildJvm.classPath()), "-XX:TieredStopAtLevel=1");
        Collections.addAll(command, options);
        command.add(Application.class.getName());
        return new ChildJvm().execute(status, command);
    }

    private static void assertRanCleanly(String output) {
        ChildJvm.assertContains(output, RAN);
        assertFalse(output.contains("\tat "), output);
    }

    @Test
    void aKernelRunsAndIsCached() {
        String output = run(0, "exec");
        assertRanCleanly(output);
        ChildJvm.assertContains(output, "cached: [kernels, lib]");
    }

    @Test
    void theHomeMayBeReadOnly() {
        assertRanCleanly(run(0, "exec", "-Duser.home=/app"));
    }

    @Test
    void theCacheServesWhenTheTemporaryFolderForbidsExecution() {
        assertRanCleanly(run(0, "noexec", "-Djoclrs.cache_dir=/data"));
    }

    @Test
    void withNoFolderThatAllowsExecutionTheMessageNamesTheSetting() {
        ChildJvm.assertContains(run(1, "noexec"), "-Djoclrs.cache_dir", "a private copy in /tmp: ",
                "failed to map segment");
    }

    static final class Application extends OnDevice {
        public static void main(String[] arguments) throws IOException {
            List<String> folders = new ArrayList<>(new TreeSet<>(Arrays.asList(new File("/").list())));
            folders.removeIf(name -> name.startsWith("lib") || name.equals("usr"));
            assertEquals(Arrays.asList("app", "data", "dev", "jre", "proc", "tmp"), folders);
            assertFalse(new File("/usr/bin").exists());
            assertNotEquals(0, Files.getAttribute(Paths.get("/proc/self"), "unix:uid"));
            new Application().run();
            File[] cached = new File("/tmp/jocl-rs-1000").listFiles(f -> f.isDirectory() && f.list().length > 0);
            if (cached != null) {
                Object[] names = Arrays.stream(cached).map(File::getName).sorted().toArray();
                System.out.println("cached: " + Arrays.toString(names));
            }
        }

        private void run() {
            CLBuffer<IntBuffer> out = context.createIntBuffer(8);
            CLKernel square = kernel("kernel void k(global int *p) { int i = get_global_id(0); p[i] = mul24(i, i); }");
            queue.put1DRangeKernel(square.putArg(out), 0, 8, 0).putReadBuffer(out, true);
            System.out.println(context.getPlatform().getName() + " computed " + out.getBuffer().get(7));
        }
    }
}
