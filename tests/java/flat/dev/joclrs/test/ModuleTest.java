package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The jars on the module path. */
@Tag("unemulated")
class ModuleTest {
    private static String jars(String pattern) {
        return ChildJvm.classPath().stream().filter(entry -> new File(entry).getName().matches(pattern))
                .collect(Collectors.joining(File.pathSeparator));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jocl", "jocl.rs"})
    void aModuleThatRequiresEitherNameRuns(String name, @TempDir Path root) throws IOException {
        assumeFalse(System.getProperty("java.specification.version").equals("1.8"), "Java 8 has no modules");
        Path descriptor = Files.write(root.resolve("module-info.java"),
                Collections.singleton("module app { requires " + name + "; }"));
        Path main = Files.write(root.resolve("Main.java"), Collections.singleton("package app;"
                + " import com.jogamp.opencl.CLPlatform; public class Main { public static void main(String[] a) {"
                + " System.out.print(CLPlatform.class.getModule() + \" on \" + CLPlatform.getDefault().getName());"
                + " } }"));
        String modules = jars("(jocl-rs-(?!junit).*|gluegen-rt-[0-9.]*)\\.jar");
        new ChildJvm().execute(0, Arrays.asList(System.getProperty("java.home") + "/bin/javac", "-p", modules,
                "-d", root + "/app", descriptor.toString(), main.toString()));
        String output = new ChildJvm().run(0, Arrays.asList("-cp", jars(".*-natives-.*"),
                "-p", modules + File.pathSeparator + root + "/app", "-m", "app/app.Main"));
        assertEquals("module jocl on jocl-rs", output.substring(output.lastIndexOf('\n') + 1));
    }
}
