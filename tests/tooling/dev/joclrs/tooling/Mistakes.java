package dev.joclrs.tooling;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An application that makes the mistakes whose log lines the manual shows. */
final class Mistakes {
    private static final int SIDE = 1024;
    private static final int GROUP = 64;

    private Mistakes() {
    }

    public static void main(String[] arguments) throws IOException {
        CLContext context = CLContext.create();
        CLCommandQueue queue = context.getMaxFlopsDevice().createCommandQueue();
        CLKernel blur = context.createProgram(Files.readString(Path.of("blur.cl"))).build("-DRADIUS=3")
                .createCLKernel("blur")
                .putArgs(context.createFloatBuffer(SIDE * SIDE), context.createFloatBuffer(SIDE * SIDE))
                .putArg(SIDE).putArg(SIDE);
        queue.put2DRangeKernel(blur, 0, 0, SIDE, SIDE + 16, 16, 16).finish();
        try {
            queue.put2DRangeKernel(blur, 0, 0, SIDE, SIDE, 3, 3);
        } catch (CLException.CLInvalidWorkGroupSizeException expected) {
        }
        race(queue);
        context.release();
    }

    private static void race(CLCommandQueue queue) throws IOException {
        CLContext context = queue.getContext();
        CLBuffer<?> in = context.createIntBuffer(GROUP);
        CLKernel reduce = context.createProgram(Files.readString(Path.of("reduce.cl"))).build()
                .createCLKernel("reduce").putArgs(in, context.createIntBuffer(1));
        System.setProperty("joclrs.safety", "sanitize");
        try {
            queue.putWriteBuffer(in, true).put1DRangeKernel(reduce, 0, GROUP, GROUP).finish();
        } catch (CLException expected) {
        }
    }
}
