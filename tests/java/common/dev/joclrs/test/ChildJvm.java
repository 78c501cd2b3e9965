package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.opencl.CLPlatform;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Another JVM, by default with this one's class path and settings. */
final class ChildJvm {
    /** The start of the names of the library's parts. */
    static final String LIBRARY = "dev/joclrs/native/linux-" + System.getProperty("os.arch").replace("amd64", "x86_64")
            + "/libjocl_rs.so.";

    private final ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
    private final Map<String, String> properties = new LinkedHashMap<>();
    private List<String> classPath = classPath();
    private List<String> launcher = Collections.emptyList();

    ChildJvm() {
        property("joclrs.platforms", System.getProperty("joclrs.platforms"));
        property("joclrs.cache_dir", System.getProperty("joclrs.cache_dir"));
    }

    static List<String> classPath() {
        return new ArrayList<>(Arrays.asList(System.getProperty("java.class.path").split(File.pathSeparator)));
    }

    /** Null leaves the property unset. */
    ChildJvm property(String name, Object value) {
        properties.compute(name, (key, old) -> value == null ? null : value.toString());
        return this;
    }

    ChildJvm variable(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    /** Makes mock_gpu.c the only installed driver. */
    ChildJvm onMockGpu() {
        return variable("OCL_ICD_VENDORS", System.getProperty("mockGpu"));
    }

    /** Hides our library behind an index that does not match it, so that it can't load, as on Windows or with musl. */
    ChildJvm withoutOurLibrary(Path scratch) throws IOException {
        Path index = scratch.resolve(LIBRARY + "index");
        Files.createDirectories(index.getParent());
        Files.write(index, Arrays.asList("0123456789abcdef", "1", "1", "1"));
        classPath.add(0, scratch.toString());
        return this;
    }

    /** Caps the writable memory of the whole process, and its processor time. */
    ChildJvm capped(int mebibytes, int seconds) {
        launcher = Arrays.asList("sh", "-c", "ulimit -d $0 && ulimit -t $1 && shift && exec \"$@\"",
                String.valueOf(1024 * mebibytes), String.valueOf(seconds));
        return variable("JAVA_TOOL_OPTIONS", "-Xmx128m -XX:+UseSerialGC");
    }

    ChildJvm classPath(List<String> entries) {
        classPath = entries;
        return this;
    }

    /** Runs a main class, checks its exit status, and gives what it printed. */
    String run(int status, Class<?> main, String... arguments) {
        return run(status, Arrays.asList("-cp", String.join(File.pathSeparator, classPath), main.getName()), arguments);
    }

    String run(int status, List<String> program, String... arguments) {
        List<String> command = new ArrayList<>(Arrays.asList(System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
        properties.forEach((name, value) -> command.add("-D" + name + "=" + value));
        command.addAll(0, launcher);
        command.addAll(program);
        Collections.addAll(command, arguments);
        return execute(status, command);
    }

    /** Runs a command that starts the JVM in its own way. */
    String execute(int status, List<String> command) {
        try {
            Path log = Files.createTempFile("child", ".log");
            Process process = builder.command(command).redirectOutput(log.toFile()).start();
            try {
                boolean exited = process.waitFor(4, TimeUnit.MINUTES);
                String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
                assertTrue(exited, "the JVM did not exit: " + output);
                assertEquals(status, process.exitValue(), output);
                return output;
            } finally {
                process.destroyForcibly();
                Files.delete(log);
            }
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        }
    }

    static void assertContains(String output, String... parts) {
        for (String part : parts) {
            assertTrue(output.contains(part), "no \"" + part + "\" in: " + output);
        }
    }

    /** An application that prints the platforms, and the default one. */
    public static final class ListPlatforms {
        private ListPlatforms() {
        }

        public static void main(String[] arguments) {
            System.out.println(Arrays.stream(CLPlatform.listCLPlatforms()).map(CLPlatform::getName)
                    .collect(Collectors.toList())
                    + " default " + CLPlatform.getDefault().getName());
        }
    }
}
