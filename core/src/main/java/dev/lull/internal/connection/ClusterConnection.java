package dev.lull.internal.connection;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.http.ApiResponse;
import dev.lull.internal.write.LiveObjects;
import dev.lull.internal.write.ObjectWriter;
import dev.lull.model.Json;
import dev.lull.spi.Backend;
import dev.lull.spi.Connection;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import dev.lull.spi.StatusPatcher;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.spi.WorkQueues;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One cluster's services. They end when the scope of its calls closes. */
public final class ClusterConnection implements Connection {
  private final ApiCalls calls;
  private final Replacements replacements;
  private final Discovery discovery;
  private final Informers informers;
  private final LiveObjects liveObjects;
  private final WorkQueues queues;
  private final StatusPatcher status;
  private final ObjectWriter writer;

  /** Makes the services in order. Each is given this connection, with the earlier ones set. */
  public ClusterConnection(ApiCalls calls, Backend backend, Replacements replacements) {
    this.calls = calls;
    this.replacements = replacements;
    this.discovery = replaced(Discovery.class, backend.discovery(this));
    this.informers = replaced(Informers.class, backend.informers(this));
    this.liveObjects = new LiveObjects(calls, discovery, informers.objects());
    this.queues = replaced(WorkQueues.class, backend.workQueues(this));
    this.status = replaced(StatusPatcher.class, backend.statusPatcher(this));
    this.writer = new ObjectWriter(liveObjects);
  }

  /** The implementation behind a connection that a backend hands back. */
  public static ClusterConnection of(Connection connection) {
    checkArgument(connection instanceof ClusterConnection, "Pass the Connection that Lull gave");
    return (ClusterConnection) connection;
  }

  /** The cluster's requests. */
  public ApiCalls calls() {
    return calls;
  }

  /** What the writer and the status patcher both know of single objects. */
  public LiveObjects liveObjects() {
    return made(liveObjects, "Informers");
  }

  /** The factory of work queues. */
  public WorkQueues queues() {
    return queues;
  }

  /** The status patcher. */
  public StatusPatcher status() {
    return status;
  }

  /** The writer of everything but status. */
  public ObjectWriter writer() {
    return writer;
  }

  @Override
  public String cluster() {
    return calls.settings().cluster();
  }

  @Override
  public Timings timings() {
    return calls.settings().timings();
  }

  @Override
  public MeterRegistry meters() {
    return calls.settings().meters();
  }

  @Override
  public Discovery discovery() {
    return made(discovery, "Discovery");
  }

  @Override
  public Informers informers() {
    return made(informers, "Informers");
  }

  @Override
  public Transport.Response send(Transport.Request request, Duration timeout) {
    ApiResponse reply =
        calls.send(
            new ApiRequest(
                request.method(),
                request.target(),
                request.headers(),
                request.body().length == 0 ? null : Json.MAPPER.readTree(request.body()),
                request.method().equals("GET") ? ApiRequest.Lane.READ : ApiRequest.Lane.WRITE,
                timeout));
    return new Transport.Response(reply.code(), reply::headers, reply);
  }

  @Override
  public void run(String name, Runnable task) {
    calls.settings().scope().run(name, task);
  }

  private <S> S replaced(Class<S> type, S service) {
    return type.cast(replacements.apply(type, this, service));
  }

  private static <S> S made(@Nullable S service, String name) {
    if (service == null) {
      throw new IllegalStateException(
          name + " is not made yet. The order is Discovery, Informers, WorkQueues, StatusPatcher");
    }
    return service;
  }
}
