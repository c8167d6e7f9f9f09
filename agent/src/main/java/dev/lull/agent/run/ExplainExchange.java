package dev.lull.agent.run;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Explanation;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.hub.Observer;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.LabelSelector;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.server.Explained;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gathers what all shards remember of a key: one decides a placement, and others deliver it.
 *
 * <p>Their routes are closed to each other, so the question is a Secret in the agent's namespace.
 * Each replica adds its answer to the data, and the one that asked deletes it. A shard's manager
 * writes only for its own keys, so these writes go through a short-lived one that has no Lease.
 */
final class ExplainExchange {
  private static final Logger log = LoggerFactory.getLogger(ExplainExchange.class);

  private static final String TYPE = "explain.lull.dev/question";
  private static final String GROUP = "explain.lull.dev/group";
  private static final String NAMESPACE = "explain.lull.dev/namespace";
  private static final String NAME = "explain.lull.dev/name";
  private static final String ALLOWANCE = "explain.lull.dev/bytes-each";
  private static final int MOST_BYTES = 900 << 10;
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  private final Configuration configuration;
  private final Function<Key, List<Explanation>> memory;
  private final Supplier<Replica> self;
  private final Set<String> ownQuestions = ConcurrentHashMap.newKeySet();

  /** A question costs each replica a connection and a write, so few are open at once. */
  private final Semaphore turns = new Semaphore(4);

  ExplainExchange(
      Configuration configuration,
      Function<Key, List<Explanation>> memory,
      Supplier<Replica> self) {
    this.configuration = configuration;
    this.memory = memory;
    this.self = self;
  }

  String namespace() {
    return configuration.namespace;
  }

  Source<RawObject> questions() {
    return Source.of(Manifests.SECRET)
        .inNamespace(namespace())
        // A pulling member can give its report the label, but no Secret can change its type.
        .where("type", TYPE)
        .labelled(LabelSelector.of(GROUP, configuration.leaseName));
  }

  /** Waits for the others. Whoever does not answer is named among the problems. */
  Explained ask(Key key) {
    List<Recollection> all = new ArrayList<>(List.of(recall(key)));
    List<String> problems = new ArrayList<>();
    if (turns.tryAcquire()) {
      try (Manager manager = connect()) {
        gather(manager.cluster(), key, all, problems);
      } catch (ApiException | Failure e) {
        problems.add("The other replicas could not be asked: " + e.getMessage());
      } catch (InterruptedException closing) {
        Thread.currentThread().interrupt();
        problems.add("This replica is stopping");
      } finally {
        turns.release();
      }
    } else {
      problems.add("The other replicas were not asked, since earlier questions are still open");
    }
    all.stream()
        .filter(each -> each.omitted() > 0)
        .map(
            each ->
                "The replica %s left out %s loops".formatted(each.replica().name(), each.omitted()))
        .forEach(problems::add);
    return new Explained(
        Recollection.merge(all),
        Map.of("replica", self.get(), "sharded", true, "problems", problems));
  }

  boolean isOwn(RawObject question) {
    return ownQuestions.contains(question.name());
  }

  void answer(RawObject question) {
    JsonNode asked = question.tree().at("/metadata/annotations");
    Key key = Key.of(asked.path(NAMESPACE).asString(""), asked.path(NAME).asString(""));
    int allowance = requireNonNullElse(Ints.tryParse(asked.path(ALLOWANCE).asString("")), 0);
    ObjectNode intent = secret(question.name());
    // With the UID, a late answer cannot make the Secret again.
    intent.withObjectProperty("metadata").put("uid", question.uid());
    intent.putObject("data").put(UUID.randomUUID().toString(), recall(key).pack(allowance));
    try (Manager manager = connect()) {
      manager.cluster().apply(intent);
    } catch (ApiException e) {
      log.info("The question {} was not answered: {}", question.name(), e.getMessage());
    }
  }

  private void gather(Cluster hub, Key key, List<Recollection> all, List<String> problems)
      throws InterruptedException {
    Observer observer = new Observer(hub);
    List<Replica> others = new ArrayList<>();
    for (RawObject lease :
        observer.watch(Replica.shardLeases(namespace(), configuration.leaseName)).all()) {
      Replica.holding(lease).ifPresent(others::add);
    }
    others.remove(self.get());
    if (others.isEmpty()) {
      return;
    }
    Key question = Key.of(namespace(), "lull.explain-" + UUID.randomUUID());
    Cache<RawObject> cache = observer.watch(questions().named(question.name()));
    ownQuestions.add(question.name());
    try {
      hub.apply(question(question.name(), key, MOST_BYTES / others.size()));
      observer.await(PATIENCE, () -> silent(others, answersIn(cache)).isEmpty());
      List<Recollection> answers = answersIn(cache);
      all.addAll(answers);
      silent(others, answers)
          .forEach(each -> problems.add("The replica " + each.identity() + " did not answer"));
      cache.get(question).ifPresent(stored -> withdraw(hub, stored));
    } finally {
      ownQuestions.remove(question.name());
    }
  }

  private static void withdraw(Cluster hub, RawObject question) {
    try {
      hub.delete(question);
    } catch (ApiException e) {
      log.info("The question {} is left to expire: {}", question.name(), e.getMessage());
    }
  }

  private static List<Recollection> answersIn(Cache<RawObject> question) {
    return question.all().stream()
        .flatMap(secret -> secret.tree().path("data").valueStream())
        .flatMap(value -> Recollection.unpack(value.asString("")).stream())
        .toList();
  }

  /** Two replicas may have one name and port, so each answer counts once. */
  private static List<Replica> silent(List<Replica> asked, List<Recollection> answers) {
    List<Replica> silent = new ArrayList<>(asked);
    answers.forEach(answer -> silent.remove(answer.replica()));
    return silent;
  }

  private Recollection recall(Key key) {
    return new Recollection(self.get(), memory.apply(key), 0);
  }

  private ObjectNode question(String name, Key about, int allowance) {
    ObjectNode secret = secret(name);
    ObjectNode metadata = secret.withObjectProperty("metadata");
    metadata.putObject("labels").put(GROUP, configuration.leaseName);
    metadata
        .putObject("annotations")
        .put(NAMESPACE, about.namespace())
        .put(NAME, about.name())
        .put(ALLOWANCE, String.valueOf(allowance));
    return secret;
  }

  private ObjectNode secret(String name) {
    ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", Manifests.SECRET.name());
    secret.putObject("metadata").put("namespace", namespace()).put("name", name);
    return secret.put("type", TYPE);
  }

  /** With a field manager of its own, so that one answer does not replace another. */
  private Manager connect() {
    return configuration
        .managerBuilder()
        .fieldManager("lull-explain-" + UUID.randomUUID())
        .timing(Timing.REQUEST_TIMEOUT, PATIENCE)
        .start();
  }
}
