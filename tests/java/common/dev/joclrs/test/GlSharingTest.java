package dev.joclrs.test;

import static dev.joclrs.test.OnDevice.at;
import static dev.joclrs.test.OnDevice.bytes;
import static dev.joclrs.test.OnDevice.ok;
import static dev.joclrs.test.OnDevice.pointers;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.jogamp.common.nio.Buffers;
import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.llb.CL;
import dev.joclrs.internal.Binding;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** OpenGL sharing on the driver of mock_gpu.c, which prints the calls that reach it. */
@Tag(OnDevice.SYSTEM_DRIVER)
class GlSharingTest {
    @Test
    void callsReachTheDriverAndRefusedOnesDoNot() {
        String output = new ChildJvm().onMockGpu().run(0, Application.class);
        assertEquals(String.join("\n",
                "clGetGLContextInfoKHR platform 2008=7f0000001000 200a=7f0000002000 2006 8",
                "clCreateContext platform 2008=7f0000001000 200a=7f0000002000 device",
                "clCreateFromGLBuffer context 1 4294967295",
                "clCreateFromGLRenderbuffer context 2 12",
                "clCreateFromGLTexture context 4 de0 1 13",
                "clCreateFromGLTexture2D context 2 de1 2 14",
                "clCreateFromGLTexture3D context 1 806f 3 15",
                "clGetGLObjectInfo buffer",
                "clGetGLTextureInfo Texture3D 2005 4",
                "clCreateEventFromGLsyncKHR context 0x7f0000003000",
                "clEnqueueAcquireGLObjects queue renderbuffer Texture Texture2D after sync",
                "clEnqueueReleaseGLObjects queue buffer renderbuffer after Acquire",
                "clCreateFromGLBuffer context 1 0",
                "clReleaseMemObject buffer"),
                Arrays.stream(output.split("\n")).filter(line -> line.startsWith("mock: "))
                        .map(line -> line.substring("mock: ".length())).collect(Collectors.joining("\n")));
    }

    /** Checks what comes back. The two generations of JOCL keep these functions and constants in different types. */
    static final class Application {
        private static final int CL_INVALID_GL_OBJECT = -60;
        private static final int CL_GL_OBJECT_BUFFER = 0x2000;
        private static final int CL_GL_MIPMAP_LEVEL = 0x2005;
        private static final int CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR = 0x2006;
        private static final int CL_GL_CONTEXT_KHR = 0x2008;
        private static final int CL_GLX_DISPLAY_KHR = 0x200a;
        private static final int GL_TEXTURE_1D = 0xde0;
        private static final int GL_TEXTURE_2D = 0xde1;
        private static final int GL_TEXTURE_3D = 0x806f;

        private final Binding cl = (Binding) CLPlatform.getLowLevelCLInterface();
        private final IntBuffer error = Buffers.newDirectIntBuffer(new int[] {1});
        private long context;
        private long queue;

        public static void main(String[] arguments) {
            Application application = new Application();
            application.connect();
            PointerBuffer objects = application.share();
            application.query(objects);
            application.acquireAndRelease(objects);
            application.makeMistakes(objects);
        }

        private long made(long handle) {
            ok(error.get(0));
            error.put(0, 1);
            return handle;
        }

        private void connect() {
            PointerBuffer properties = pointers(CL.CL_CONTEXT_PLATFORM, CLPlatform.getDefault().ID,
                    CL_GL_CONTEXT_KHR, 0x7f0000001000L, CL_GLX_DISPLAY_KHR, 0x7f0000002000L, 0);
            PointerBuffer device = pointers(0);
            PointerBuffer size = pointers(0);
            ok(cl.clGetGLContextInfoKHR(properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, 8, device.getBuffer(), size));
            assertEquals(8, size.get(0));
            context = made(cl.clCreateContext(properties, device, null, error));
            queue = made(cl.clCreateCommandQueue(context, device.get(0), 0, error));
        }

        private PointerBuffer share() {
            return pointers(made(cl.clCreateFromGLBuffer(context, CL.CL_MEM_READ_WRITE, -1, error)),
                    made(cl.clCreateFromGLRenderbuffer(context, CL.CL_MEM_WRITE_ONLY, 12, error)),
                    made(cl.clCreateFromGLTexture(context, CL.CL_MEM_READ_ONLY, GL_TEXTURE_1D, 1, 13, error)),
                    made(cl.clCreateFromGLTexture2D(context, CL.CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 2, 14, error)),
                    made(cl.clCreateFromGLTexture3D(context, CL.CL_MEM_READ_WRITE, GL_TEXTURE_3D, 3, 15, error)));
        }

        private void query(PointerBuffer objects) {
            int[] typeAndName = new int[2];
            ok(cl.clGetGLObjectInfo(objects.get(0), typeAndName, 0, typeAndName, 1));
            assertArrayEquals(new int[] {CL_GL_OBJECT_BUFFER, -1}, typeAndName);
            int[] level = new int[2];
            ok(cl.clGetGLTextureInfo(objects.get(4), CL_GL_MIPMAP_LEVEL, 4, at(1, IntBuffer.wrap(level)), null));
            assertArrayEquals(new int[] {0, 3}, level);
        }

        private void acquireAndRelease(PointerBuffer objects) {
            PointerBuffer sync = pointers(made(cl.clCreateEventFromGLsyncKHR(context, 0x7f0000003000L, error)));
            PointerBuffer acquired = pointers(0);
            ok(cl.clEnqueueAcquireGLObjects(queue, 3, objects.position(1), 1, sync, acquired));
            ok(cl.clEnqueueReleaseGLObjects(queue, 2, objects.rewind(), 1, acquired, null));
        }

        private void makeMistakes(PointerBuffer objects) {
            assertEquals(0, cl.clCreateFromGLBuffer(context, CL.CL_MEM_READ_WRITE, 0, error));
            assertEquals(CL_INVALID_GL_OBJECT, error.get(0));

            ByteBuffer tooShort = bytes(2);
            assertEquals(CL.CL_INVALID_VALUE,
                    cl.clGetGLTextureInfo(objects.get(4), CL_GL_MIPMAP_LEVEL, 4, tooShort, null));
            assertEquals(CL.CL_INVALID_VALUE, cl.clEnqueueAcquireGLObjects(queue, 6, objects, 0, null, null));
            ok(cl.clReleaseMemObject(objects.get(0)));
            assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clEnqueueReleaseGLObjects(queue, 1, objects, 0, null, null));
        }
    }
}
