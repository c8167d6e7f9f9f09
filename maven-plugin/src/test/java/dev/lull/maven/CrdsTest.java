package dev.lull.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.crd.Column;
import dev.lull.crd.Crd;
import dev.lull.crd.Scale;
import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class CrdsTest {
  private static final JsonNode QUEUE = StructuralSchema.of(Queue.class);

  @Crd(storage = true)
  @ApiKind(group = "example.com", version = "v2")
  record Note(Metadata metadata, String text) {}

  @Crd(deprecated = "Use v2")
  @ApiKind(group = "example.com", version = "v1", kind = "Note")
  record SameNote(Metadata metadata, String text) {}

  @Crd
  @ApiKind(group = "example.com", version = "v1beta1", kind = "Note")
  record RenamedNote(Metadata metadata, String body) {}

  @Crd(served = false)
  @ApiKind(group = "example.com", version = "v1alpha1", kind = "Note")
  record RetiredNote(Metadata metadata) {}

  @Test
  void recordsOfOneKindAreTheVersionsOfOneCrd() {
    JsonNode crd = Crds.of(List.of(Note.class, RetiredNote.class, SameNote.class)).get(0);
    Crds.checkConversion(crd);

    assertThat(Crds.nameOf(crd)).isEqualTo("notes.example.com");
    assertThat(crd.at("/spec/versions"))
        .map(it -> it.get("name").asString() + " " + it.get("served") + " " + it.get("storage"))
        .containsExactly("v1 true false", "v1alpha1 false false", "v2 true true");
    assertThat(crd.at("/spec/versions/0/deprecationWarning").asString()).isEqualTo("Use v2");
  }

  static Stream<Arguments> mistakes() {
    @Crd(storage = true)
    @ApiKind(group = "example.com", version = "v3", kind = "Note")
    record AlsoStored(Metadata metadata, String text) {}
    @Crd
    @ApiKind(group = "example.com", version = "v3", kind = "Note", clusterScoped = true)
    record Global(Metadata metadata, String text) {}
    @Crd
    @ApiKind(group = "example.com", version = "v3", kind = "Note")
    record Retyped(Metadata metadata, int text) {}
    @Crd
    @ApiKind(group = "example.com", version = "v2", kind = "Note")
    record View(Metadata metadata) {}
    @Crd
    @ApiKind(group = "apps", version = "v1")
    record Deployment(Metadata metadata) {}
    @Crd
    record Nameless(Metadata metadata) {}
    @Crd
    @ApiKind(group = "example.com", version = "v1")
    @Scale
    record Unscalable(Metadata metadata, Queue.Spec spec) {}
    @Crd
    @ApiKind(group = "example.com", version = "v1")
    @Scale(spec = ".spec.storageClass")
    record ScaledByText(Metadata metadata, Queue.Spec spec, Queue.Status status) {}
    @Crd
    @ApiKind(group = "example.com", version = "v1")
    @Column(name = "Size", path = ".spec.size")
    record Blank(Metadata metadata, Queue.Spec spec) {}
    return Stream.of(
        Arguments.of(List.of(SameNote.class, RetiredNote.class), "has 0 storage versions"),
        Arguments.of(List.of(Note.class, AlsoStored.class), "has 2 storage versions"),
        Arguments.of(List.of(Note.class, Global.class), "same plural and clusterScoped"),
        Arguments.of(List.of(Note.class, View.class), "the same version"),
        Arguments.of(List.of(Note.class, RenamedNote.class), ": .body. Add Webhook.converting"),
        Arguments.of(List.of(Note.class, Retyped.class), "another type: .text"),
        Arguments.of(List.of(Deployment.class), "remove @Crd if the kind is built in"),
        Arguments.of(List.of(Nameless.class), "both @Crd and @ApiKind"),
        Arguments.of(List.of(Unscalable.class), "there is no .status"),
        Arguments.of(List.of(ScaledByText.class), "type integer under spec"),
        Arguments.of(List.of(Blank.class), "no .spec.size; the fields there are [replicas,"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsRefused(List<Class<?>> records, String message) {
    assertThatThrownBy(() -> Crds.of(records).forEach(Crds::checkConversion))
        .isInstanceOf(BuildFailure.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          .spec.topics[0] | string
          .spec.topics | array
          .metadata.generation | integer
          .metadata.labels.example\\.com/team | string
          .status.conditions[?(@.type=="a.b[]")].observedGeneration | integer
          """)
  void aPathFindsItsField(String path, String type) {
    assertThat(find(path).path("type").asString()).isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource({
    "spec.replicas",
    ".spec.replicas[0]",
    ".spec..replicas",
    ".metadata.nam",
    ".status.conditions.status",
    ".status.conditions[?(@.kind=='Ready')].status"
  })
  void aPathToNothingIsRefused(String path) {
    assertThatThrownBy(() -> find(path))
        .isInstanceOf(BuildFailure.class)
        .hasMessageContaining(path);
  }

  private static JsonNode find(String path) {
    return FieldPaths.find(QUEUE, path, "The column", Place.root(Queue.class));
  }
}
