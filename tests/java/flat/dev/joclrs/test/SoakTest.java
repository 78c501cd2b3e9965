package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLProgram;
import com.jogamp.opencl.llb.CL;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Memory and JNI references level off. {@code -Djocl.soak=1000000} is a million buffers and 5,000 builds. */
@Tag("unemulated")
class SoakTest {
    private static final int ROUNDS = 4;
    private static final int BUFFERS_PER_BUILD = 200;

    @Test
    void buffersAndBuildsLeaveNothingBehind() {
        String output = new ChildJvm().run(0, Application.class, System.getProperty("jocl.soak", "8000"));
        System.out.println(output);
        ChildJvm.assertContains(output, "levelled off");
    }

    /** Has a JVM to itself, so that resident memory means something. */
    static final class Application extends OnDevice {
        private static final long TOLERATED_GROWTH_KIB = 48 << 10;

        private final AtomicInteger pending = new AtomicInteger();

        public static void main(String[] arguments) throws IOException {
            Application soak = new Application();
            long[] resident = new long[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                soak.round(round, Integer.parseInt(arguments[0]) / ROUNDS);
                resident[round] = residentKib();
            }
            System.out.println("resident KiB after each round: " + Arrays.toString(resident));
            assertTrue(resident[ROUNDS - 1] - resident[1] < TOLERATED_GROWTH_KIB);
            System.out.println("levelled off");
        }

        /** Each callback holds the witness, so one leaked global reference keeps it from being collected. */
        private void round(int round, int buffers) {
            int[][] witness = {{-1}};
            Reference<?> reference = new WeakReference<>(witness[0]);
            ByteBuffer contents = bytes(32 << 10);
            for (int i = 0; i < buffers; i++) {
                long memory = buffer(CL.CL_MEM_COPY_HOST_PTR, contents.capacity(), contents);
                watch(memory, witness[0]);
                if (i % BUFFERS_PER_BUILD == 0) {
                    CLProgram program = context.createProgram("kernel void k(global int *p) { *p = VALUE; }");
                    CLKernel kernel = program.build("-DVALUE=" + (round * buffers + i)).createCLKernel("k");
                    ok(cl.clSetKernelArg(kernel.ID, 0, 8, pointers(memory).getBuffer()));
                    queue.putTask(kernel);
                    assertEquals(round * buffers + i, read(memory, 4).getInt(0));
                    program.release();
                }
                ok(cl.clReleaseMemObject(memory));
            }
            witness[0] = null;
            await(() -> pending.get() == 0);
            awaitCollection(reference);
        }

        private void watch(long memory, int[] witness) {
            pending.incrementAndGet();
            ok(cl.clSetMemObjectDestructorCallback(memory, id -> pending.addAndGet(witness[0])));
        }

        private static long residentKib() throws IOException {
            String line = Files.readAllLines(Paths.get("/proc/self/status")).stream()
                    .filter(each -> each.startsWith("VmRSS")).findFirst().get();
            return Long.parseLong(line.replaceAll("\\D", ""));
        }
    }
}
