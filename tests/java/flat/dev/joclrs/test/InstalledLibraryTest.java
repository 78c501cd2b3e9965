package dev.joclrs.test;

import static dev.joclrs.test.ChildJvm.assertContains;
import static dev.joclrs.test.OnDevice.bytes;
import static dev.joclrs.test.OnDevice.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.llb.CL;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the system's OpenCL library is found and called. */
@Tag(OnDevice.SYSTEM_DRIVER)
class InstalledLibraryTest {
    private static final String FOUND = "[implementation, jocl-rs]";

    /** The dynamic linker looks here first. */
    @TempDir
    Path system;

    /** Debian's Java has the system's folders on its library path by default. */
    private ChildJvm jvm() {
        return new ChildJvm().variable("LD_LIBRARY_PATH", system).property("java.library.path", "/nowhere");
    }

    private static void install(String fixture, Path file) throws IOException {
        Files.copy(Paths.get(System.getProperty(fixture)), file);
    }

    /** The dynamic linker gives up at an empty file. */
    private void hideTheMachinesLoader() throws IOException {
        Files.createFile(system.resolve("libOpenCL.so.1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mockImplementation", "mockIcd2"})
    void aLibraryIsCalledThroughItsExports(String fixture) throws IOException {
        install(fixture, system.resolve("libOpenCL.so.1"));
        jvm().property("otherLibrary", System.getProperty("otherLibrary")).run(0, ReusesAnAddress.class);
    }

    @Test
    void aLibraryWithoutAVersionInItsNameIsFound() throws IOException {
        hideTheMachinesLoader();
        install("mockImplementation", system.resolve("libOpenCL.so"));
        assertContains(jvm().run(0, ChildJvm.ListPlatforms.class), FOUND);
    }

    @ParameterizedTest
    @ValueSource(strings = {"java.library.path", "jogamp.primary.library.path"})
    void aLibraryOnOneOfJavasPathsIsFound(String property, @TempDir Path folder) throws IOException {
        hideTheMachinesLoader();
        install("mockImplementation", folder.resolve("libOpenCL.so.1"));
        assertContains(jvm().property(property, "/nowhere:" + folder).run(0, ChildJvm.ListPlatforms.class), FOUND);
    }

    @Test
    void theLoadersLayersSeeTheCalls() {
        ChildJvm jvm = jvm().variable("OPENCL_LAYERS", System.getProperty("mockLayer"));
        assertContains(jvm.run(0, MakesABuffer.class), "layer: clCreateBuffer 1234");
    }

    static final class MakesABuffer {
        public static void main(String[] arguments) {
            CLContext context = CLContext.create();
            context.createBuffer(1234);
            context.release();
        }
    }

    /** The mock aborts if a released buffer reaches it. */
    static final class ReusesAnAddress {
        public static void main(String[] arguments) {
            CL cl = CLPlatform.getLowLevelCLInterface();
            long context = cl.clCreateContextFromType(null, CL.CL_DEVICE_TYPE_GPU, null, null);
            long ours = cl.clCreateBuffer(context, 0, 16, null, null);
            ok(cl.clReleaseMemObject(ours));
            ByteBuffer size = bytes(512);
            long readable = PointerBuffer.allocateDirect(1).referenceBuffer(0, size).get(0);
            for (long bad : new long[] {ours, context, readable, 0x1000}) {
                assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clReleaseMemObject(bad));
            }
            assertEquals(CL.CL_INVALID_OPERATION, cl.clRetainContext(context));

            assertEquals(ours, OtherLibrary.buffer(context, 16));
            ok(cl.clGetMemObjectInfo(ours, CL.CL_MEM_SIZE, 8, size, null));
            assertEquals(16, size.getLong(0));
            ok(cl.clReleaseMemObject(ours));
            assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clRetainMemObject(ours));
        }
    }
}
