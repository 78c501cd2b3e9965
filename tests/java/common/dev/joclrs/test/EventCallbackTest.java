package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import dev.joclrs.internal.Binding;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A released event stays valid until its callbacks have returned. */
@Tag(OnDevice.ANY_DRIVER)
class EventCallbackTest extends OnDevice {
    private final PointerBuffer gate = gate();
    private final List<Integer> statuses = new CopyOnWriteArrayList<>();

    private long pendingEvent() {
        PointerBuffer event = pointers(0);
        ok(((Binding) cl).clEnqueueMarkerWithWaitList(queue.ID, 1, gate, event));
        return event.get(0);
    }

    private int query(long event) {
        return cl.clGetEventInfo(event, CL.CL_EVENT_COMMAND_EXECUTION_STATUS, 4, bytes(4), null);
    }

    private void assertCallbacksSee(Integer... expected) {
        open(gate);
        queue.finish();
        await(() -> statuses.size() == expected.length);
        assertEquals(Arrays.asList(expected), statuses);
    }

    @Test
    void anEventReleasedBeforeItsCallbacksIsValidInEachOfThem() {
        long event = pendingEvent();
        for (int i = 0; i < 2; i++) {
            ok(cl.clSetEventCallback(event, CL.CL_COMPLETE, (self, status) -> statuses.add(query(self))));
        }
        ok(cl.clReleaseEvent(event));
        assertEquals(CL.CL_INVALID_EVENT, cl.clReleaseEvent(event));
        ok(query(event));
        assertCallbacksSee(CL.CL_SUCCESS, CL.CL_SUCCESS);
        await(() -> query(event) == CL.CL_INVALID_EVENT);
    }

    @Test
    void anEventReleasedInItsCallbackIsValidForTheRestOfIt() {
        ok(cl.clSetEventCallback(pendingEvent(), CL.CL_COMPLETE, (self, status) -> statuses.addAll(
                Arrays.asList(cl.clReleaseEvent(self), query(self), cl.clReleaseEvent(self)))));
        assertCallbacksSee(CL.CL_SUCCESS, CL.CL_SUCCESS, CL.CL_INVALID_EVENT);
    }

    @Test
    void aCallbackMayRetainItsReleasedEvent() {
        long event = pendingEvent();
        ok(cl.clSetEventCallback(event, CL.CL_COMPLETE, (self, status) -> statuses.add(cl.clRetainEvent(self))));
        ok(cl.clReleaseEvent(event));
        assertCallbacksSee(CL.CL_SUCCESS);
        queue.finish();
        ok(query(event));
        ok(cl.clReleaseEvent(event));
    }
}
