package dev.lull.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A class-data archive for each program, recorded in a run that is not measured. */
final class Archives {
  private static final Map<Program, Path> recorded = new HashMap<>();

  private Archives() {}

  /** The program with its archive. It fails to start if the JVM cannot use that. */
  static Program addTo(Program program, List<String> arguments, Path log) throws IOException {
    Path archive = recorded.get(program);
    if (archive == null) {
      archive = record(program, arguments, log);
      recorded.put(program, archive);
    }
    return program.with(List.of("-Xshare:on", "-XX:SharedArchiveFile=" + archive));
  }

  private static Path record(Program program, List<String> arguments, Path log) throws IOException {
    Path archive = Files.createTempFile("lull-benchmark-", ".jsa");
    archive.toFile().deleteOnExit();
    Program recording = program.with(List.of("-XX:ArchiveClassesAtExit=" + archive));
    try (Jvm jvm = new Jvm(program.mainClass(), recording.process(arguments), log)) {
      jvm.awaitIdle(Duration.ofSeconds(1));
      jvm.exit();
    }
    return archive;
  }
}
