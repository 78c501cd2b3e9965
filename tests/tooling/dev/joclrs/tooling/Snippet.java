package dev.joclrs.tooling;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A code block of a Markdown page. An indented one has no language. */
record Snippet(String page, long line, String language, String text) {
    private static final Pattern BLOCK = Pattern.compile(
            "^ *(?<fence>```+|~~~+)(?<language>.*)\n(?<fenced>(?s:.*?))^ *\\k<fence>$"
                    + "|(?<=\n\n)(?<indented>(?:(?: {4}|\t).*\n)+)", Pattern.MULTILINE);

    static Stream<Snippet> in(String page) {
        try {
            return parse(page, Files.readString(Path.of(page)));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    static Stream<Snippet> parse(String page, String markdown) {
        Stream.Builder<Snippet> snippets = Stream.builder();
        for (var block = BLOCK.matcher(markdown); block.find();) {
            long line = markdown.substring(0, block.start()).lines().count() + 1;
            boolean fenced = block.group("fence") != null;
            snippets.add(new Snippet(page, line, fenced ? block.group("language") : "",
                    block.group(fenced ? "fenced" : "indented").stripTrailing().stripIndent()));
        }
        return snippets.build();
    }

    @Override
    public String toString() {
        return page + ":" + line;
    }
}
