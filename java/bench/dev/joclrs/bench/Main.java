package dev.joclrs.bench;

import dev.joclrs.bench.workload.Family;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lets the runtimes take turns at each measure, and reports. docs/performance.md gives the method. */
public final class Main {
    private static final String USAGE = """
            usage: ./dev bench [--filter REGEX] [--runtimes LIST] [--rounds N] [--output DIR]

              --filter     the measures whose name it finds; 'everyday', 'awkward' and 'later' select a family,
                           and 'kernels' selects all
              --runtimes   separated by commas, and compared with the first: pocl, intel, oclgrind, jocl-rs, or the path
                           of a libjocl_rs.so; the last two take settings, as in jocl-rs:safety=off:threads=1
              --rounds     how often every measure is taken, each time in new JVMs (2)
              --output     where results.md and results.svg go (build/bench-results)
            """;

    private final Results results;
    private final int rounds;
    private final Path output;

    private Main(String[] args) {
        Map<String, String> options = new HashMap<>(Map.of("--filter", "", "--runtimes", Contender.defaults(),
                "--rounds", "2", "--output", Contender.HOME.resolveSibling("bench-results").toString()));
        for (int i = 0; i < args.length; i += 2) {
            if (i + 1 == args.length || options.replace(args[i], args[i + 1]) == null) {
                throw new IllegalArgumentException("'" + args[i] + "' is not an option with its value");
            }
        }
        if (!options.get("--rounds").matches("[1-9]\\d{0,3}")) {
            throw new IllegalArgumentException("--rounds takes a number from 1 to 9999");
        }
        rounds = Integer.parseInt(options.get("--rounds"));
        output = Path.of(options.get("--output"));
        results = new Results(Arrays.stream(options.get("--runtimes").split(",", -1)).map(Contender::parse).toList(),
                select(options.get("--filter")));
    }

    public static void main(String[] args) throws IOException {
        Main benchmark;
        try {
            benchmark = new Main(args);
        } catch (IllegalArgumentException e) {
            System.err.print(USAGE + "\nbench: " + e.getMessage() + "\n");
            System.exit(2);
            return;
        }
        benchmark.run(("./dev bench " + String.join(" ", args)).trim());
        System.exit(benchmark.results.anyFailed() ? 1 : 0);
    }

    private static List<Measure> select(String filter) {
        Pattern pattern = Pattern.compile(filter);
        Predicate<Measure> selected = switch (filter) {
            case "kernels" -> measure -> measure.kind() == Measure.Kind.KERNEL;
            case "everyday" -> measure -> Family.EVERYDAY.has(measure.name());
            case "awkward" -> measure -> Family.AWKWARD.has(measure.name());
            case "later" -> measure -> Family.LATER.has(measure.name());
            default -> measure -> pattern.matcher(measure.name()).find();
        };
        List<Measure> measures = Measure.ALL.stream().filter(selected).toList();
        if (measures.isEmpty()) {
            throw new IllegalArgumentException(
                    "'" + filter + "' finds none of " + Measure.ALL.stream().map(Measure::name).toList());
        }
        return measures;
    }

    private void run(String command) throws IOException {
        Files.createDirectories(output);
        Path scratch = Files.createTempDirectory(output, "scratch").toAbsolutePath();
        try {
            for (int round = 1; round <= rounds; round++) {
                runRound(round, scratch);
            }
        } finally {
            try (Stream<Path> paths = Files.walk(scratch)) {
                paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
            }
        }
        String markdown = new Report(results).markdown(command);
        System.out.print("\n" + markdown);
        Files.writeString(output.resolve("results.md"), markdown);
        Files.deleteIfExists(output.resolve("results.svg"));
        if (!results.finishedKernels().isEmpty() && !results.comparisons().isEmpty()) {
            Files.writeString(output.resolve("results.svg"), new Chart(results).draw());
        }
    }

    private void runRound(int round, Path scratch) {
        List<Fork> forks = new ArrayList<>();
        results.contenders.forEach(contender -> forks.add(new Fork(contender, scratch)));
        Collections.rotate(forks, round - 1);
        try {
            for (Measure measure : results.measures) {
                // An interpreter's time limit comes from the others' times.
                forks.stream().sorted(Comparator.comparing(fork -> fork.contender().isInterpreter()))
                        .forEach(fork -> takeTurn(fork, measure));
                Collections.rotate(forks, 1);
                System.err.printf("round %d of %d: %-21s %s%n", round, rounds, measure.name(),
                        results.contenders.stream().map(contender -> results.cell(measure, contender)).toList());
            }
        } finally {
            forks.forEach(Fork::close);
        }
    }

    private void takeTurn(Fork fork, Measure measure) {
        double limit = results.timeLimit(measure, fork.contender());
        try {
            List<Double> samples = fork.sample(measure, limit);
            results.add(measure, fork.contender(), samples);
            if (Fork.isCutOff(samples, limit)) {
                results.noteCutOff(measure, fork.contender());
            }
        } catch (IOException e) {
            System.err.println(measure.name() + " failed on " + fork.contender().name() + ": " + e.getMessage());
            results.add(measure, fork.contender(), List.of(Double.NaN));
        }
        results.versions.put(fork.contender(), fork.version());
    }
}
