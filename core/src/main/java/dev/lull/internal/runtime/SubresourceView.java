package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.lull.Subresource;
import dev.lull.internal.codec.Models;
import dev.lull.internal.write.SubresourceWriter;
import dev.lull.model.Json;
import dev.lull.spi.Target;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One subresource as one caller uses it. Checks the caller's permissions and records its writes.
 */
final class SubresourceView implements Subresource {
  private static final List<String> STREAMS = List.of("attach", "exec", "portforward", "proxy");

  private final ClusterView cluster;
  private final SubresourceWriter writer;
  private final Target target;
  private final String name;

  SubresourceView(ClusterView cluster, SubresourceWriter writer, Target target, String name) {
    checkArgument(
        !STREAMS.contains(name), "'%s' is a connection, not a request; use a client for it", name);
    checkArgument(!name.equals("eviction"), "Use Cluster.evict, which checks the caches first");
    this.cluster = cluster;
    this.writer = writer;
    this.target = target;
    this.name = name;
  }

  @Override
  public ObjectNode get() {
    cluster.require("get", target, "/" + name);
    return writer.get(target, name);
  }

  @Override
  public String text(Map<String, String> parameters) {
    cluster.require("get", target, "/" + name);
    return writer.text(target, name, parameters);
  }

  @Override
  public ObjectNode create(Object body) {
    cluster.require("create", target, "/" + name);
    return recorded(() -> writer.create(target, name, Models.manifest(body)));
  }

  @Override
  public ObjectNode update(Object body) {
    cluster.require("get", target, "/" + name);
    cluster.require("update", target, "/" + name);
    ObjectNode wanted = ClusterView.intentOf(body);
    return recorded(() -> writer.update(target, name, wanted, cluster.fieldManager()));
  }

  @Override
  public ObjectNode patch(JsonNode mergePatch) {
    checkArgument(mergePatch.isObject(), "A merge patch must be a JSON object");
    cluster.require("get", target, "/" + name);
    cluster.require("patch", target, "/" + name);
    return recorded(
        () -> writer.patch(target, name, (ObjectNode) mergePatch, cluster.fieldManager()));
  }

  private ObjectNode recorded(Supplier<SubresourceWriter.Answer> write) {
    AtomicReference<ObjectNode> body = new AtomicReference<>(Json.object());
    cluster.recorded(
        name,
        target,
        () -> {
          SubresourceWriter.Answer answer = write.get();
          body.set(answer.body());
          return answer.written();
        });
    return requireNonNull(body.get());
  }
}
