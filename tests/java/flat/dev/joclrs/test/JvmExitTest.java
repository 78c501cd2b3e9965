package dev.joclrs.test;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLMemory;
import com.jogamp.opencl.llb.CL;
import java.nio.IntBuffer;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class JvmExitTest {
    @Test
    void ourThreadsLetMainEndTheJvmAndShutdownHooksWork() {
        ChildJvm.assertContains(new ChildJvm().run(0, Application.class, "return"), "called back", "hook read 42");
    }

    @Test
    void systemExitEndsARunningKernel() {
        ChildJvm.assertContains(new ChildJvm().run(7, Application.class, "exit"), "hook read 42");
    }

    /** The first exit of each kind lingers, which would turn a rare crash into a likely one. */
    @Test
    void anExitAmidBuildsAndCompilesIsClean() {
        String[] ways = {"exit", "return", "halt"};
        for (int run = 0; run < Integer.getInteger("jocl.exits", 2 * ways.length); run++) {
            new ChildJvm().property("joclrs.cache_dir", "off").property("joclrs.threads", 4)
                    .variable("LD_PRELOAD", run < ways.length ? System.getProperty("linger") : "")
                    .run(0, Compiling.class, ways[run % ways.length]);
        }
    }

    static final class Compiling extends OnDevice {
        private static final String SOURCE = "kernel void k(global float *p) { p[get_global_id(0)] *= sin(*p); }";

        public static void main(String[] arguments) throws InterruptedException {
            new Compiling().start();
            Thread.sleep(new Random().nextInt(100));
            if (arguments[0].equals("exit")) {
                System.exit(0);
            } else if (arguments[0].equals("halt")) {
                Runtime.getRuntime().halt(0);
            }
        }

        private void start() {
            CLKernel[] kernels = new CLKernel[12];
            for (int i = 0; i < kernels.length; i++) {
                kernels[i] = kernel(SOURCE).putArg(context.createFloatBuffer(4096));
            }
            for (CLKernel kernel : kernels) {
                device.createCommandQueue().put1DRangeKernel(kernel, 0, 4096, 0).flush();
            }
            Thread builder = new Thread(() -> {
                while (true) {
                    kernel(SOURCE);
                }
            });
            builder.setDaemon(true);
            builder.start();
        }
    }

    /** Leaves a thread of ours attached, and maybe a kernel running. */
    static final class Application extends OnDevice {
        public static void main(String[] arguments) {
            new Application().run(arguments[0].equals("exit"));
        }

        private void run(boolean exit) {
            CLCommandQueue other = device.createCommandQueue();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                CLBuffer<IntBuffer> out = context.createIntBuffer(1);
                other.putTask(kernel("kernel void k(global int *p) { *p = 42; }").putArg(out)).putReadBuffer(out, true);
                System.out.println("hook read " + out.getBuffer().get(0));
            }));
            long memory = buffer(8);
            AtomicInteger calls = new AtomicInteger();
            ok(cl.clSetMemObjectDestructorCallback(memory, id -> calls.incrementAndGet()));
            PointerBuffer gate = gate();
            ok(cl.clEnqueueReadBuffer(queue.ID, memory, CL.CL_FALSE, 0, 8, bytes(8), 1, gate, null));
            ok(cl.clReleaseMemObject(memory));
            open(gate);
            await(() -> calls.get() == 1);
            System.out.println("called back");
            if (exit) {
                CLBuffer<IntBuffer> flag = context.createIntBuffer(1, CLMemory.Mem.USE_BUFFER);
                queue.putTask(kernel("kernel void k(volatile global int *p) { *p = 1; while (*p) {} }").putArg(flag))
                        .flush();
                await(() -> flag.getBuffer().get(0) == 1);
                System.exit(7);
            }
        }
    }
}
