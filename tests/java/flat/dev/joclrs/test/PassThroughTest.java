package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.llb.CL;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PoCL beside the built-in driver. */
@Tag(OnDevice.SYSTEM_DRIVER)
class PassThroughTest extends OnDevice {
    private static final String POCL = "Portable Computing Language";
    private static final String SQUARE =
            "kernel void square(global int *p) { int i = get_global_id(0); p[i] = i * i; }";

    private static void assertLists(String expected, ChildJvm jvm) {
        ChildJvm.assertContains(jvm.run(0, ChildJvm.ListPlatforms.class), expected);
    }

    @Test
    void theInstalledDriverStaysFirstAndTheDefault() {
        assertLists("[" + POCL + ", jocl-rs] default " + POCL, new ChildJvm());
    }

    @Test
    void theSettingPicksThePlatforms() {
        assertLists("[" + POCL + "] default", new ChildJvm().property("joclrs.platforms", "system"));
        assertLists("[jocl-rs] default", new ChildJvm().property("joclrs.platforms", "builtin"));
    }

    @Test
    void aPlatformWithoutDevicesIsHidden() {
        assertLists("[jocl-rs] default jocl-rs", new ChildJvm().variable("POCL_DEVICES", "none"));
    }

    @Test
    void ourOwnIcdIsHidden(@TempDir Path vendors) throws IOException {
        Path library = vendors.resolve("libjocl_rs.so");
        try (OutputStream out = Files.newOutputStream(library)) {
            String part = "/" + ChildJvm.LIBRARY;
            for (int number = 0; getClass().getResource(part + number) != null; number++) {
                try (InputStream in = getClass().getResourceAsStream(part + number)) {
                    byte[] chunk = new byte[1 << 16];
                    for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
                        out.write(chunk, 0, count);
                    }
                }
            }
        }
        Files.write(vendors.resolve("jocl-rs.icd"), Collections.singleton(library.toString()));
        assertLists("[jocl-rs] default jocl-rs", new ChildJvm().variable("OCL_ICD_VENDORS", vendors));
    }

    @Test
    void bothDriversRunKernelsAndRefuseEachOthersHandles() {
        CLContext ours = CLContext.create(CLPlatform.listCLPlatforms()[1]);
        try {
            long[] queues = new long[2];
            long[] buffers = new long[2];
            for (int i = 0; i < 2; i++) {
                CLContext on = i == 0 ? context : ours;
                CLBuffer<IntBuffer> out = on.createIntBuffer(8);
                CLKernel square = on.createProgram(SQUARE).build().createCLKernel("square").putArg(out);
                CLCommandQueue own = on.getDevices()[0].createCommandQueue();
                queues[i] = own.put1DRangeKernel(square, 0, 8, 0).putReadBuffer(out, true).ID;
                buffers[i] = out.ID;
                assertEquals(49, out.getBuffer().get(7));
            }
            for (int i = 0; i < 2; i++) {
                assertEquals(CL.CL_INVALID_MEM_OBJECT,
                        cl.clEnqueueReadBuffer(queues[i], buffers[1 - i], 1, 0, 4, bytes(4), 0, null, null));
            }
        } finally {
            ours.release();
        }
    }
}
