package dev.joclrs.tooling;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the migration guide to build files that are known to work. */
class SnippetTest {
    private static final Pattern SNIPPET = Pattern.compile("```(?:groovy|xml)\n(.*?)```", Pattern.DOTALL);

    @Test
    void everyParagraphOfABuildSnippetIsInAConsumerProject() throws IOException {
        StringBuilder projects = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("tests/consumers"))) {
            for (Path file : files.filter(path -> path.toString().matches(".*\\.(gradle|xml)")).toList()) {
                projects.append(squeeze(Files.readString(file)));
            }
        }
        List<String> paragraphs = SNIPPET.matcher(Files.readString(Path.of("docs/migrating.md"))).results()
                .flatMap(snippet -> Stream.of(snippet.group(1).split("\n\n"))).toList();
        assertFalse(paragraphs.isEmpty());
        paragraphs.forEach(paragraph -> assertTrue(projects.indexOf(squeeze(paragraph)) >= 0, paragraph));
    }

    private static String squeeze(String text) {
        return text.replaceAll("\\s+", "");
    }
}
