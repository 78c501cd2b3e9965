package dev.joclrs.internal;

import com.jogamp.opencl.llb.CL;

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
    private Object compile;
    private boolean tuning;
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
            tuning = moment == TUNING;
            compile = FlightEvent.COMPILE.begin();
        } else if ((moment == COMPILED || moment == COMPILE_FAILED) && compile != null) {
            int status = moment == COMPILED ? CL.CL_SUCCESS : CL.CL_OUT_OF_RESOURCES;
            FlightEvent.COMPILE.commit(compile, kernel, tuning, status);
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
}
