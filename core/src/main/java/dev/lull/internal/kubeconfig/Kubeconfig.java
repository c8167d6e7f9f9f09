package dev.lull.internal.kubeconfig;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import dev.lull.model.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLParser;

/** Kubeconfigs merged as kubectl merges them: the first to define a name defines all of it. */
final class Kubeconfig {
  private static final YAMLMapper YAML = new YAMLMapper();

  private final List<Section> documents;

  private Kubeconfig(List<Section> documents) {
    this.documents = documents;
  }

  static Kubeconfig read(List<Path> files) {
    List<Section> documents = new ArrayList<>();
    for (Path file : files) {
      String where = "Kubeconfig " + file;
      try {
        Path directory = requireNonNullElse(file.toAbsolutePath().getParent(), file);
        documents.add(parse(where, directory, Section.read(file)));
      } catch (IOException e) {
        throw new IllegalArgumentException(where + " " + Section.whyUnreadable(e), e);
      }
    }
    return new Kubeconfig(documents);
  }

  static Kubeconfig parse(String yaml) {
    Path directory = Path.of("").toAbsolutePath();
    return new Kubeconfig(
        List.of(parse("Kubeconfig", directory, Section.withoutByteOrderMark(yaml))));
  }

  private static Section parse(String where, Path directory, String yaml) {
    try {
      refuseAliases(where, yaml);
      List<JsonNode> roots =
          YAML
              .readerFor(JsonNode.class)
              .<JsonNode>readValues(YAML.createParser(yaml))
              .readAll()
              .stream()
              .filter(root -> root.isContainer() || !root.asString("").isEmpty())
              .toList();
      checkArgument(roots.size() <= 1, "%s holds more than one YAML document", where);
      JsonNode root = roots.isEmpty() ? Json.object() : roots.get(0);
      checkArgument(root.isObject(), "%s is not a YAML mapping with clusters and contexts", where);
      return new Section(where, directory, root);
    } catch (JacksonException e) {
      // The parser's message quotes the source, so neither it nor the cause may be passed on.
      TokenStreamLocation at = e.getLocation();
      throw new IllegalArgumentException(
          where
              + " is not valid UTF-8 YAML"
              + (at == null || at.getLineNr() < 1 ? "" : ", near line " + at.getLineNr()));
    }
  }

  /** The parser would take an alias for the text of its name. */
  private static void refuseAliases(String where, String yaml) {
    try (YAMLParser parser = (YAMLParser) YAML.createParser(yaml)) {
      while (parser.nextToken() != null) {
        checkArgument(
            !parser.isCurrentAlias(),
            "%s: the YAML alias on line %s is not supported",
            where,
            parser.currentTokenLocation().getLineNr());
      }
    }
  }

  /** The context of that name, or the current one if the name is empty. */
  Section context(String name) {
    if (!name.isEmpty()) {
      return named("context", name);
    }
    return named(
        "context",
        documents.stream()
            .flatMap(document -> document.text("current-context").stream())
            .findFirst()
            .orElseThrow(() -> documents.get(0).invalid("current-context", "is missing")));
  }

  /** The cluster, user or context of that name. */
  Section named(String noun, String name) {
    Set<String> known = new TreeSet<>();
    for (Section document : documents) {
      List<Section> entries = document.sections(noun + "s");
      List<Section> matches =
          entries.stream().filter(entry -> entry.text("name").equals(Optional.of(name))).toList();
      document.check(matches.size() <= 1, noun + "s", "has two entries named '" + name + "'");
      if (!matches.isEmpty()) {
        return new Section(
            "%s, %s '%s'".formatted(document.where(), noun, name),
            document.directory(),
            matches.get(0).section(noun).node());
      }
      entries.forEach(entry -> entry.text("name").ifPresent(known::add));
    }
    throw documents
        .get(0)
        .invalid(
            "there is no %s '%s'%s"
                .formatted(
                    noun, name, known.isEmpty() ? "" : ", only " + String.join(", ", known)));
  }
}
