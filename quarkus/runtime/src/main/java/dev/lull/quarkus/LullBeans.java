package dev.lull.quarkus;

import com.google.common.base.Suppliers;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.internal.runtime.DeferredManager;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.DefaultBean;
import io.quarkus.runtime.LaunchMode;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the manager, starts it last and stops it first, unless the application has its own. */
@Singleton
final class LullBeans {
  private static final Logger log = LoggerFactory.getLogger(LullBeans.class);

  private volatile @Nullable DeferredManager toClose;

  // Quarkus keeps the beans that these Instances select, though nothing else may inject them.
  @Produces
  @Singleton
  @DefaultBean
  Manager manager(
      LullConfig config,
      LaunchMode mode,
      @Any Instance<Controller<?>> controllers,
      Instance<MeterRegistry> meters,
      @Any Instance<ManagerCustomizer> customizers) {
    Manager.Builder builder = Manager.builder();
    Settings.apply(
        config,
        ConfigProvider.getConfig().getOptionalValue("POD_NAMESPACE", String.class),
        builder);
    return new DeferredManager(
        Settings.runs(
            config, mode == LaunchMode.TEST || Settings.isIntegrationTest(System.getProperties())),
        // Other beans are looked up late, because any of them may have the manager injected.
        Suppliers.memoize(
            () -> {
              ClientBeans.choose(ClientBeans.find(), config).ifPresent(builder::client);
              if (meters.isResolvable()) {
                builder.meters(meters.get());
              }
              if (controllers.isUnsatisfied()) {
                log.warn("No bean is a controller. Give each a scope, such as @ApplicationScoped");
              }
              controllers.forEach(builder::add);
              customizers.forEach(each -> each.customize(builder));
              return builder;
            }));
  }

  @Produces
  @Singleton
  RbacRules rbacRules(Manager manager) {
    if (manager instanceof DeferredManager deferred) {
      return new RbacRules(deferred::rbacRules);
    }
    throw new IllegalStateException(
        "The application has its own Manager bean, so take the rules from that one's builder");
  }

  void start(@Observes @Priority(Integer.MAX_VALUE) StartupEvent event, Manager manager) {
    if (manager instanceof DeferredManager deferred) {
      toClose = deferred;
      if (deferred.isEnabled()) {
        deferred.start();
      } else {
        log.info("No controller runs. Set lull.enabled=true, or in a test lull.kubeconfig");
      }
    }
  }

  void stop(@Observes @Priority(0) ShutdownEvent event) {
    DeferredManager manager = toClose;
    if (manager != null) {
      log.info("Stopping the controllers");
      manager.close();
    }
  }
}
