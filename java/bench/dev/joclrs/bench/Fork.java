package dev.joclrs.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.joclrs.bench.workload.Job;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Takes samples on one runtime: from a {@link Worker}, restarted after a failure, or from a new process. */
final class Fork implements AutoCloseable {
    private static final String JAVA_HOME = System.getProperty("java.home");
    private static final int PATIENCE_SECONDS = 60;
    private static final int PATIENCE_SECONDS_FOR_INTERPRETER = 3600;
    private static final int COLD_STARTS = 3;

    private final Contender contender;
    private final Path scratch;
    private Process worker;
    private String version = "";

    Fork(Contender contender, Path scratch) {
        this.contender = contender;
        this.scratch = scratch;
    }

    Contender contender() {
        return contender;
    }

    /** The platform's version, once a worker has run. */
    String version() {
        return version;
    }

    /** Throws if the runtime crashes, hangs or gives a wrong result. An interpreter is cut off after {@code limit}. */
    List<Double> sample(Measure measure, double limit) throws IOException {
        return switch (measure.kind()) {
            case KERNEL, CALL -> askWorker(measure, limit);
            case JOB -> askOnce(jvm(WholeJob.class, measure.variant()));
            case CLBLAST -> askOnce(program("clblast", measure.variant()));
            case START, MEMORY -> startCold(measure);
        };
    }

    static boolean isCutOff(List<Double> samples, double limit) {
        return samples.get(0) >= limit && Double.isFinite(limit);
    }

    private List<Double> askWorker(Measure measure, double limit) throws IOException {
        try {
            if (worker == null) {
                worker = jvm(Worker.class).start();
                version = reply(worker);
            }
            worker.outputWriter(UTF_8).append(measure.name() + " " + limit + "\n").flush();
            List<Double> samples = samples(worker);
            if (isCutOff(samples, limit)) {
                close();
            }
            return samples;
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    private List<Double> startCold(Measure measure) throws IOException {
        List<Double> samples = new ArrayList<>();
        while (samples.size() < (measure.kind() == Measure.Kind.START ? COLD_STARTS : 1)) {
            ProcessBuilder builder = program("first_result", Job.source("smooth"));
            long start = System.nanoTime();
            Process process = builder.start();
            double peakBytes = Double.parseDouble(reply(process));
            samples.add(measure.kind() == Measure.Kind.START ? (System.nanoTime() - start) / 1e9 : peakBytes);
            process.onExit().join();
        }
        return samples;
    }

    private List<Double> askOnce(ProcessBuilder builder) throws IOException {
        Process process = builder.start();
        try {
            return samples(process);
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }

    private ProcessBuilder jvm(Class<?> main, String... arguments) throws IOException {
        ProcessBuilder builder = contender.process(emptyCache(), JAVA_HOME + "/bin/java",
                "-Xms1g", "-Xmx1g", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED",
                "-Djmh.ignoreLock=true", "-cp", Contender.HOME + "/lib/*:" + contender.jars() + "/*", main.getName());
        builder.command().addAll(List.of(arguments));
        // Both peers install signal handlers. Unless libjsig chains them, they take the JVM's own signals.
        builder.environment().merge("LD_PRELOAD", JAVA_HOME + "/lib/libjsig.so", (others, jsig) -> jsig + ":" + others);
        return builder;
    }

    private ProcessBuilder program(String name, String argument) throws IOException {
        return contender.process(emptyCache(), Contender.HOME.resolve(name).toString(), argument);
    }

    private Path emptyCache() throws IOException {
        return Files.createTempDirectory(scratch, "cache");
    }

    private List<Double> samples(Process process) throws IOException {
        return Arrays.stream(reply(process).split(" ")).map(Double::valueOf).toList();
    }

    private String reply(Process process) throws IOException {
        int patience = contender.isInterpreter() ? PATIENCE_SECONDS_FOR_INTERPRETER : PATIENCE_SECONDS;
        CompletableFuture<Void> watchdog = CompletableFuture.runAsync(process::destroyForcibly,
                CompletableFuture.delayedExecutor(patience, TimeUnit.SECONDS));
        try {
            BufferedReader output = process.inputReader(UTF_8);
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.startsWith(Worker.REPLY)) {
                    return line.substring(Worker.REPLY.length());
                }
                System.err.println(line);
            }
            throw new IOException("its process ended with status " + process.onExit().join().exitValue());
        } finally {
            watchdog.cancel(false);
        }
    }

    @Override
    public void close() {
        if (worker != null) {
            worker.destroyForcibly().onExit().join();
            worker = null;
        }
    }
}
