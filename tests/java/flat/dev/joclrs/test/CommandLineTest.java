package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.jogamp.opencl.CLPlatform;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code java -jar} on the jar alone. */
class CommandLineTest {
    @TempDir
    Path folder;

    private static String run(int status, String... arguments) {
        URL jar = CLPlatform.class.getProtectionDomain().getCodeSource().getLocation();
        return new ChildJvm()
                .run(status, Arrays.asList("-jar", Paths.get(URI.create(jar.toString())).toString()), arguments);
    }

    private String file(String... lines) throws IOException {
        return Files.write(folder.resolve("a kernel.cl"), Arrays.asList(lines)).toString();
    }

    @Test
    void infoShowsPlatformsDevicesAndSettings() {
        ChildJvm.assertContains(run(0, "info"), "jocl-rs (OpenCL 1.2 jocl-rs", "CPU, ", "platforms = builtin");
    }

    @Test
    void checkPrintsDiagnosticsAndFails() throws IOException {
        String file = file("kernel void k(global int *p) {", "    *p = VALUE;", "}");
        ChildJvm.assertContains(run(1, "check", file), file + ":2:10: error: use of undeclared identifier 'VALUE'");
        assertEquals("", run(0, "check", file, "-DVALUE=1 + 2"));
    }

    @Test
    void checkWarnsOfAVariableThatIsCertainlyUnset() throws IOException {
        String file = file("kernel void k(global int *p) {", "    int sum, maybe;", "    if (p[1]) maybe = 1;",
                "    *p = sum + maybe;", "}");
        String output = run(0, "check", file);
        ChildJvm.assertContains(output, file + ":4:10: warning: variable 'sum' is uninitialized");
        assertFalse(output.contains("'maybe'"), output);
        assertEquals("", run(0, "check", file, "-Wno-uninitialized"));
    }

    @Test
    void explainNamesLanesGathersAndCode() throws IOException {
        String file = file("kernel void pick(global int *out, global int *in) {", "    int i = get_global_id(0);",
                "    out[i] = in[in[i]];", "}");
        String plain = run(0, "explain", file);
        ChildJvm.assertContains(plain, "pick", "lanes", "line 3", "gather");
        assertFalse(plain.contains("\tret"), plain);
        ChildJvm.assertContains(run(0, "explain", "--asm", file), "\tret");
    }

    @Test
    void mistakesAreExplained() {
        ChildJvm.assertContains(run(2, "chek"), "Usage:");
        ChildJvm.assertContains(run(2, "check", folder.resolve("missing.cl").toString()), "can't read", "missing.cl");
    }
}
