package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLEventList;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLKernel;
import dev.joclrs.junit.JoclExtension;
import dev.joclrs.junit.JoclRule;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.runner.Description;
import org.junit.runners.model.Statement;

/** The extension and the rule, around a program that was built before they started. */
class JunitSupportTest extends OnDevice {
    private final CLBuffer<IntBuffer> out = context.createIntBuffer(4);
    private final CLKernel store = kernel("kernel void store(global int *out, int at) { out[at] = 1; }").putArg(out);

    private static void underRule(Runnable test) throws Throwable {
        new JoclRule().apply(new Statement() {
            @Override
            public void evaluate() {
                test.run();
            }
        }, Description.EMPTY).evaluate();
    }

    private static AssertionError findingOf(Runnable test) {
        return assertThrows(AssertionError.class, () -> underRule(test));
    }

    @Test
    @ExtendWith(JoclExtension.class)
    void theExtensionPassesACleanTestInStrictMode() {
        assertEquals("strict", System.getProperty("joclrs.safety"));
        CLCommandQueue own = device.createCommandQueue();
        CLEventList events = new CLEventList(1);
        own.putTask(store.setArg(1, 3), events).release();
        events.release();
    }

    @Test
    void aReportFailsTheTestEvenIfNothingWaitsForTheKernel() {
        ChildJvm.assertContains(findingOf(() -> queue.putTask(store.setArg(1, 4))).getMessage(), "write to out[4]");
        assertNull(System.getProperty("joclrs.safety"));
        queue.putTask(store).finish();
    }

    @Test
    void aReportFailsTheTestEvenIfItsExceptionIsCaught() {
        Runnable test = () -> assertThrows(CLException.class, () -> queue.putTask(store.setArg(1, 9)).finish());
        ChildJvm.assertContains(findingOf(test).getMessage(), "write to out[9]");
    }

    @Test
    void aLeakShowsWhereTheObjectWasCreated() {
        AssertionError finding = findingOf(() -> {
            ok(cl.clReleaseMemObject(buffer(8)));
            long retained = buffer(8);
            ok(cl.clRetainMemObject(retained));
            ok(cl.clReleaseMemObject(retained));
        });
        assertEquals("1 OpenCL object was not released", finding.getMessage());
        Throwable creation = finding.getSuppressed()[0];
        assertEquals("mem object created here", creation.toString());
        ChildJvm.assertContains(Arrays.toString(creation.getStackTrace()), "aLeakShowsWhereTheObjectWasCreated");
    }

    @Test
    void aKernelThatWaitsForALeakedEventDoesNotHangTheRun() {
        PointerBuffer[] gate = new PointerBuffer[1];
        AssertionError finding = findingOf(() -> {
            gate[0] = gate();
            ok(cl.clEnqueueTask(queue.ID, store.setArg(1, 0).ID, 1, gate[0], null));
        });
        assertEquals("event created here", finding.getSuppressed()[0].toString());
        open(gate[0]);
    }

    @Test
    @Tag(SYSTEM_DRIVER)
    void aKernelOnASystemDriverFailsTheTest() {
        ChildJvm.assertContains(findingOf(() -> queue.putTask(store.setArg(1, 0)).finish()).getMessage(),
                "store ran unchecked on a system driver");
    }
}
