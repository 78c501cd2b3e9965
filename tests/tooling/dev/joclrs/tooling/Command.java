package dev.joclrs.tooling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** A child process, whose standard output and error are read as one text. */
final class Command {
    private final ProcessBuilder builder;

    Command(Object... words) {
        builder = new ProcessBuilder(Arrays.stream(words).map(Object::toString).toList()).redirectErrorStream(true);
    }

    Command in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    Command with(Map<String, ?> variables) {
        variables.forEach((name, value) -> builder.environment().put(name, value.toString()));
        return this;
    }

    String succeed() throws IOException, InterruptedException {
        Process process = builder.start();
        String output = outputOf(process);
        assertEquals(0, process.waitFor(), () -> builder.command() + " failed:\n" + output);
        return output;
    }

    String fail() throws IOException, InterruptedException {
        Process process = builder.start();
        String output = outputOf(process);
        assertNotEquals(0, process.waitFor(), () -> builder.command() + " succeeded:\n" + output);
        return output;
    }

    private static String outputOf(Process process) throws IOException {
        process.getOutputStream().close();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    static void assertContains(String output, String expected) {
        if (!output.contains(expected)) {
            throw new AssertionError("expected '" + expected + "' in:\n" + output);
        }
    }
}
