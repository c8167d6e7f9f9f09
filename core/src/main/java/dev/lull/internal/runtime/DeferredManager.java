package dev.lull.internal.runtime;

import dev.lull.Cluster;
import dev.lull.Explanation;
import dev.lull.Health;
import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The manager as a bean, for the framework modules. It exists before the manager that it forwards
 * to, so a controller can have it injected although that manager is built from the controllers.
 */
public final class DeferredManager implements Manager {
  private final boolean enabled;
  private final Supplier<Builder> builder;
  private @Nullable Manager started;
  private boolean closed;

  /** The supplier creates beans, so it is never called with this object's lock held. */
  public DeferredManager(boolean enabled, Supplier<Builder> builder) {
    this.enabled = enabled;
    this.builder = builder;
  }

  /** Whether the application wants the controllers to run. */
  public boolean isEnabled() {
    return enabled;
  }

  /** Starts a new manager. A controller's first call to this bean waits for the lock. */
  public void start() {
    Builder settings = builder.get();
    synchronized (this) {
      started = settings.start();
      notifyAll();
    }
  }

  /** As {@link Manager.Builder#rbacRules}. */
  public List<RbacRule> rbacRules() {
    Builder settings = builder.get();
    synchronized (this) {
      return settings.rbacRules();
    }
  }

  @Override
  public Cluster cluster() {
    return require(current()).cluster();
  }

  @Override
  public void namespaces(Collection<String> names) {
    require(current()).namespaces(names);
  }

  @Override
  public Health health() {
    Manager manager = current();
    return manager == null
        ? new Health(false, false, List.of(enabled ? "not started" : "not enabled"))
        : manager.health();
  }

  @Override
  public List<Explanation> explain(Key key) {
    Manager manager = current();
    return manager == null ? List.of() : manager.explain(key);
  }

  @Override
  public void awaitReady(Duration limit) throws InterruptedException {
    Duration left = awaitStart(limit);
    require(current()).awaitReady(left);
  }

  @Override
  public void awaitIdle(Duration limit) throws InterruptedException {
    Duration left = awaitStart(limit);
    require(current()).awaitIdle(left);
  }

  @Override
  public void awaitShutdown() throws InterruptedException {
    Manager manager;
    synchronized (this) {
      while (started == null && !closed) {
        wait();
      }
      manager = started;
    }
    if (manager != null) {
      manager.awaitShutdown();
    }
  }

  @Override
  public void close() {
    Manager manager;
    synchronized (this) {
      closed = true;
      manager = started;
      notifyAll();
    }
    // Outside the lock, because the reconciles that it waits for may use this bean.
    if (manager != null) {
      manager.close();
    }
  }

  private synchronized @Nullable Manager current() {
    return started;
  }

  /** Returns what is left of the limit. */
  private synchronized Duration awaitStart(Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    long left = limit.toNanos();
    while (enabled && started == null && !closed && left > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
      left = deadline - System.nanoTime();
    }
    return Duration.ofNanos(Math.max(left, 0));
  }

  private Manager require(@Nullable Manager manager) {
    if (manager != null) {
      return manager;
    }
    throw new IllegalStateException(
        enabled
            ? "The manager starts after the other beans. Use it from a controller's start method"
                + " or after start-up, and not while a bean is being made or started"
            : "The manager does not run: lull.enabled is false, or this is a test that sets"
                + " neither lull.kubeconfig nor lull.enabled=true");
  }
}
