package dev.lull.internal.kubeconfig;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** Kubeconfigs merged as kubectl merges them: the first to define a name defines all of it. */
final class Kubeconfig {
  private final List<Section> documents;

  private Kubeconfig(List<Section> documents) {
    this.documents = documents;
  }

  static Kubeconfig read(List<Path> files) {
    return new Kubeconfig(files.stream().map(Kubeconfig::document).toList());
  }

  static Kubeconfig parse(String yaml) {
    JsonNode root = KubeconfigYaml.parse("Kubeconfig", yaml);
    return new Kubeconfig(List.of(new Section("Kubeconfig", Optional.empty(), root)));
  }

  private static Section document(Path file) {
    String where = "Kubeconfig " + file;
    try {
      return new Section(where, Optional.of(file), KubeconfigYaml.parse(where, Section.read(file)));
    } catch (IOException e) {
      throw new IllegalArgumentException(where + " " + Section.whyUnreadable(e), e);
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
            document.source(),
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
