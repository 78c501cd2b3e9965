package dev.joclrs.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** An OpenCL runtime, and how a process selects it. {@code jars} holds the JOCL that reaches it. */
record Contender(String name, boolean peer, Path jars, Map<String, String> environment) {
    /** The folder that Gradle's benchDist task fills. */
    static final Path HOME = Path.of(System.getProperty("bench.home"));

    private static final Path TOOLS = Path.of(System.getProperty("bench.tools"));
    private static final Path STOCK = HOME.resolve("stock");

    static String defaults() {
        return Files.isDirectory(TOOLS.resolve("intel")) ? "jocl-rs,pocl,intel" : "jocl-rs,pocl";
    }

    /** Reads {@code pocl}, {@code intel}, {@code oclgrind}, or {@code jocl-rs} or a library's path with settings. */
    static Contender parse(String text) {
        return switch (text) {
            case "pocl" -> pocl();
            case "intel" -> intel();
            case "oclgrind" -> oclgrind();
            default -> ours(text);
        };
    }

    private static Contender pocl() {
        Path prefix = TOOLS.resolve("pocl");
        return new Contender("PoCL", true, STOCK, Files.isDirectory(prefix)
                ? Map.of("OCL_ICD_VENDORS", vendors(prefix), "PATH", prefix + "/bin:" + System.getenv("PATH"))
                : Map.of("OCL_ICD_VENDORS", existing(Path.of("/etc/OpenCL/vendors/pocl.icd"))));
    }

    private static Contender intel() {
        Path prefix = TOOLS.resolve("intel");
        // It needs a newer C++ library than the one that the JVM has loaded.
        return new Contender("Intel", true, STOCK,
                Map.of("OCL_ICD_VENDORS", vendors(prefix), "LD_PRELOAD", prefix + "/lib/libstdc++.so.6"));
    }

    /** With the checks that the sanitizer has. */
    private static Contender oclgrind() {
        return new Contender("Oclgrind", true, STOCK, Map.of("OCLGRIND_DATA_RACES", "1", "OCLGRIND_UNINITIALIZED", "1",
                "OCL_ICD_VENDORS", existing(Path.of("/usr/lib/oclgrind/liboclgrind-rt-icd.so")), Worker.ONE_RUN, "1"));
    }

    /** Whether it takes so long that one run of a kernel is its sample. */
    boolean isInterpreter() {
        return environment.containsKey(Worker.ONE_RUN);
    }

    private static Contender ours(String text) {
        String[] parts = text.split(":");
        boolean dropIn = parts[0].equals("jocl-rs");
        if (!dropIn && !parts[0].endsWith(".so")) {
            throw new IllegalArgumentException("'" + text + "' is none of jocl-rs, pocl, intel, oclgrind and a .so");
        }
        Map<String, String> environment = new HashMap<>();
        environment.put("JOCL_RS_PLATFORMS", "builtin");
        environment.put("OCL_ICD_VENDORS", existing(dropIn ? HOME.resolve("libjocl_rs.so") : Path.of(parts[0])));
        for (int i = 1; i < parts.length; i++) {
            String[] setting = parts[i].split("=", 2);
            if (setting.length != 2) {
                throw new IllegalArgumentException("'" + parts[i] + "' is not setting=value");
            }
            environment.put("JOCL_RS_" + setting[0].toUpperCase(Locale.ROOT), setting[1]);
        }
        return new Contender(text, false, dropIn ? HOME.resolve("jocl-rs") : STOCK, environment);
    }

    private static String vendors(Path prefix) {
        return existing(prefix.resolve("etc/OpenCL/vendors"));
    }

    private static String existing(Path path) {
        if (!Files.exists(path)) {
            throw new IllegalArgumentException(path + " does not exist");
        }
        return path.toAbsolutePath().toString();
    }

    /** A process that runs on this runtime, and keeps compiled kernels in {@code cache}. */
    ProcessBuilder process(Path cache, String... command) {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("POCL_CACHE_DIR", cache.toString());
        builder.environment().put("JOCL_RS_CACHE_DIR", cache.toString());
        builder.environment().putAll(environment);
        return builder;
    }
}
