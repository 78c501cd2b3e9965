package dev.joclrs.bench;

import dev.joclrs.bench.workload.Family;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One row of the report. Its samples are seconds, or bytes for {@link Kind#MEMORY}. */
record Measure(Kind kind, String name, String title) {
    enum Kind {
        /** A workload, run by {@link KernelBenchmark}. */
        KERNEL,
        /** A method of {@link CallBenchmark} or {@link AwkwardBuildBenchmark}. */
        CALL,
        /** A {@link WholeJob}. The name ends in its family's. */
        JOB,
        /** A routine of CLBlast, run by clblast.c. The name ends in the routine's. */
        CLBLAST,
        /** The wall time of first_result.c. */
        START,
        /** Its peak resident memory. */
        MEMORY
    }

    static final List<Measure> ALL = Stream.concat(
            Family.allWorkloads().map(workload -> new Measure(Kind.KERNEL, workload.name(), workload.name())),
            Stream.of(
                    new Measure(Kind.CALL, "sourceToResult", "Source to first result, everyday kernel"),
                    new Measure(Kind.CALL, "sourceToResultAwkward", "Source to first result, awkward kernel"),
                    new Measure(Kind.JOB, "wholeJobEveryday", "Whole job of everyday kernels, nothing cached"),
                    new Measure(Kind.JOB, "wholeJobAwkward", "Whole job of awkward kernels, nothing cached"),
                    new Measure(Kind.CLBLAST, "clblastSgemm", "CLBlast's `sgemm` at 1,024"),
                    new Measure(Kind.CLBLAST, "clblastSgemv", "CLBlast's `sgemv` at 4,096"),
                    new Measure(Kind.START, "processStart", "Process start to first result, nothing cached (C API)"),
                    new Measure(Kind.CALL, "launchAndWait", "Launch and wait, 1,024 work-items"),
                    new Measure(Kind.CALL, "blockingWrite", "Blocking 4 KiB write"),
                    new Measure(Kind.CALL, "memObjectInfo", "`clGetMemObjectInfo`"),
                    new Measure(Kind.CALL, "retainAndRelease", "Retain and release"),
                    new Measure(Kind.CALL, "destructorCallback", "Create a buffer, register a callback, release"),
                    new Measure(Kind.MEMORY, "peakMemory", "Peak resident memory of a small job (C API)")))
            .toList();

    static Measure named(String name) {
        return ALL.stream().filter(measure -> measure.name.equals(name)).findAny().orElseThrow();
    }

    /** The last word of the name. */
    String variant() {
        return name.replaceFirst(".*(?=[A-Z])", "").toLowerCase(Locale.ROOT);
    }

    String format(double value) {
        if (kind == Kind.MEMORY) {
            return Text.format("%.0f MiB", value / (1 << 20));
        }
        return value >= 1e-4 ? Text.number(value * 1e3) + " ms"
                : value >= 1e-6 ? Text.number(value * 1e6) + " µs" : Text.number(value * 1e9) + " ns";
    }
}
