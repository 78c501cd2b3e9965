package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLException;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sources that would exhaust a compiler, built in a JVM that has little memory, time and stack. */
@Tag("unemulated")
class SourceLimitsTest {
    @Test
    void eachFailsNamingItsLimitAndTheJvmGoesOn(@TempDir Path folder) throws IOException {
        Path header = folder.resolve("itself.h");
        Files.write(header, "#include \"itself.h\"\n#include \"itself.h\"\n".getBytes(StandardCharsets.UTF_8));
        String output = new ChildJvm().capped(1200, 120).run(0, Application.class, header.toString());
        ChildJvm.assertContains(output, "then a kernel gave 42");
    }

    static final class Application extends OnDevice {
        public static void main(String[] arguments) throws InterruptedException, ExecutionException {
            FutureTask<Integer> builds = new FutureTask<>(() -> new Application().run(arguments[0]));
            new Thread(null, builds, "small stack", 256 << 10).start();
            System.out.println("then a kernel gave " + builds.get());
        }

        private int run(String header) {
            refuse("#define D(x) x x\n" + times(60, "D(") + "x" + times(60, ")"), "limit of 2000000 tokens");
            refuse("#include \"" + header + "\"", "#include nested too deeply");
            refuse(inKernel("*p = " + times(100_000, "(") + 1 + times(100_000, ")")), "limit of 1000");
            refuse(inKernel("*p = " + times(1_000_000, "*p + ") + 1), "limit of 10000 operators");
            refuse(inKernel("int a[] = {[1 << 30] = 1}"), "needs more memory");
            // Within the compiler's own limit, but not the process's. Each must give back what it took.
            for (int i = 0; i < 4; i++) {
                refuse(inKernel("char a[] = {[1 << 24] = 1}, b[] = {[1 << 27] = 1}"), "needs more memory");
            }
            CLBuffer<IntBuffer> out = context.createIntBuffer(1);
            queue.putTask(kernel(inKernel("*p = 42")).putArg(out)).putReadBuffer(out, true);
            return out.getBuffer().get(0);
        }

        private void refuse(String source, String cause) {
            CLException failure = assertThrows(CLException.class, () -> kernel(source));
            assertEquals("CL_BUILD_PROGRAM_FAILURE", failure.getCLErrorString());
            ChildJvm.assertContains(failure.getMessage(), cause);
        }

        private static String inKernel(String statement) {
            return "kernel void k(global int *p) { " + statement + "; }";
        }

        private static String times(int count, String text) {
            return String.join("", Collections.nCopies(count, text));
        }
    }
}
