package dev.lull.agent.page;

import static com.google.common.base.Preconditions.checkState;

import dev.lull.Health;
import dev.lull.agent.view.FleetSnapshot;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.history.RevisionDiff;
import dev.lull.model.RawObject;
import dev.lull.server.Server;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

/** The page behind the agent's own server, with a fleet and figures that the test sets. */
final class PageServer implements AutoCloseable {
  final MeterRegistry meters = new SimpleMeterRegistry();
  volatile FleetSnapshot snapshot = new FleetSnapshot.Seen(List.of(), "");
  volatile Health health = new Health(true, true, List.of());

  volatile String image = "web:";

  private Server endpoint;
  private int port;

  PageServer() {
    Gauge.builder("lull_agent", () -> 1)
        .tags("version", "1.2.3", "backend", "fabric8")
        .register(meters);
    start();
  }

  /** Listens, after {@link #close} on the same port. */
  void start() {
    endpoint = Server.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    port = endpoint.port();
    endpoint.serve(
        List.of(new StatusPage("lull-0", () -> health, meters, () -> snapshot, this::diff)));
  }

  private RevisionDiff diff(Placement placement, long from, long to) {
    checkState(to <= 3, "%s has no stored revision %s", placement.key(), to);
    List<RevisionDiff.FieldChange> fields =
        List.of(
            new RevisionDiff.FieldChange(
                "/spec/template/spec/containers/0/image", image + from, image + to),
            new RevisionDiff.FieldChange("/data/password", null, null));
    return new RevisionDiff(
        from,
        to,
        List.of(
            new RevisionDiff.ObjectChange(
                RevisionDiff.Action.Changed, MadeUpFleet.DEPLOYMENT, fields, 2)));
  }

  void holds(Stream<RawObject> objects, RawObject... more) {
    snapshot = new FleetSnapshot.Seen(Stream.concat(objects, Stream.of(more)).toList(), "");
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + port + "/");
  }

  @Override
  public void close() {
    endpoint.close();
  }
}
