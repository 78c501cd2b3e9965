package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLDevice;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.util.CLInfo;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where our library doesn't load, stock JOCL's binding and natives take over. */
class FallbackTest {
    private static final String REASON = "the built-in device is not available: libjocl_rs.so could not be loaded";

    @TempDir
    Path scratch;

    private ChildJvm jvm() throws IOException {
        return new ChildJvm().withoutOurLibrary(scratch).property("joclrs.cache_dir", "off");
    }

    @Test
    @Tag(OnDevice.SYSTEM_DRIVER)
    void anInstalledDriverRunsAKernelAndOneLineSaysWhy() throws IOException {
        String output = jvm().run(0, Application.class);
        ChildJvm.assertContains(output, "Portable Computing Language computed 49", "libjocl.so is mapped");
        List<String> ours = Arrays.stream(output.split("\n")).filter(line -> line.contains("jocl-rs]"))
                .collect(Collectors.toList());
        assertEquals(1, ours.size(), output);
        ChildJvm.assertContains(ours.get(0), REASON, "does not match its checksum", "JogAmp's own binding");
        assertFalse(output.contains("\tat "), output);
    }

    @Test
    @Tag(OnDevice.SYSTEM_DRIVER)
    void theLineFollowsTheSettingLog() throws IOException {
        String output = jvm().property("joclrs.log", "off").run(0, ChildJvm.ListPlatforms.class);
        assertFalse(output.contains("jocl-rs"), output);
    }

    @Test
    void askingForTheBuiltinDeviceFailsWithTheReason() throws IOException {
        String output = jvm().property("joclrs.platforms", "builtin").property("joclrs.log", "off")
                .run(1, ChildJvm.ListPlatforms.class);
        ChildJvm.assertContains(output, "libjocl_rs.so could not be loaded");
    }

    /** It goes through each of stock JOCL's hand-written native methods, and through its table of addresses. */
    static final class Application {
        private Application() {
        }

        public static void main(String[] arguments) throws IOException, InterruptedException {
            CLContext context = CLContext.create();
            assertNull(context.getMaxFlopsDevice(CLDevice.Type.GPU));
            CLBuffer<IntBuffer> out = context.createIntBuffer(8);
            CLKernel square = context.createProgram("kernel void k(global int *p) { int i = get_global_id(0);"
                    + " p[i] = i * i; }").build().createCLKernel("k");
            context.getDevices()[0].createCommandQueue().put1DRangeKernel(square.putArg(out), 0, 8, 0)
                    .putReadBuffer(out, true).finish();
            System.out.println(context.getPlatform().getName() + " computed " + out.getBuffer().get(7));
            CountDownLatch freed = new CountDownLatch(1);
            CLBuffer<IntBuffer> unused = context.createIntBuffer(8);
            unused.registerDestructorCallback(memory -> freed.countDown());
            unused.release();
            assertTrue(freed.await(1, TimeUnit.MINUTES));
            ChildJvm.assertContains(CLInfo.print(new StringBuilder()).toString(), "CL_DEVICE_NAME");
            context.release();
            System.out.println("libjocl.so is " + (Mapped.copiesOf("/libjocl.so") == 1 ? "mapped" : "missing"));
        }
    }
}
