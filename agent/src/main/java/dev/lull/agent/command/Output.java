package dev.lull.agent.command;

import dev.lull.agent.text.Printable;
import dev.lull.model.Json;
import java.util.List;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine.Option;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.node.ObjectNode;

/** The {@code -o} flag, and the two forms for programs. */
final class Output {
  /** Spelled as they are typed. */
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
      case yaml -> console.out().print(yaml(value));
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
      manifests.forEach(manifest -> console.out().print(yaml(manifest)));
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

  /** YAML 1.1, so that {@code "on"} gets the quotes that kubectl needs. */
  private static String yaml(Object value) {
    DumperOptions options = new DumperOptions();
    options.setExplicitStart(true);
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setWidth(100);
    options.setAllowUnicode(false); // Escapes what could steer a terminal, along with the rest.
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    return new Yaml(options)
        .dump(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(value), Object.class));
  }
}
