package dev.joclrs.internal;

import com.jogamp.opencl.CLErrorHandler;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.llb.impl.BuildProgramCallback;
import com.jogamp.opencl.llb.impl.CLEventCallback;
import com.jogamp.opencl.llb.impl.CLMemObjectDestructorCallback;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** What native code calls. A listener's exception has no caller to go to, so it is logged. */
final class Upcalls {
    private Upcalls() {
    }

    static void memoryDeallocated(Object callback, long memory) {
        try {
            ((CLMemObjectDestructorCallback) callback).memoryDeallocated(memory);
        } catch (Throwable thrown) {
            Log.warn("a memory object's destructor callback threw", thrown);
        }
    }

    static void eventStateChanged(Object callback, long event, int status) {
        try {
            ((CLEventCallback) callback).eventStateChanged(event, status);
        } catch (Throwable thrown) {
            Log.warn("an event callback threw", thrown);
        }
    }

    static void buildFinished(BuildProgramCallback callback, long program) {
        try {
            callback.buildFinished(program);
        } catch (Throwable thrown) {
            Log.warn("a build listener threw", thrown);
        }
    }

    /** The details are a copy, so the handler may keep them. */
    static void contextError(Object handler, byte[] text, byte[] details) {
        try {
            ByteBuffer copy = Staging.copy(ByteBuffer.wrap(details));
            ((CLErrorHandler) handler).onError(new String(text, StandardCharsets.UTF_8), copy, details.length);
        } catch (Throwable thrown) {
            Log.warn("a context's error handler threw", thrown);
        }
    }

    static void print(byte[] output) {
        PrintStream out = System.out;
        out.write(output, 0, output.length);
        out.flush();
    }

    static void launchReached(Object recording, int moment) {
        ((LaunchRecording) recording).reached(moment);
    }

    static void counted(long handle, int kind, int change, boolean created) {
        Audit.counted(handle, kind, change, created);
    }

    static void fail(int status, byte[] message) {
        String text = new String(message, StandardCharsets.UTF_8);
        if (status == CL.CL_SUCCESS) {
            throw new CLException(text);
        }
        Audit.reported(text);
        throw CLException.newException(status, text);
    }
}
