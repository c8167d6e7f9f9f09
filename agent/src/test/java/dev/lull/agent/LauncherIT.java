package dev.lull.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.testing.AgentProcess;
import dev.lull.agent.testing.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The script {@code lull}, and the archive that the build makes for it. */
class LauncherIT {
  private static final String VERSION = "lull \\S+ \\(Java .*\\)\n";
  private static final Map<String, String> LISTING_CLASSES =
      Map.of("LULL_JAVA_OPTS", "-Xlog:class+load");
  private static final String FROM_ARCHIVE = "dev.lull.agent.Main source: shared objects file";

  @TempDir Path folder;

  @Test
  void usesTheArchiveThroughLinks() throws Exception {
    Files.createSymbolicLink(folder.resolve("first link"), AgentProcess.LAUNCHER);
    Path link = Files.createSymbolicLink(folder.resolve("lull"), Path.of("first link"));

    assertThat(run(link, LISTING_CLASSES, "version").output())
        .contains(FROM_ARCHIVE)
        .as("the classes of other commands")
        .doesNotContain("dev.lull.agent.command.RolloutCommands ");
  }

  @Test
  void saysNothingOfAnArchiveThatNoLongerFits() throws Exception {
    Result result = run(copy("a copy"), Map.of(), "version");

    assertThat(result.output()).matches(VERSION);
    assertThat(result.err()).isEmpty();
  }

  @Test
  @Tag("long")
  void makesAnArchiveForACopy() throws Exception {
    // Java 17 archives no class of a jar whose path needs escaping in a URL.
    Path launcher = copy("copy");

    assertThat(run(launcher, Map.of(), "--make-archive").output()).isEmpty();
    assertThat(run(launcher, LISTING_CLASSES, "version").output()).contains(FROM_ARCHIVE);
  }

  @Test
  void passesOnEachArgumentAsItIs() throws Exception {
    assertThat(javaArguments(Map.of(), "apply", "a b", "*", "", "$HOME"))
        .endsWith("apply", "a b", "*", "", "$HOME");
  }

  @ParameterizedTest
  @ValueSource(strings = {"LULL_JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"})
  void leavesOutWhatTheUserHasChosen(String variable) throws Exception {
    String[] usual = {"-XX:+UseSerialGC", "-XX:MaxRAMPercentage=60"};
    assertThat(javaArguments(Map.of(), "run")).contains(usual);

    assertThat(javaArguments(Map.of(variable, "-XX:+UseG1GC -XX:MaxRAMPercentage=80"), "run"))
        .doesNotContain(usual)
        .contains("-XX:+ExitOnOutOfMemoryError");
  }

  @Test
  void compilesOnOneThread() throws Exception {
    assertThat(javaArguments(Map.of(), "status")).contains("-XX:CICompilerCount=1");
  }

  @Test
  void startsWithTheOptimizingCompiler() throws Exception {
    Map<String, String> options = Map.of("LULL_JAVA_OPTS", "-XX:TieredStopAtLevel=4");

    assertThat(run(AgentProcess.LAUNCHER, options, "version").output()).matches(VERSION);
  }

  @Test
  void readsTheUsersChoicesFromAFileToo() throws Exception {
    Path file = Files.writeString(folder.resolve("options"), "-XX:+UseG1GC\n");

    assertThat(javaArguments(Map.of("JDK_JAVA_OPTIONS", "@" + file), "run"))
        .doesNotContain("-XX:+UseSerialGC");
  }

  @Test
  void findsTheCommandBehindFlags() throws Exception {
    String ofTheAgent = "-XX:+ExitOnOutOfMemoryError";

    assertThat(javaArguments(Map.of(), "--workers=2", "--context", "a=b", "run"))
        .contains(ofTheAgent);
    assertThat(javaArguments(Map.of(), "--context", "run", "status")).doesNotContain(ofTheAgent);
  }

  @Test
  void namesAMissingJava() throws Exception {
    Result result = run(AgentProcess.LAUNCHER, Map.of("JAVA_HOME", "" + folder), "version");

    assertThat(result.code()).isEqualTo(2);
    assertThat(result.err()).startsWith("error: there is no " + folder).contains("JAVA_HOME");
  }

  /** What a stand-in for {@code java} is given. */
  private List<String> javaArguments(Map<String, String> variables, String... arguments)
      throws IOException, InterruptedException {
    Path java = Files.createDirectories(folder.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    Map<String, String> all = new HashMap<>(variables);
    all.put("JAVA_HOME", folder.toString());
    return run(AgentProcess.LAUNCHER, all, arguments).output().lines().toList();
  }

  private Path copy(String into) throws IOException {
    Path copy = Files.createDirectory(folder.resolve(into));
    for (String name :
        List.of("lull", "lull-agent.jar", "lull-agent.jsa", "lull-agent.classlist")) {
      Files.copy(AgentProcess.JAR.resolveSibling(name), copy.resolve(name));
    }
    return copy.resolve("lull");
  }

  private Result run(Path launcher, Map<String, String> variables, String... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(launcher.toString());
    builder.command().addAll(List.of(arguments));
    builder.environment().keySet().removeIf(name -> name.matches("LULL_.*|.*JAVA.*_OPTIONS"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().putAll(variables);
    Path errors = folder.resolve("errors");
    Process process = builder.redirectError(errors.toFile()).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), output, Files.readString(errors));
  }
}
