package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLMemory;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An application server's redeploys: each has a class loader of its own. */
class ReloadTest {
    private static final int ROUNDS = 7;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void laterLoadersTakeOverTheLibrariesOfCollectedOnes(boolean hasCache) {
        ChildJvm jvm = hasCache ? new ChildJvm() : new ChildJvm().property("joclrs.cache_dir", "off");
        String output = jvm.run(0, Server.class, "2");
        assertTrue(output.matches("(?s).*mapped: [123]\n.*"), output);
    }

    @Test
    void aLoaderWithOtherSettingsGetsAnotherRuntime() {
        new ChildJvm().run(0, Server.class, "2", "2", "3");
    }

    /** Its arguments are values of the setting {@code threads}, which the rounds take in turn. */
    static final class Server {
        private Server() {
        }

        public static void main(String[] threads) throws IOException, ReflectiveOperationException {
            List<URL> urls = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
                urls.add(new File(entry).toURI().toURL());
            }
            for (int round = 0; round < ROUNDS; round++) {
                System.setProperty("joclrs.threads", threads[round % threads.length]);
                deploy(urls);
                System.clearProperty("joclrs.safety");
            }
            System.out.println("mapped: " + Mapped.copiesOf("libjocl_rs"));
        }

        private static void deploy(List<URL> urls) throws IOException, ReflectiveOperationException {
            ClassLoader parent = ClassLoader.getSystemClassLoader().getParent();
            try (URLClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), parent)) {
                ((Runnable) loader.loadClass(ReloadTest.class.getName() + "$Application").getConstructor()
                        .newInstance()).run();
            }
        }
    }

    /** It starts in {@code guard} mode whatever the last one left, and its upcalls reach its own classes. */
    public static final class Application extends OnDevice implements Runnable {
        @Override
        public void run() {
            assertEquals(Integer.getInteger("joclrs.threads"), device.getMaxComputeUnits());
            CLBuffer<IntBuffer> out = context.createIntBuffer(4);
            CLKernel stray = kernel("kernel void k(global int *p) { p[4] = 1; }").putArg(out);
            queue.putTask(stray).finish();
            queue.putUnmapMemory(out, queue.putMapBuffer(out, CLMemory.Map.READ, true)).finish();
            System.setProperty("joclrs.safety", "strict");
            assertThrows(CLException.class, () -> queue.putTask(stray).finish());
            context.release();
        }
    }
}
