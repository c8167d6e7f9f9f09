package dev.lull.spring;

import com.google.common.base.Suppliers;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.internal.runtime.DeferredManager;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Runs the controller beans. It does nothing in an application that has its own manager bean. */
@AutoConfiguration(
    // These make the readiness group, which must exist before Lull joins it.
    afterName = {
      "org.springframework.boot.actuate.autoconfigure.availability.AvailabilityProbesAutoConfiguration",
      "org.springframework.boot.health.autoconfigure.actuate.endpoint.AvailabilityProbesAutoConfiguration"
    })
@ConditionalOnMissingBean(Manager.class)
@EnableConfigurationProperties(LullProperties.class)
@Import({Boot3Health.class, Boot4Health.class})
public final class LullAutoConfiguration {
  private static final List<String> TEST_PACKAGES =
      List.of("org.springframework.test.context.", "org.junit.", "org.testng.");
  private static final Logger log = LoggerFactory.getLogger(LullAutoConfiguration.class);

  /** A property that {@code @SpringBootTest} sets. */
  private static final String IN_TEST =
      "org.springframework.boot.test.context.SpringBootTestContextBootstrapper";

  LullAutoConfiguration() {}

  @Bean
  DeferredManager lullManager(
      LullProperties properties,
      ConfigurableApplicationContext context,
      ObjectProvider<Controller<?>> controllers,
      ObjectProvider<MeterRegistry> meters,
      ObjectProvider<ManagerCustomizer> customizers) {
    Environment environment = context.getEnvironment();
    Manager.Builder builder = Manager.builder();
    properties.applyTo(builder, environment.getProperty("POD_NAMESPACE", ""));
    return new DeferredManager(
        properties.runs(environment.containsProperty(IN_TEST) || isLoadedByATest()),
        // Other beans are looked up late, because any of them may have the manager injected.
        Suppliers.memoize(
            () -> {
              ClientBeans.choose(context.getBeanFactory(), properties).ifPresent(builder::client);
              meters.ifUnique(builder::meters);
              List<Controller<?>> found = controllers.orderedStream().toList();
              if (found.isEmpty()) {
                log.warn("No bean is a controller. Put @Component on each, in a scanned package");
              }
              found.forEach(builder::add);
              customizers.orderedStream().forEach(each -> each.customize(builder));
              return builder;
            }));
  }

  @Bean
  ManagerLifecycle lullLifecycle(DeferredManager manager, ConfigurableApplicationContext context) {
    return new ManagerLifecycle(manager, context);
  }

  @Bean
  RbacRules lullRbacRules(DeferredManager manager) {
    return new RbacRules(manager::rbacRules);
  }

  /**
   * Only {@code @SpringBootTest} sets a property. A test may start the context in any other way.
   */
  private static boolean isLoadedByATest() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    it -> TEST_PACKAGES.stream().anyMatch(it.getClassName()::startsWith)));
  }
}
