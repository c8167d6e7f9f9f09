package dev.lull.controllers.fleet.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.override.Overrides;
import dev.lull.model.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** What becomes of the last revision's objects when the hub no longer shows them. */
class RetentionTest {
  private static final Exclusions EXCLUSIONS = Exclusions.defaults("lull-system");
  private static final String SHOP = "{version: v1, kind: Namespace, name: shop}";
  private static final Map<String, String> RECORDED =
      Map.of("Namespace shop", "first", "CRD of Widget.a.example", "first");
  private static final Map<String, String> OBJECTS =
      Map.of(
          "shop", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}",
          "config", "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: config}}",
          "volume", "{apiVersion: v1, kind: PersistentVolume, metadata: {name: a}}",
          "widget",
              "{apiVersion: a.example/v1, kind: Widget, metadata: {namespace: shop, name: widget}}",
          "config-ending",
              "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: config, deletionTimestamp: '2030-01-01T00:00:00Z'}}",
          "config-owned",
              "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: config, ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: a, controller: true}]}}");
  private static final Overrides OVERRIDE =
      new Overrides(
          List.of(
              new Overrides.Source(
                  "shop",
                  "colour",
                  List.of(new OverridePolicy.Target("", "v1", "ConfigMap", "config", "", null)),
                  Set.of(),
                  List.of())));

  private static Content content(String names, Overrides overrides) {
    return Content.of(
        Splitter.on(' ')
            .omitEmptyStrings()
            .splitToStream(names)
            .map(
                name -> Item.of(YAMLMapper.shared().readValue(OBJECTS.get(name), ObjectNode.class)))
            .toList(),
        overrides);
  }

  private static Placement placement(String uid, String token, String selector) {
    return Json.MAPPER.treeToValue(
        YAMLMapper.shared()
            .readTree(
                "{metadata: {name: p, uid: '%s', annotations: {fleet.lull.dev/confirm: '%s'}}, spec: {resourceSelectors: [%s]}}"
                    .formatted(uid, token, selector)),
        ClusterResourcePlacement.class);
  }

  /**
   * Compares the hub with a revision that has all three objects.
   *
   * @param namespace its UID now, like that of the {@code definition}; null if it is gone
   */
  private static Retention.Result retain(
      String selector,
      String onHub,
      String namespace,
      String definition,
      String unreadable,
      String token,
      Overrides overrides) {
    Placement placement = placement("", token, selector);
    Selection selection =
        Selection.of(
            placement, new RevisionHub(content(onHub, Overrides.NONE).objects()), EXCLUSIONS);
    Containers containers =
        new Containers() {
          @Override
          public String cachedUid(Container container) {
            return liveUid(container).orElse("");
          }

          @Override
          public Optional<String> liveUid(Container container) {
            return Optional.ofNullable(container.isNamespace() ? namespace : definition);
          }
        };
    return new Retention(
            placement,
            selection,
            id -> Optional.of("no access").filter(any -> id.kind().equals(unreadable)),
            containers,
            RECORDED,
            EXCLUSIONS)
        .apply(
            new Assembly(
                placement,
                selection.objects().values().stream().map(Item::of).toList(),
                HubBundles.Bundle.NONE,
                content("shop config widget", overrides),
                any -> Optional.empty(),
                EXCLUSIONS),
            overrides,
            any -> List.of());
  }

  private static String names(Retention.Result result) {
    return result.content().objects().stream()
        .map(item -> item.id().name())
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      shop config widget        | first  | first  |           | shop config widget |
      shop widget               | first  | first  |           | shop widget        |
      shop config               | first  | first  |           | shop config        |
      shop widget               | first  | first  | ConfigMap | shop config widget |
      shop config-ending widget | first  | first  |           | shop config widget |
      ''                        |        | first  |           | shop config widget | Namespace shop
      shop widget               |        | first  |           | shop config widget | Namespace shop
      shop                      | second | first  |           | shop config widget | Namespace shop
      shop config widget        | second | first  |           | shop config widget |
      shop config               | first  |        |           | shop config widget | CRD of Widget.a.example
      shop                      | first  | second |           | shop widget        | CRD of Widget.a.example
      """)
  void anObjectLeavesOnlyWhenItIsCertainlyAndDeliberatelyGone(
      String onHub,
      String namespace,
      String definition,
      String unreadable,
      String kept,
      String held) {
    Retention.Result result =
        retain(SHOP, onHub, namespace, definition, unreadable, "", Overrides.NONE);

    assertThat(names(result)).isEqualTo(kept);
    assertThat(result.hold().map(Hold::subjects))
        .isEqualTo(Optional.ofNullable(held).map(List::of));
    assertThat(result.unreadable().isPresent()).isEqualTo(unreadable != null);
  }

  @Test
  void aDeletedNamespaceIsLetGoByItsTokenOrWithItsSelector() {
    String token =
        retain(SHOP, "", null, "first", null, "", Overrides.NONE).hold().orElseThrow().token();

    assertThat(names(retain(SHOP, "", null, "first", null, "other", Overrides.NONE))).isNotEmpty();
    assertThat(names(retain(SHOP, "", null, "first", null, token, Overrides.NONE))).isEmpty();
    assertThat(
            names(
                retain(SHOP.replace("shop", "mall"), "", null, "first", null, "", Overrides.NONE)))
        .isEmpty();
  }

  @Test
  void aNewNamespaceIsRecordedOnlyOnceItIsFull() {
    assertThat(retain(SHOP, "shop", "second", "first", null, "", Overrides.NONE).containers())
        .containsEntry("Namespace shop", "first");
    assertThat(
            retain(SHOP, "shop config widget", "second", "first", null, "", Overrides.NONE)
                .containers())
        .containsEntry("Namespace shop", "second");
  }

  @Test
  void overridesThatGoWithTheirNamespaceAreKeptToo() {
    String all = "shop config widget";

    assertThat(retain(SHOP, all, null, "first", null, "", OVERRIDE).content())
        .isEqualTo(content(all, OVERRIDE));
    assertThat(retain(SHOP, all, "first", "first", null, "", OVERRIDE).content())
        .isEqualTo(content(all, Overrides.NONE));
  }

  @ParameterizedTest
  @CsvSource({
    "first, false, false",
    "second, false, true",
    "second, true, false",
    "'', false, true"
  })
  void aRestoredPlacementKeepsTheClusterScopedObjectsAndOverridesThatAreYetToCome(
      String uid, boolean confirmed, boolean kept) {
    Overrides overrides =
        new Overrides(
            List.of(
                new Overrides.Source(
                    "",
                    "colour",
                    List.of(new OverridePolicy.Target("", "v1", "PersistentVolume", "a", "", null)),
                    Set.of(),
                    List.of())));
    Content before = content("volume", overrides);
    Retention.Result result = restored(uid, "", before);
    if (confirmed) {
      result = restored(uid, result.hold().orElseThrow().token(), before);
    }

    assertThat(result.content()).isEqualTo(kept ? before : Content.NONE);
    assertThat(result.hold().map(Hold::cause))
        .isEqualTo(Optional.of(Hold.Cause.INCOMPLETE_RESTORE).filter(any -> kept));
  }

  /** Compares an empty hub with a revision that a placement with the UID "first" has recorded. */
  private static Retention.Result restored(String uid, String token, Content before) {
    Placement placement = placement(uid, token, "{version: v1, kind: PersistentVolume}");
    Containers none =
        new Containers() {
          @Override
          public String cachedUid(Container container) {
            throw new AssertionError(container + " costs no read");
          }

          @Override
          public Optional<String> liveUid(Container container) {
            return Optional.of(cachedUid(container));
          }
        };
    return new Retention(
            placement,
            Selection.of(placement, new RevisionHub(List.of()), EXCLUSIONS),
            id -> Optional.empty(),
            none,
            Map.of("placement", "first"),
            EXCLUSIONS)
        .apply(
            new Assembly(
                placement,
                List.of(),
                HubBundles.Bundle.NONE,
                before,
                any -> Optional.empty(),
                EXCLUSIONS),
            before.overrides(),
            any -> List.of());
  }

  @Test
  void whatIsStillThereButNoLongerSentIsReleased() {
    Retention.Result result =
        retain(SHOP, "shop config-owned widget", "first", "first", null, "", Overrides.NONE);

    assertThat(names(result)).isEqualTo("shop widget");
    assertThat(result.released()).extracting(ObjectId::name).containsExactly("config");
  }
}
