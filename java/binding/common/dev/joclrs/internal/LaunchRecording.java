package dev.joclrs.internal;

import com.jogamp.opencl.llb.CL;
import java.util.HashMap;
import java.util.Map;

/**
 * The Flight Recorder events of one launch. The built-in driver says when it compiles and when the kernel runs. An
 * installed driver's launch lasts from its enqueue until it is complete.
 */
final class LaunchRecording {
    // The moments of rust/src/runtime/observer.rs.
    private static final int COMPILING = 0;
    private static final int TUNING = 1;
    private static final int COMPILED = 2;
    private static final int COMPILE_FAILED = 3;
    private static final int STARTED = 4;
    private static final int ENDED = 5;

    private final String kernel;
    /** Null if only compiles are recorded. */
    private final Object launch;
    /** By thread, since code for this launch may be made on several at once. */
    private final Map<Thread, Compile> compiles = new HashMap<>();
    private boolean started;

    private LaunchRecording(String kernel, Object launch) {
        this.kernel = kernel;
        this.launch = launch;
    }

    /** Null if neither kind of event is being recorded. */
    static LaunchRecording begin(ProgramCalls cl, long kernel) {
        Object launch = FlightEvent.LAUNCH.begin();
        // Asked in any case, so that the slow first use of this type falls outside every event.
        boolean compiles = FlightEvent.COMPILE.begin() != null;
        return launch != null || compiles ? new LaunchRecording(Programs.kernelName(cl, kernel), launch) : null;
    }

    synchronized void reached(int moment) {
        if (moment == COMPILING || moment == TUNING) {
            compiles.put(Thread.currentThread(), new Compile(moment == TUNING));
        } else if (moment == COMPILED || moment == COMPILE_FAILED) {
            Compile compile = compiles.remove(Thread.currentThread());
            if (compile != null && compile.event != null) {
                int status = moment == COMPILED ? CL.CL_SUCCESS : CL.CL_OUT_OF_RESOURCES;
                FlightEvent.COMPILE.commit(compile.event, kernel, compile.tuning, status);
            }
        } else if (moment == STARTED && launch != null) {
            started = true;
            FlightEvent.LAUNCH.restart(launch);
        } else if (moment == ENDED && launch != null) {
            FlightEvent.LAUNCH.end(launch);
        }
    }

    synchronized void complete(boolean builtin, long workItems, int status) {
        if (launch != null) {
            if (builtin && !started) {
                FlightEvent.LAUNCH.restart(launch);
            }
            FlightEvent.LAUNCH.commit(launch, kernel, workItems, status);
        }
    }

    private static final class Compile {
        /** Null if compiles are not recorded. */
        private final Object event = FlightEvent.COMPILE.begin();
        private final boolean tuning;

        Compile(boolean tuning) {
            this.tuning = tuning;
        }
    }
}
