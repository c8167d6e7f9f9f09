package dev.lull.quarkus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.internal.runtime.ManagerBuilder;
import dev.lull.quarkus.ClientBeans.Candidate;
import io.kubernetes.client.openapi.ApiClient;
import io.quarkus.runtime.configuration.DurationConverter;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The decisions that follow from the properties, with no application. */
class SettingsTest {
  private final ApiClient client = new ApiClient().setBasePath("http://127.0.0.1:1");
  private final Candidate official = new Candidate("a", "official", () -> client);
  private final Candidate fabric8 = new Candidate("b", "fabric8", Object::new);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lull.timings.nap=1s               | lull.timings.nap: There is no such timing
          lull.timings.reconcile-timeout=0s | lull.timings.reconcile-timeout: RECONCILE_TIMEOUT
          lull.workers=many                 | lull.workers
          lull.workers=0                    | lull.workers: The number of workers must be
          lull.requests-per-second=-1       | lull.requests-per-second: The request rate
          lull.field-manager=Upper          | lull.field-manager: The field manager
          lull.leader-election.namespace=a  | Set lull.leader-election.name
          lull.leader-election.enabled=true | Set lull.leader-election.name
          lull.leader-election.name=a       | Set lull.leader-election.namespace
          """)
  void refusesABadValue(String property, String message) {
    assertThatThrownBy(() -> Settings.apply(config(property), Optional.empty(), Manager.builder()))
        .hasMessageContaining(message);
  }

  @Test
  void readsATimingFromTheEnvironment() {
    LullConfig config =
        config(
            new SmallRyeConfigBuilder()
                .withSources(new EnvConfigSource(Map.of("LULL_TIMINGS_RETRY_MAX", "0s"), 300)));
    assertThatThrownBy(() -> Settings.apply(config, Optional.empty(), Manager.builder()))
        .hasMessageContaining("RETRY_MAX must be above zero");
  }

  @ParameterizedTest
  @CsvSource({
    "'', ''",
    "lull.leader-election.name=a, pods",
    "lull.leader-election.name=a lull.leader-election.namespace=other, other",
    "lull.leader-election.name=a lull.leader-election.enabled=false, ''"
  })
  void placesTheLease(String properties, String namespace) {
    Manager.Builder builder = Manager.builder();
    Settings.apply(config(properties), Optional.of("pods"), builder);
    assertThat(builder.rbacRules().stream().map(RbacRule::namespace).findFirst().orElse(""))
        .isEqualTo(namespace);
  }

  @ParameterizedTest
  @CsvSource({
    "'', false, true",
    "lull.enabled=false, false, false",
    "'', true, false",
    "lull.enabled=true, true, true",
    "lull.kubeconfig=file, true, true"
  })
  void aTestRunsNoControllerUnlessItAsks(String properties, boolean inTest, boolean runs) {
    assertThat(Settings.runs(config(properties), inTest)).isEqualTo(runs);
  }

  @Test
  void knowsAnIntegrationTestByItsOptions() {
    Properties system = new Properties();
    system.setProperty("quarkus.log.file.path", "target/quarkus.log");
    system.setProperty("quarkus.log.file.enabled", "true");
    assertThat(Settings.isIntegrationTest(system)).isFalse();
    system.setProperty("quarkus.log.category.\"io.quarkus\".level", "INFO");
    assertThat(Settings.isIntegrationTest(system)).isTrue();
  }

  @Test
  void takesSpacesBetweenNamespaces() {
    Manager.Builder builder = Manager.builder();
    EnvConfigSource variables = new EnvConfigSource(Map.of("LULL_NAMESPACES", "shop, blog"), 300);
    Settings.apply(
        config(new SmallRyeConfigBuilder().withSources(variables)), Optional.empty(), builder);
    assertThat(ManagerBuilder.summaryOf(builder).namespaces()).contains(Set.of("shop", "blog"));
  }

  @Test
  void choosesTheOnlyClientThatFits() {
    assertThat(ClientBeans.choose(List.of(), config("lull.context=west"))).isEmpty();
    assertThat(ClientBeans.choose(List.of(official), config(""))).containsSame(client);
    assertThat(ClientBeans.choose(List.of(fabric8, official), config("lull.backend=official")))
        .containsSame(client);
    assertThat(ClientBeans.choose(List.of(official), config("lull.use-client-bean=false")))
        .isEmpty();
  }

  @Test
  void neverGuessesBetweenClientsOrAgainstAProperty() {
    assertRefused(List.of(official, fabric8), "", "several client beans, [a, b]");
    assertRefused(List.of(official), "lull.backend=fabric8", "cannot use the client bean [a]");
    assertRefused(List.of(official), "lull.kubeconfig=file", "Remove the property");
    assertRefused(List.of(official), "lull.context=west", "Remove the property");
    assertRefused(List.of(fabric8), "", "Add lull-backend-fabric8");
  }

  private static void assertRefused(List<Candidate> beans, String properties, String message) {
    assertThatThrownBy(() -> ClientBeans.choose(beans, config(properties)))
        .hasMessageContainingAll(message, "lull.use-client-bean=false");
  }

  private static LullConfig config(String properties) {
    return config(
        new SmallRyeConfigBuilder()
            .withDefaultValues(
                Splitter.on(' ').omitEmptyStrings().withKeyValueSeparator('=').split(properties)));
  }

  private static LullConfig config(SmallRyeConfigBuilder sources) {
    return sources
        .withConverter(Duration.class, 200, new DurationConverter())
        .withMapping(LullConfig.class)
        .build()
        .getConfigMapping(LullConfig.class);
  }
}
