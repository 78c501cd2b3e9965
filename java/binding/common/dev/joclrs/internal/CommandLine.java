package dev.joclrs.internal;

import static dev.joclrs.internal.Staging.utf8;

import com.jogamp.opencl.CLException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What {@code java -jar} runs. It needs no other jar. */
public final class CommandLine {
    private static final int FAILED = 1;
    private static final int MISUSED = 2;
    private static final String USAGE = String.join("\n",
            "Usage: java -jar jocl-rs.jar COMMAND",
            "  info                                     Show the platforms, devices and settings",
            "  check FILE.cl [BUILD OPTIONS]            Build the file and print the compiler's messages",
            "  explain [--asm] FILE.cl [BUILD OPTIONS]  Say how each kernel is vectorized and checked");

    private CommandLine() {
    }

    public static void main(String[] arguments) {
        int status;
        try {
            status = run(new ArrayList<>(Arrays.asList(arguments)));
        } catch (IOException | InvalidPathException | CLException failure) {
            Log.warn(failure.getMessage());
            status = MISUSED;
        }
        System.exit(status);
    }

    private static int run(List<String> arguments) throws IOException {
        String command = arguments.isEmpty() ? "" : arguments.get(0);
        if (command.equals("--help") || command.equals("help")) {
            System.out.println(USAGE);
            return 0;
        }
        if (command.equals("info") && arguments.size() == 1) {
            start();
            return info() == 0 ? 0 : FAILED;
        }
        boolean explain = command.equals("explain");
        int assembly = explain && arguments.remove("--asm") ? 1 : 0;
        if ((explain || command.equals("check")) && arguments.size() >= 2) {
            String file = arguments.get(1);
            byte[] source = read(file);
            byte[] options = options(arguments.subList(2, arguments.size()));
            start();
            int status = explain ? explain(utf8(file), source, options, assembly) : check(utf8(file), source, options);
            return status == 0 ? 0 : FAILED;
        }
        System.err.println(USAGE);
        return MISUSED;
    }

    private static void start() throws IOException {
        NativeLibrary.load();
        Settings.apply();
    }

    private static byte[] read(String file) throws IOException {
        try {
            return Files.readAllBytes(Paths.get(file));
        } catch (IOException cause) {
            throw new IOException("can't read " + file + ": " + cause, cause);
        }
    }

    /** Escapes each argument, so that it stays one word of the options. */
    private static byte[] options(List<String> arguments) {
        StringBuilder options = new StringBuilder();
        for (String argument : arguments) {
            options.append(argument.replace("\"", "\\\"").replace(" ", "\\ ")).append(' ');
        }
        return utf8(options.toString());
    }

    private static native int info();

    private static native int check(byte[] name, byte[] source, byte[] options);

    private static native int explain(byte[] name, byte[] source, byte[] options, int assembly);
}
