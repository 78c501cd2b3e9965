package dev.joclrs.tooling;

import static dev.joclrs.tooling.Command.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Builds the projects of tests/consumers outside the checkout, on the repository that `publish` wrote. */
@Tag("consumer")
class ConsumerTest {
    // The manual's commands, word for word; SnippetTest sees to that.
    static final String DEMO = "./dev demo";
    static final String PUBLISH = "./dev publish ../jocl-rs-repo";
    static final String PUBLISH_GIVEN_JAR = PUBLISH + " -PjoclJar=\"$HOME/jogamp-all-platforms/jar/jocl.jar\"";

    private static final Path PROJECTS = Path.of("tests/consumers").toAbsolutePath();
    private static final Path REPOSITORY = Path.of(System.getProperty("repository"));
    private static final String JAVA = System.getProperty("java.home") + "/bin/java";
    private static final String RESULT = "The minimum is -42, says jocl-rs";
    private static final List<String> PACKAGES = List.of("build/libs/app-all.jar", "build/install/app/lib/*");
    private static final String RELEASE = releases().get(releases().size() / 2);

    @TempDir
    private Path scratch;
    private Path project;

    static List<String> releases() {
        return List.of(System.getProperty("releases").split(","));
    }

    @BeforeEach
    void linkRepository() throws IOException {
        project = scratch.resolve("app");
        Files.createSymbolicLink(scratch.resolve("jocl-rs-repo"), REPOSITORY);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void gradleRunsTestsBenchmarksAndPackagesOnEveryJava(String release) throws Exception {
        copyProject("gradle", release);
        assertContains(gradle("test", "jmh", "fatJar", "installDist").succeed(), "thousandKeys  thrpt");
        for (String test : List.of("MinimumTest", "StrictTest", "StrictJunit4Test")) {
            assertContains(Files.readString(project.resolve("build/test-results/test/TEST-app." + test + ".xml")),
                    "tests=\"1\" skipped=\"0\" failures=\"0\"");
        }

        for (String java : (JAVA + File.pathSeparator + System.getProperty("javas")).split(File.pathSeparator)) {
            String output = run(java, "-jar", "build/libs/app-all.jar").succeed();
            assertContains(output, RESULT);
            // The manifest's Enable-Native-Access keeps recent JVMs from warning.
            assertFalse(output.contains("--enable-native-access"), output);
            assertContains(run(java, "-cp", "build/install/app/lib/*", "app.Minimum").succeed(), RESULT);
        }
        runOnArm(release);
        runOnWindows();
    }

    private void runOnArm(String release) throws Exception {
        String java = System.getProperty("armJava");
        if (java.isEmpty()) {
            return;
        }
        for (String classPath : PACKAGES) {
            Command job = run(java, "-cp", classPath, "app.Minimum");
            if (release.matches("2\\.[012]\\..*")) {
                assertContains(job.fail(), "knows 64-bit Arm only from 2.3");
            } else {
                assertContains(job.succeed(), RESULT);
            }
        }
    }

    /** Wine hands the calls of stock JOCL's binding to this machine's driver, which is ours. */
    private void runOnWindows() throws Exception {
        String java = System.getProperty("windowsJava");
        if (java.isEmpty()) {
            return;
        }
        Map<String, ?> wine = Map.of("WINEPREFIX", System.getProperty("winePrefix"), "WINEDEBUG", "-all",
                "OCL_ICD_VENDORS", System.getProperty("icd"), "JOCL_RS_PLATFORMS", "all");
        for (String classPath : PACKAGES) {
            String output = run("wine", java, "-cp", classPath, "app.Minimum").with(wine).succeed();
            assertContains(output, RESULT);
            assertContains(output, "[jocl-rs] the built-in device is not available: there is no library for Windows");
        }
        assertContains(run("wine", java, "-Djoclrs.platforms=builtin", "-jar", PACKAGES.get(0)).with(wine).fail(),
                "there is no library for Windows");
    }

    @Test
    void gradleReplacesJoclInTestsOnly() throws Exception {
        copyProject("gradle-tests-only", RELEASE);
        gradle("test", "installDist").succeed();
        List<String> shipped = List.of(project.resolve("build/install/app/lib").toFile().list());
        assertTrue(shipped.contains("jocl-" + RELEASE + ".jar"), shipped::toString);
        assertFalse(shipped.toString().contains("jocl-rs"), shipped::toString);
    }

    @Test
    void gradleRefusesStockJoclBesideOurs() throws Exception {
        copyProject("gradle", RELEASE);
        edit("build.gradle", text -> text.replaceAll(".*exclude group.*", ""));
        assertContains(gradle("compileJava").fail(), "conflict on capability 'org.jogamp.jocl:jocl:");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void mavenRunsTestsAndShadesAFatJar(String release) throws Exception {
        copyProject("maven", release);
        assertContains(maven("package"), "Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
        assertContains(run(JAVA, "-cp", "target/app-1.jar", "app.Minimum").succeed(), RESULT);
    }

    @Test
    void mavenReplacesJoclInTestsOnly() throws Exception {
        copyProject("maven-tests-only", RELEASE);
        assertContains(maven("test"), "Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void sourcesJavadocAndLicencesArePublished(String release) throws IOException {
        String base = REPOSITORY + "/dev/joclrs/jocl-rs-" + release + "/0.1.0/jocl-rs-" + release + "-0.1.0";
        try (ZipFile jar = new ZipFile(base + ".jar");
                ZipFile sources = new ZipFile(base + "-sources.jar");
                ZipFile javadoc = new ZipFile(base + "-javadoc.jar")) {
            for (String licence : List.of("LICENSE-MIT", "jocl.txt", "llvm.txt", "crates/INDEX.txt")) {
                assertNotNull(jar.getEntry("META-INF/licenses/" + licence), licence);
            }
            assertNull(jar.getEntry("com/jogamp/opencl/llb/impl/CLDynamicLibraryBundleInfo$1.class"));
            assertNotNull(sources.getEntry("META-INF/licenses/jocl.txt"));
            assertNotNull(sources.getEntry("META-INF/licenses/LICENSE-MIT"));
            assertNotNull(sources.getEntry("com/jogamp/opencl/CLContext.java"));
            assertNotNull(sources.getEntry("dev/joclrs/internal/NativeLibrary.java"));
            assertNotNull(javadoc.getEntry("index.html"));
        }
        String pom = Files.readString(Path.of(base + ".pom"));
        for (String licence : List.of("MIT", "BSD-2-Clause", "Apache-2.0 WITH LLVM-exception", "Spencer-94", "Zlib")) {
            assertContains(pom, "<name>" + licence + "</name>");
        }
    }

    /** One test, because a clone that is given no library builds its own. */
    @Test
    void aCloneRunsTheManualsCommands() throws Exception {
        new Command("git", "clone", "-q", Path.of("").toUri(), scratch.resolve("clone")).succeed();
        Path repository = scratch.resolve("jocl-rs-repo");
        Files.delete(repository);

        inClone(DEMO).succeed();
        assertTrue(Files.size(scratch.resolve("clone/build/demo.png")) > 0);

        inClone(PUBLISH).with(Map.of("ORG_GRADLE_PROJECT_jocl", RELEASE)).succeed();
        assertEquals(List.of(RELEASE), publishedIn(repository));

        Path home = scratch.resolve("a home");
        String given = layOutDownload(home.resolve("jogamp-all-platforms/jar"));
        inClone(PUBLISH_GIVEN_JAR.replace("$HOME", home.toString())).succeed();
        assertEquals(Stream.of(RELEASE, given).sorted().toList(), publishedIn(repository));
        copyProject("gradle", given);
        gradle("test").succeed();
    }

    private Command inClone(String command) {
        return new Command("bash", "-c", command).in(scratch.resolve("clone")).with(Map.of(
                "GRADLE_OPTS", System.getenv().getOrDefault("GRADLE_OPTS", "") + " -Dorg.gradle.daemon=false",
                "ORG_GRADLE_PROJECT_library", System.getProperty("library")));
    }

    private static List<String> publishedIn(Path repository) {
        return Stream.of(repository.resolve("dev/joclrs").toFile().list())
                .filter(name -> name.matches("jocl-rs-\\d.*")).map(name -> name.replace("jocl-rs-", ""))
                .sorted().toList();
    }

    /**
     * Copies the newest stock jars as JogAmp's download has them: side by side, with no version in their names. Returns
     * the version that it gives them, which like 2.5.0 is in no repository, so that GlueGen must come from ours.
     */
    private String layOutDownload(Path folder) throws Exception {
        String newest = releases().get(releases().size() - 1);
        Files.createDirectories(folder);
        for (String jar : System.getProperty("newestStock").split(File.pathSeparator)) {
            Files.copy(Path.of(jar), folder.resolve(new File(jar).getName().replace("-" + newest, "")));
        }
        String version = newest + "-nightly";
        Path manifest = Files.writeString(scratch.resolve("manifest"), "Implementation-Version: " + version + "\n");
        new Command(System.getProperty("java.home") + "/bin/jar", "ufm", folder.resolve("jocl.jar"), manifest)
                .succeed();
        return version;
    }

    private void copyProject(String name, String release) throws Exception {
        new Command("cp", "-rT", PROJECTS.resolve(name), project).succeed();
        new Command("cp", "-r", PROJECTS.resolve("src"), project).succeed();
        edit(name.startsWith("maven") ? "pom.xml" : "build.gradle", text -> text.replace("2.3.2", release));
    }

    private void edit(String file, UnaryOperator<String> change) throws IOException {
        Files.writeString(project.resolve(file), change.apply(Files.readString(project.resolve(file))));
    }

    private Command gradle(String... tasks) {
        return run(System.getProperty("gradle"), Stream.concat(Stream.of("--no-daemon"), Stream.of(tasks)).toArray());
    }

    private String maven(String phase) throws Exception {
        // Maven would never fetch a version again that it has seen.
        Path cache = Path.of(System.getProperty("mavenCache"));
        new Command("rm", "-rf", cache.resolve("dev/joclrs")).succeed();
        return run("mvn", "--batch-mode", "--no-transfer-progress", "-Dmaven.repo.local=" + cache, phase).succeed();
    }

    private Command run(String program, Object... arguments) {
        return new Command(Stream.concat(Stream.of(program), Stream.of(arguments)).toArray()).in(project)
                .with(Map.of("JOCL_RS_PLATFORMS", "builtin", "JOCL_RS_CACHE_DIR", scratch.resolve("cache")));
    }
}
