package dev.lull.benchmarks;

import dev.lull.benchmarks.fleet.FleetWorkloads;
import dev.lull.benchmarks.footprint.Footprint;
import dev.lull.benchmarks.harness.AgentCommand;
import dev.lull.benchmarks.harness.Report;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Samples;
import dev.lull.benchmarks.harness.Workload;
import dev.lull.benchmarks.runtime.RuntimeWorkloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Runs the chosen workloads, at a tenth of their size and then whole, and reports. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    showDefaultValues = true,
    description = "Measures Lull beside its peers, against a real API server on loopback.")
public final class Benchmarks implements Callable<Integer> {
  private final List<Workload> workloads = new ArrayList<>();
  private final List<Workload> ofAgent = new ArrayList<>();
  private final CommandLine commandLine = new CommandLine(this);

  @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Suites or workloads.")
  private List<String> only = new ArrayList<>();

  @Option(names = "--size", description = "The share of each workload's full size.")
  private double size = 1;

  @Option(names = "--rounds", description = "How often each contender is measured.")
  private int rounds = 3;

  @Option(
      names = "--baseline",
      paramLabel = "JAR",
      description = "Another build's lull-agent.jar, to measure beside this build's agent.")
  private Optional<Path> baseline = Optional.empty();

  @Option(names = "--smoke", description = "Only checks that the workloads run, at a tiny size.")
  private boolean smoke;

  @Option(names = "--out", description = "The folder for tables, charts, samples and logs.")
  private Path out = Path.of("benchmarks/target/report");

  @Option(names = "--publish", description = "Also rewrites the results in docs/performance.md.")
  private boolean publish;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  private Benchmarks() {
    ofAgent.addAll(FleetWorkloads.all());
    ofAgent.add(new Footprint());
    workloads.addAll(RuntimeWorkloads.all());
    workloads.addAll(ofAgent);
    commandLine.getCommandSpec().usageMessage().footer("Names: " + String.join(", ", names()));
  }

  /** The command. */
  public static void main(String[] arguments) {
    System.exit(execute(arguments));
  }

  static int execute(String... arguments) {
    return new Benchmarks().commandLine.execute(arguments);
  }

  @Override
  public Integer call() throws Exception {
    only.forEach(name -> require(names().contains(name), "No suite or workload is named " + name));
    require(size > 0 && rounds > 0, "--size and --rounds must be above 0");
    require(!(smoke && publish), "The figures of --smoke mean nothing, so they are not published");
    require(
        !publish || (size == 1 && only.stream().allMatch(this::isSuite)),
        "--publish needs whole suites at their full size");
    baseline.ifPresent(jar -> require(Files.isRegularFile(jar), "There is no file " + jar));
    Files.createDirectories(out);

    Samples tenth = new Samples(size / 10);
    Samples whole = new Samples(smoke ? 0.005 : size);
    Samples theirs = new Samples(smoke ? 0.005 : size);
    List<Workload> chosen = workloads.stream().filter(this::isChosen).toList();
    for (String suite : chosen.stream().map(Workload::suite).distinct().toList()) {
      List<Workload> members = chosen.stream().filter(each -> each.suite().equals(suite)).toList();
      for (Workload workload : members) {
        if (!smoke && workload.scales()) {
          workload.measure(new Run(workload, tenth, 1, false, out, AgentCommand.launcher()));
        }
      }
      for (Workload workload : members) {
        measure(workload, whole, theirs);
      }
      report(new Report(suite, command(), whole.of(suite), tenth.of(suite), theirs.of(suite)));
    }
    return 0;
  }

  private void measure(Workload workload, Samples own, Samples theirs) throws Exception {
    int times = smoke ? 1 : rounds;
    Run run = new Run(workload, own, times, smoke, out, AgentCommand.launcher());
    if (baseline.isPresent() && ofAgent.contains(workload)) {
      AgentCommand other = AgentCommand.ofJar(baseline.get());
      workload.compare(run, new Run(workload, theirs, times, smoke, out, other));
    } else {
      workload.measure(run);
    }
  }

  private void report(Report report) throws IOException {
    report.writeTo(out);
    if (publish) {
      report.publishIn(Path.of("docs/performance.md"));
    }
    System.out.println(report.markdown());
    System.err.println("The table, the chart and every sample are in " + out);
  }

  private boolean isChosen(Workload workload) {
    return only.isEmpty() || only.contains(workload.suite()) || only.contains(workload.name());
  }

  private boolean isSuite(String name) {
    return workloads.stream().anyMatch(workload -> workload.suite().equals(name));
  }

  private List<String> names() {
    return workloads.stream()
        .flatMap(workload -> Stream.of(workload.suite(), workload.name()))
        .distinct()
        .toList();
  }

  private String command() {
    String arguments = String.join(" ", commandLine.getParseResult().originalArgs());
    return (commandLine.getCommandName() + " " + arguments).strip();
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(commandLine, message);
    }
  }
}
