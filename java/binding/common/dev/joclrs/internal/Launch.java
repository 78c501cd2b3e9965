package dev.joclrs.internal;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;

/** What surrounds the enqueue of a kernel: the settings, an audit, and the Flight Recorder's events. */
final class Launch {
    private final ProgramCalls cl;
    private final long queue;
    private final long kernel;
    private final LaunchRecording recording;
    private final boolean ownEvent;
    private final PointerBuffer event;

    Launch(ProgramCalls cl, long queue, long kernel, PointerBuffer event) {
        Settings.refresh();
        Audit.launching();
        this.cl = cl;
        this.queue = queue;
        this.kernel = kernel;
        this.recording = LaunchRecording.begin(cl, kernel);
        this.ownEvent = recording != null && event == null;
        this.event = ownEvent ? PointerBuffer.allocateDirect(1) : event;
    }

    /** Where the enqueue is to put its event. */
    PointerBuffer event() {
        return event;
    }

    /** Who is to hear how the launch goes, or null. */
    LaunchRecording recording() {
        return recording;
    }

    /** Passes the status on. */
    int enqueued(int status, int dimensions, PointerBuffer globalSize) {
        if (status == CL.CL_SUCCESS) {
            Audit.launched(cl, queue, kernel);
            if (recording != null) {
                record(dimensions, globalSize);
            }
        }
        return status;
    }

    private void record(int dimensions, PointerBuffer globalSize) {
        long[] workItems = {1};
        for (int i = 0; globalSize != null && i < dimensions; i++) {
            workItems[0] *= Programs.element(globalSize, i);
        }
        boolean builtin = Audit.isBuiltin(queue) == 1;
        long handle = Programs.element(event, 0);
        cl.clSetEventCallback(handle, CL.CL_COMPLETE,
                (id, status) -> recording.complete(builtin, workItems[0], status));
        if (ownEvent) {
            cl.clReleaseEvent(handle);
        }
    }
}
