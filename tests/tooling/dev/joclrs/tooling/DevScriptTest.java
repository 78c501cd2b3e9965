package dev.joclrs.tooling;

import static dev.joclrs.tooling.Command.assertContains;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How ./dev finds Gradle, on a PATH without package managers and with a local server for the distribution. */
class DevScriptTest {
    private static final String ARCHIVE = "/gradle-9.3.1-bin.zip";

    private final Map<String, byte[]> served = new ConcurrentHashMap<>();
    private HttpServer server;
    private Path bin;
    private Path cache;

    @BeforeEach
    void serveDistribution(@TempDir Path scratch) throws Exception {
        bin = Files.createDirectory(scratch.resolve("bin"));
        cache = scratch.resolve("a cache");
        for (String tool : "bash cat curl dirname mkdir mktemp mv rm sha256sum unzip".split(" ")) {
            String found = new Command("bash", "-c", "command -v \"$0\"", tool).succeed().trim();
            Files.createSymbolicLink(bin.resolve(tool), Path.of(found));
        }

        writeGradle(scratch.resolve("gradle-9.3.1/bin"), "downloaded", "9.3.1");
        new Command("zip", "-qr", "gradle.zip", "gradle-9.3.1").in(scratch).succeed();
        byte[] archive = Files.readAllBytes(scratch.resolve("gradle.zip"));
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(archive);
        served.put(ARCHIVE, archive);
        served.put(ARCHIVE + ".sha256", HexFormat.of().formatHex(digest).getBytes(UTF_8));

        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            byte[] body = served.getOrDefault(exchange.getRequestURI().getPath(), new byte[0]);
            exchange.sendResponseHeaders(body.length == 0 ? 404 : 200, 0);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @Test
    void downloadsGradleOnce() throws Exception {
        assertContains(dev("gradle", "tasks").succeed(), "downloaded Gradle 9.3.1 ran tasks");
        served.clear();
        assertContains(dev("gradle", "help").succeed(), "downloaded Gradle 9.3.1 ran help");
        assertEquals(List.of("gradle-9.3.1"), installed());
    }

    @Test
    void refusesAnArchiveThatDoesNotMatchItsChecksum() throws Exception {
        served.get(ARCHIVE)[10]++;
        assertContains(dev("gradle", "tasks").fail(), "does not match its published checksum");
        assertEquals(List.of(), installed());
    }

    @Test
    void refusesAnArchiveWithoutAChecksum() throws Exception {
        served.remove(ARCHIVE + ".sha256");
        assertContains(dev("gradle", "tasks").fail(), "could not download");
        assertEquals(List.of(), installed());
    }

    @Test
    void prefersARecentGradleOnThePath() throws Exception {
        writeGradle(bin, "installed", "10.0");
        assertContains(dev("gradle", "tasks").succeed(), "installed Gradle 10.0 ran tasks");
    }

    @Test
    void passesOverAnOldGradleOnThePath() throws Exception {
        writeGradle(bin, "installed", "4.4.1");
        assertContains(dev("gradle", "tasks").succeed(), "downloaded Gradle 9.3.1 ran tasks");
    }

    @Test
    void namesWhatIsWrongWithACommand() throws Exception {
        assertContains(dev("biuld").fail(), "unknown command 'biuld'");
        assertContains(dev("publish").fail(), "publish needs a folder");
        assertContains(dev("build").fail(), "Rust is needed");
    }

    private Command dev(String... arguments) {
        return new Command(Stream.concat(Stream.of("./dev"), Stream.of(arguments)).toArray()).with(Map.of(
                "PATH", bin,
                "JAVA_HOME", System.getProperty("java.home"),
                "XDG_CACHE_HOME", cache,
                "no_proxy", "127.0.0.1",
                "GRADLE_DISTRIBUTIONS", "http://127.0.0.1:" + server.getAddress().getPort()));
    }

    private List<String> installed() throws IOException {
        try (Stream<Path> entries = Files.list(cache.resolve("jocl-rs-dev"))) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        }
    }

    /** Writes a stand-in that prints its version and its last argument. */
    private static void writeGradle(Path folder, String origin, String version) throws IOException {
        Path script = Files.createDirectories(folder).resolve("gradle");
        Files.writeString(script, "#!/usr/bin/env bash\necho " + origin + " Gradle " + version + " ran \"${@: -1}\"\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }
}
