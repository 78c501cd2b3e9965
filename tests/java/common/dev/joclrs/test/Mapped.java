package dev.joclrs.test;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

/** The libraries in this process. */
final class Mapped {
    private Mapped() {
    }

    /** Each copy has one mapping of its file's start. */
    static long copiesOf(String name) throws IOException {
        return Files.readAllLines(Paths.get("/proc/self/maps"), StandardCharsets.ISO_8859_1).stream()
                .filter(line -> line.contains(name) && line.contains(" 00000000 ")).count();
    }
}
