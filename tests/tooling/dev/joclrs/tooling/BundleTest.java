package dev.joclrs.tooling;

import static dev.joclrs.tooling.Command.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

/** A bundle meets Maven Central's rules. Its key is made for the test, and nothing is uploaded. */
@Tag("consumer")
class BundleTest {
    /** The manual's command, word for word; SnippetTest sees to that. */
    static final String PUBLISH = ConsumerTest.PUBLISH
            + " -Pbundle=../bundle.zip -PprojectUrl=https://example.org/jocl-rs -Pdeveloper='Your name'";

    @TempDir
    private Path scratch;

    @Test
    void eachArtifactHasWhatCentralAsksFor() throws Exception {
        new Command("git", "clone", "-q", Path.of("").toUri(), scratch.resolve("clone")).succeed();
        assertContains(publish().fail(), "-Pbundle needs -PsigningKey");
        gpg("--passphrase=secret", "--quick-generate-key", "A throw-away key", "rsa2048", "sign").succeed();
        String key = gpg("--passphrase=secret", "--armor", "--export-secret-keys").succeed();
        publish().with(Map.of("ORG_GRADLE_PROJECT_signingKey", key, "ORG_GRADLE_PROJECT_signingPassword", "secret"))
                .succeed();

        Path unpacked = scratch.resolve("unpacked");
        new Command("unzip", "-q", scratch.resolve("bundle.zip"), "-d", unpacked).succeed();
        List<String> artifacts = Stream.of(unpacked.resolve("dev/joclrs").toFile().list()).sorted().toList();
        assertEquals(List.of("jocl-rs-2.6.0", "jocl-rs-junit", "jocl-rs-module-alias"), artifacts);
        for (String artifact : artifacts) {
            Path folder = unpacked.resolve("dev/joclrs/" + artifact);
            assertFalse(Files.exists(folder.resolve("maven-metadata.xml")));
            String base = folder + "/0.1.0/" + artifact + "-0.1.0";
            for (String suffix : List.of(".jar", "-sources.jar", "-javadoc.jar", ".pom", ".module")) {
                checkSignatureAndSums(base + suffix);
            }
            checkPom(Path.of(base + ".pom"));
        }
        new Command("gpgconf", "--homedir", scratch, "--kill", "all").succeed();
    }

    private void checkSignatureAndSums(String file) throws Exception {
        gpg("--verify", file + ".asc", file).succeed();
        for (String algorithm : List.of("md5", "sha1")) {
            byte[] digest = MessageDigest.getInstance(algorithm).digest(Files.readAllBytes(Path.of(file)));
            assertEquals(HexFormat.of().formatHex(digest), Files.readString(Path.of(file + "." + algorithm)));
        }
    }

    private static void checkPom(Path file) throws Exception {
        Document pom = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile());
        for (String path : List.of("groupId", "artifactId", "version", "name", "description", "url",
                "licenses/license/name", "licenses/license/url", "developers/developer/name", "scm/connection",
                "scm/developerConnection", "scm/url")) {
            assertTrue(XPathFactory.newInstance().newXPath().evaluate("/project/" + path, pom).length() > 0, path);
        }
    }

    private Command publish() {
        return new Command("bash", "-c", PUBLISH).in(scratch.resolve("clone")).with(Map.of(
                "GRADLE_OPTS", System.getenv().getOrDefault("GRADLE_OPTS", "") + " -Dorg.gradle.daemon=false",
                "ORG_GRADLE_PROJECT_library", System.getProperty("icd"), "ORG_GRADLE_PROJECT_jocl", "2.6.0"));
    }

    private Command gpg(String... arguments) {
        Stream<String> common =
                Stream.of("gpg", "--homedir=" + scratch, "--batch", "--quiet", "--pinentry-mode=loopback");
        return new Command(Stream.concat(common, Stream.of(arguments)).toArray());
    }
}
