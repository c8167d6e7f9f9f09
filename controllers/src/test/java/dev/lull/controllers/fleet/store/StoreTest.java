package dev.lull.controllers.fleet.store;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Cache;
import dev.lull.Manager;
import dev.lull.controllers.fleet.model.Chunk;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.override.Overrides;
import dev.lull.controllers.fleet.schedule.Picks;
import dev.lull.controllers.fleet.watch.Signal;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** One placement's Secrets on a real API server. */
@ParameterizedClass
@ValueSource(strings = {"official", "fabric8"})
class StoreTest {
  private static final Key PLACEMENT = Key.of("shop");

  private final TestCluster hub = TestCluster.shared("fleet-hub");
  private final String namespace = hub.admin().newNamespace();
  private final Manager manager;
  private final Cache<RawObject> secrets;

  StoreTest(String backend) throws InterruptedException {
    manager = Manager.builder().backend(backend).access(hub.kubeconfig().access()).start();
    secrets =
        Signal.synced(manager.cluster(), StateSecrets.source(namespace), Duration.ofSeconds(90));
  }

  @AfterEach
  void close() {
    manager.close();
  }

  private Store newStore() {
    return new Store(manager.cluster(), secrets, namespace, PLACEMENT);
  }

  private Store reopened() throws DamagedStateException {
    Store store = newStore();
    store.read(FormatTest.SPEC, Map.of());
    return store;
  }

  private static Revision save(Store store, long number, Content content) {
    store.chunks().save(content);
    return Revision.of(number, content, FormatTest.SPEC.strategy().applyStrategy(), Instant.EPOCH);
  }

  private static Content content(String first) {
    return Content.of(
        IntStream.range(0, 40)
            .mapToObj(number -> FormatTest.item(number, number == 0 ? first : "x".repeat(30_000)))
            .toList(),
        Overrides.NONE);
  }

  @Test
  void revisionsShareTheChunksThatDidNotChangeAndPruningDeletesTheRest()
      throws DamagedStateException {
    Store store = newStore();
    Revision first = save(store, 1, content("old"));
    store.write(PlacementRecord.EMPTY.with(first));
    AuditLog log = hub.audit().mark();
    Revision second = save(store, 2, content("new"));
    assertThat(first.chunks()).hasSizeGreaterThan(2);
    assertThat(log.writes()).hasSize(1);
    assertThat(reopened().chunks().load(first).objects()).isEqualTo(content("old").objects());

    store.write(PlacementRecord.EMPTY.with(second));
    store.prune(Set.of());
    assertThat(
            reopened()
                .chunks()
                .load(
                    newStore()
                        .read(FormatTest.SPEC, Map.of())
                        .orElseThrow()
                        .newest()
                        .orElseThrow()))
        .isEqualTo(content("new"));
    assertThatThrownBy(() -> reopened().chunks().load(first)).hasMessageEndingWith("is missing");
  }

  @Test
  void aChunkThatHoldsSomethingElseIsNoticedAndStoredAgain() throws DamagedStateException {
    Store store = newStore();
    Revision revision = save(store, 1, content("old"));
    store.write(PlacementRecord.EMPTY.with(revision));
    String chunk = StateSecrets.chunkName(store.markKey(), revision.chunks().get(0));
    String name = StateSecrets.partName(PLACEMENT, chunk, 0);
    ObjectNode patch = Json.object().set("data", FormatTest.pack(new byte[0]).get(0));
    manager.cluster().patch(secrets.get(Key.of(namespace, name)).orElseThrow(), patch);

    assertThatThrownBy(() -> reopened().chunks().load(revision))
        .hasMessage("The Secret " + name + " does not match its digest");
    assertThat(store.chunks().repair(revision)).isPresent();
    assertThat(reopened().chunks().load(revision)).isEqualTo(content("old"));
  }

  @Test
  void aChunkThatIsNamedByItsDigestIsReadAndIsRenamedIfItHoldsASecret()
      throws DamagedStateException {
    PlacementRecord record = PlacementRecord.EMPTY;
    List<Content> contents = new ArrayList<>();
    for (String kind : List.of("ConfigMap", "Secret")) {
      Content content =
          new Content(List.of(Item.of(object("v1 " + kind + " shop/a", "data: {pin: MTIzNA==}"))));
      Chunk chunk = content.chunks().get(0);
      manager
          .cluster()
          .apply(
              StateSecrets.manifest(
                  namespace,
                  StateSecrets.partName(PLACEMENT, chunk.digest(), 0),
                  SecretPayload.pack(chunk.lines(), 1).get(0),
                  PLACEMENT));
      contents.add(content);
      record =
          record.with(
              Revision.of(
                  contents.size(),
                  content,
                  FormatTest.SPEC.strategy().applyStrategy(),
                  Instant.EPOCH));
    }
    newStore().write(record);

    reopened().prune(Set.of());

    assertThat(secrets.all().stream().flatMap(secret -> StateSecrets.chunkOf(secret).stream()))
        .hasSize(2)
        .contains(contents.get(0).digest())
        .doesNotContain(contents.get(1).digest());
    AuditLog log = hub.audit().mark();
    Store store = reopened();
    store.prune(Set.of());
    assertThat(
            record.revisions().stream().flatMap(revision -> store.chunks().of(revision).stream()))
        .isEqualTo(contents);
    log.assertNoWrites();
  }

  @Test
  void aRecordThatAnotherHasReplacedIsNotOverwritten() throws DamagedStateException {
    Store slow = newStore();
    Store quick = newStore();
    PlacementRecord late = PlacementRecord.EMPTY.with(new Picks("late", Map.of()));
    quick.write(PlacementRecord.EMPTY);
    assertThatThrownBy(() -> slow.write(late)).isInstanceOf(ApiException.class);

    assertThat(slow.read(FormatTest.SPEC, Map.of())).contains(PlacementRecord.EMPTY);
    quick.write(PlacementRecord.EMPTY.with(new Picks("quick", Map.of())));
    assertThat(slow.recordVersion().getAsBoolean()).isFalse();
    assertThatThrownBy(() -> slow.write(late)).isInstanceOf(ApiException.class);
  }
}
