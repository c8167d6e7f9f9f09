package com.example.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every Java block in the docs is a run of whole lines from a source that the build compiles. */
class DocsTest {
  private static final Pattern BLOCK =
      Pattern.compile("^ *```java\\s*\\R(.*?)^ *```", Pattern.MULTILINE | Pattern.DOTALL);

  @ParameterizedTest
  @MethodSource("blocks")
  void isCompiled(String block) throws IOException {
    List<String> sources = new ArrayList<>();
    for (Path source :
        files(
            Integer.MAX_VALUE,
            ".java",
            "src",
            "operator/src",
            "jdk-backend/src",
            "spring-boot/src",
            "quarkus/src",
            "tutorial/src",
            "../server/src",
            "../maven-plugin/src",
            "../spring-boot-starter/src")) {
      sources.add(unindented(Files.readString(source)));
    }
    assertThat(sources)
        .withFailMessage("No source in examples has:%n%s", block)
        .anyMatch(source -> source.contains(unindented(block)));
  }

  @Test
  void theTutorialShowsItsFilesWhole() throws IOException {
    String page = Files.readString(Path.of("../docs/tutorial.md"));
    List<Path> files = new ArrayList<>(files(Integer.MAX_VALUE, ".java", "tutorial/src"));
    files.add(Path.of("tutorial/pom.xml"));
    assertThat(files).hasSize(4);
    for (Path file : files) {
      assertThat(page).contains(Files.readString(file));
    }
  }

  static List<Named<String>> blocks() throws IOException {
    List<Named<String>> blocks = new ArrayList<>();
    for (Path page : files(1, ".md", "..", "../docs", "operator")) {
      BLOCK
          .matcher(Files.readString(page))
          .results()
          .forEach(block -> blocks.add(Named.of(page.toString(), block.group(1))));
    }
    return blocks;
  }

  private static List<Path> files(int depth, String suffix, String... folders) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String folder : folders) {
      try (Stream<Path> all = Files.walk(Path.of(folder), depth)) {
        all.filter(file -> file.toString().endsWith(suffix)).sorted().forEach(files::add);
      }
    }
    return files;
  }

  private static String unindented(String code) {
    return code.lines().map(String::strip).collect(Collectors.joining("\n", "\n", "\n"));
  }
}
