package dev.lull.agent.command;

import dev.lull.agent.manifest.YamlWriter;
import dev.lull.agent.text.Printable;
import dev.lull.model.Json;
import java.util.List;
import picocli.CommandLine.Option;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.node.ObjectNode;

/** The {@code -o} flag, which prints JSON or YAML in place of text. */
final class Output {
  /** The values of {@code -o}, in lower case as they are typed. */
  enum Format {
    text,
    json,
    yaml
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "json|yaml",
      description = "Prints for a program to read.")
  Format format = Format.text;

  /** Prints a record as JSON or YAML, or else runs the command's own printing. */
  void print(Console console, Object value, Runnable asText) {
    switch (format) {
      case text -> asText.run();
      case json -> console.out().println(json(value));
      case yaml -> console.out().print(YamlWriter.write(value));
    }
    console.out().flush();
  }

  /** Prints objects for {@code kubectl apply}: YAML documents, or a JSON List. */
  void printManifests(Console console, List<ObjectNode> manifests) {
    if (format == Format.json) {
      ObjectNode list = Json.object().put("apiVersion", "v1").put("kind", "List");
      list.putArray("items").addAll(manifests);
      console.out().println(json(list));
    } else {
      manifests.forEach(manifest -> console.out().print(YamlWriter.write(manifest)));
    }
    console.out().flush();
  }

  private static String json(Object value) {
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    return Printable.json(
        Json.MAPPER
            .writer()
            .with(
                new DefaultPrettyPrinter(
                        Separators.createDefaultInstance()
                            .withObjectNameValueSpacing(Separators.Spacing.AFTER))
                    .withObjectIndenter(lines)
                    .withArrayIndenter(lines))
            .writeValueAsString(value));
  }

  /** Where lines for people go, so that they stay out of what a program reads. */
  Console progress(Console console) {
    return format == Format.text ? console : console.onStandardError();
  }

  /** Prints a record as JSON or YAML. As text, the progress has said it all. */
  void printResult(Console console, Object value) {
    print(console, value, () -> {});
  }
}
