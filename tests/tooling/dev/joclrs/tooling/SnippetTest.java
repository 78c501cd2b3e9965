package dev.joclrs.tooling;

import static dev.joclrs.tooling.Command.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each code block of the manual to something that runs. Its language says how. */
class SnippetTest {
    private static final String JDK = System.getProperty("java.home");

    /** Has the files that the commands name. */
    @TempDir
    private static Path folder;

    static Stream<Snippet> snippets() {
        return Stream.concat(Stream.of("README.md"),
                Stream.of("migrating", "testing", "settings", "architecture", "safety", "performance", "conformance")
                        .map(name -> "docs/" + name + ".md")).flatMap(Snippet::in);
    }

    @BeforeAll
    static void layOutFiles() throws IOException {
        List<Path> classPath = Stream.of(System.getProperty("application").split(File.pathSeparator))
                .map(Path::of).toList();
        Files.createSymbolicLink(folder.resolve(classPath.get(0).getFileName()), classPath.get(0));
        Files.copy(Path.of("tests/tooling/blur.cl"), folder.resolve("blur.cl"));
        Files.copy(Path.of("tests/tooling/reduce.cl"), folder.resolve("reduce.cl"));

        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, app.Minimum.class.getName());
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH,
                classPath.stream().map(entry -> entry.toUri().toString()).collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(folder.resolve("app.jar")), manifest).close();
    }

    @ParameterizedTest
    @MethodSource("snippets")
    void isRunOrTakenFromAConsumerProject(Snippet snippet) throws Exception {
        switch (snippet.language()) {
            case "groovy", "xml", "java" -> findInConsumerProjects(snippet.text());
            case "c" -> assertEquals(Files.readString(folder.resolve("reduce.cl")).strip(), snippet.text());
            case "sh" -> runCommands(snippet.text());
            case "console" -> replaySession(snippet.text());
            case "" -> {
                boolean isDiagram = snippet.text().contains("→");
                if (!isDiagram) {
                    assertContains(shell("java -Djoclrs.log=info -Djoclrs.threads=1 -cp app.jar "
                            + Mistakes.class.getName()), snippet.text());
                }
            }
            default -> fail("nothing checks a block in the language '" + snippet.language() + "'");
        }
    }

    @Test
    void bothKindsOfBlockAreFound() {
        String page = "Text\n\n    one\n      two\n\n- An item\n\n  ```sh\n  three\n\n      four\n  ```\n";
        assertEquals(List.of(new Snippet("p", 3, "", "one\n  two"), new Snippet("p", 8, "sh", "three\n\n    four")),
                Snippet.parse("p", page).toList());
    }

    private static void findInConsumerProjects(String text) throws IOException {
        StringBuilder projects = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("tests/consumers"))) {
            for (Path file : files.filter(path -> path.toString().matches(".*\\.(gradle|xml|java)")).toList()) {
                projects.append(squeeze(Files.readString(file)));
            }
        }
        for (String paragraph : text.split("\n\n")) {
            assertTrue(projects.indexOf(squeeze(paragraph)) >= 0, "no consumer project has:\n" + paragraph);
        }
    }

    private static String squeeze(String text) {
        return text.replaceAll("\\s+", "");
    }

    /** A command of ./dev is a whole build, so it is left to ConsumerTest or to CI. */
    private static void runCommands(String text) throws Exception {
        for (String line : text.split("\n")) {
            String command = line.replaceAll(" +#.*", "");
            if (command.startsWith("./dev ")) {
                assertTrue(List.of(ConsumerTest.DEMO, ConsumerTest.PUBLISH, ConsumerTest.PUBLISH_GIVEN_JAR,
                        BundleTest.PUBLISH).contains(command)
                        || Files.readAllLines(Path.of(".ci/run")).contains(command + " --continue"),
                        "neither ConsumerTest nor .ci/run runs: " + command);
            } else {
                shell(command);
            }
        }
    }

    /** Runs each line that starts with "$ ", and looks for the lines below it in its output. */
    private static void replaySession(String text) throws Exception {
        String output = "";
        for (String line : text.split("\n")) {
            if (line.startsWith("$ ")) {
                output = shell(line.substring(2));
            } else {
                assertContains(output, line.replace("…", "").strip());
            }
        }
    }

    private static String shell(String command) throws Exception {
        return new Command("bash", "-ec", command).in(folder).with(Map.of(
                "PATH", JDK + "/bin:" + System.getenv("PATH"),
                "OCL_ICD_VENDORS", System.getProperty("icd"),
                "JOCL_RS_PLATFORMS", "builtin",
                "JOCL_RS_CACHE_DIR", folder.resolve("cache"))).succeed();
    }
}
