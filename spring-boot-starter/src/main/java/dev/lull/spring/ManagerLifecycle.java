package dev.lull.spring;

import dev.lull.internal.runtime.DeferredManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.Ordered;

/**
 * Starts the manager last and stops it first. It is a bean apart from the manager, because Spring
 * would start that early for any lifecycle bean that has it injected.
 */
final class ManagerLifecycle
    implements SmartLifecycle, ApplicationListener<ContextClosedEvent>, Ordered {
  private static final Logger log = LoggerFactory.getLogger(ManagerLifecycle.class);

  private final DeferredManager manager;
  private final ApplicationContext context;
  private volatile boolean running;

  ManagerLifecycle(DeferredManager manager, ApplicationContext context) {
    this.manager = manager;
    this.context = context;
  }

  @Override
  public void start() {
    if (manager.isEnabled()) {
      manager.start();
    } else {
      log.info("No controller runs. Set lull.enabled=true, or in a test lull.kubeconfig");
    }
    running = true;
  }

  @Override
  public void stop() {
    manager.close();
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /**
   * Stopping in a phase would be too late: schedulers refuse work from this event on, and the
   * application's own lifecycle beans share the last phase.
   */
  @Override
  public void onApplicationEvent(ContextClosedEvent event) {
    if (event.getApplicationContext().equals(context)) {
      stop();
    }
  }

  @Override
  public boolean supportsAsyncExecution() {
    return false;
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }
}
