package dev.joclrs.internal;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;

/** What surrounds the enqueue of a kernel: the settings, an audit, and a flight event that ends with the kernel. */
final class Launch {
    private final ProgramCalls cl;
    private final long queue;
    private final long kernel;
    private final Object flight = FlightEvent.LAUNCH.begin();
    private final boolean ownEvent;
    private final PointerBuffer event;

    Launch(ProgramCalls cl, long queue, long kernel, PointerBuffer event) {
        Settings.refresh();
        this.cl = cl;
        this.queue = queue;
        this.kernel = kernel;
        this.ownEvent = flight != null && event == null;
        this.event = ownEvent ? PointerBuffer.allocateDirect(1) : event;
    }

    /** Where the enqueue is to put its event. */
    PointerBuffer event() {
        return event;
    }

    /** Passes the status on. */
    int enqueued(int status, int dimensions, PointerBuffer globalSize) {
        if (status == CL.CL_SUCCESS) {
            Audit.launched(cl, queue, kernel);
            if (flight != null) {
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
        String name = Programs.kernelName(cl, kernel);
        long handle = Programs.element(event, 0);
        cl.clSetEventCallback(handle, CL.CL_COMPLETE,
                (id, status) -> FlightEvent.LAUNCH.commit(flight, name, workItems[0], status));
        if (ownEvent) {
            cl.clReleaseEvent(handle);
        }
    }
}
