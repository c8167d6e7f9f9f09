package dev.lull.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** How an agent is started, as its users would: the words before {@code run} or {@code status}. */
public record AgentCommand(List<String> words) {
  private static final String JAVA_HOME = System.getProperty("java.home");

  /** This checkout's launcher. */
  public static AgentCommand launcher() {
    return new AgentCommand(List.of("" + Program.module().resolveSibling("agent/target/lull")));
  }

  /** Any build's jar, with the JVM's defaults. */
  public static AgentCommand ofJar(Path jar) {
    return new AgentCommand(List.of("" + Path.of(JAVA_HOME, "bin", "java"), "-jar", "" + jar));
  }

  /** A process on the harness's own Java, with more JVM options. */
  ProcessBuilder process(List<String> options, List<String> arguments) {
    List<String> command = new ArrayList<>(words);
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("JAVA_HOME", JAVA_HOME);
    for (String option : options) {
      // Unlike LULL_JAVA_OPTS, this variable reaches a plain jar too, and allows quotes.
      builder
          .environment()
          .merge("JDK_JAVA_OPTIONS", '"' + option + '"', (earlier, more) -> earlier + " " + more);
    }
    return builder;
  }

  /** The option that runs a class's {@code premain} first. */
  static String premain(Class<?> type) throws IOException {
    Manifest manifest = new Manifest();
    Attributes main = manifest.getMainAttributes();
    main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    main.put(Attributes.Name.CLASS_PATH, "" + Program.module().resolve("target/classes").toUri());
    main.putValue("Premain-Class", type.getName());
    Path jar = Files.createTempFile("lull-premain-", ".jar");
    jar.toFile().deleteOnExit();
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return "-javaagent:" + jar;
  }
}
