package dev.lull.benchmarks.contender;

import dev.lull.Cache;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import dev.lull.model.RawObject;
import io.fabric8.kubernetes.api.model.Pod;
import io.kubernetes.client.openapi.models.V1Pod;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;
import tools.jackson.databind.JsonNode;

/** For JMH: looks up each cached Pod in turn, and reads it. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and calls the set-up.
public class CacheReads {
  @Param("")
  public String kubeconfig;

  @Param("")
  public String backend;

  /** What a controller might declare of a Pod. Nothing in it can be changed. */
  record PodRecord(Metadata metadata, Spec spec, Status status) {
    record Spec(String nodeName, List<Container> containers) {
      Spec {
        containers = List.copyOf(containers);
      }
    }

    record Container(String name, String image) {}

    record Status(String phase, List<Condition> conditions) {
      Status {
        conditions = conditions == null ? List.of() : List.copyOf(conditions);
      }
    }
  }

  private Manager manager;
  private Cache<RawObject> pods;
  private List<Key> keys;
  private Class<?> model;
  private int next;

  /** Fills the cache with one namespace. */
  @Setup
  public void sync() throws InterruptedException {
    manager = Managers.builder(kubeconfig, backend).start();
    CountDownLatch listed = new CountDownLatch(1);
    Listener listener = change -> listed.countDown();
    Source<RawObject> source = Source.of(Kind.of("v1", "Pod")).inNamespace("team-0");
    pods = manager.cluster().watch("benchmark", source, listener);
    listed.await();
    keys = pods.all().stream().map(RawObject::key).toList();
    model = backend.equals("fabric8") ? Pod.class : V1Pod.class;
  }

  /** Stops the manager. */
  @TearDown
  public void close() {
    manager.close();
  }

  /** What needs no decoding. */
  @Benchmark
  public void metadata(Blackhole sink) {
    RawObject pod = nextPod();
    sink.consume(pod.uid());
    sink.consume(pod.resourceVersion());
    sink.consume(pod.labels());
    sink.consume(pod.owners());
  }

  /** The whole Pod, as JSON. */
  @Benchmark
  public JsonNode tree() {
    return nextPod().tree();
  }

  /** The whole Pod, as the model class of the backend's client. */
  @Benchmark
  public Object typed() {
    return nextPod().as(model);
  }

  /** Its metadata, containers and conditions, as an immutable record. */
  @Benchmark
  public Object immutable() {
    return nextPod().as(PodRecord.class);
  }

  private RawObject nextPod() {
    next = (next + 1) % keys.size();
    return pods.get(keys.get(next)).orElseThrow();
  }
}
