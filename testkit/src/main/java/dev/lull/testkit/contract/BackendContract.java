package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.lull.spi.Backend;
import dev.lull.testkit.ArchitectureRules;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/**
 * What Lull promises on every backend, tested against a real API server. A backend's module extends
 * this with a test class that makes the backend and builds one model object.
 */
public abstract class BackendContract {
  @RegisterExtension
  final BeforeEachCallback passBackend =
      test -> {
        if (test.getRequiredTestInstance() instanceof Scenario scenario) {
          scenario.use(backend());
        }
      };

  /** For the backend's test class. */
  protected BackendContract() {}

  /** The backend under test. */
  protected abstract Backend backend();

  /**
   * A Deployment called {@code web} in the client's own classes. It has 0 replicas, selects the
   * label {@code app=web}, and has one container {@code web} of the image {@code nginx}.
   */
  protected abstract Object deployment(String namespace);

  @Nested
  class Packaging {
    @Test
    void serviceLoaderFindsIt() {
      assertThat(ServiceLoader.load(Backend.class))
          .extracting(Backend::name)
          .contains(backend().name());
    }

    @Test
    void itUsesNoInternals() {
      String packageName = backend().getClass().getPackageName();
      ArchitectureRules.noInternals(packageName)
          .check(
              new ClassFileImporter()
                  .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                  .importPackages(packageName));
    }
  }

  @Nested
  class Models extends Scenario {
    @Test
    void aModelClassSendsOnlyWhatWasSetAndOnlyOnce() throws Exception {
      Object wanted = deployment(namespace);
      assertThat(ready(builder()).cluster().apply(wanted)).isInstanceOf(wanted.getClass());
      ready(builder()).cluster().apply(wanted);

      JsonNode live = admin.get(admin.path("apps/v1", "Deployment", namespace, "web"));
      JsonNode sent = live.at("/metadata/managedFields/0/fieldsV1/f:spec");
      assertThat(live.at("/spec/replicas").asInt()).isZero();
      assertThat(sent.propertyNames()).containsOnly("f:replicas", "f:selector", "f:template");
      assertThat(sent.at("/f:template/f:spec").propertyNames()).containsOnly("f:containers");
      assertThat(sent.at("/f:template/f:spec/f:containers").iterator().next().propertyNames())
          .containsOnly(".", "f:name", "f:image");
      assertThat(audit.writes()).hasSize(1);
    }
  }

  @Nested
  class Controllers extends ControllerContract {}

  @Nested
  class Backlogs extends BacklogContract {}

  @Nested
  class Children extends OwnershipContract {}

  @Nested
  class Caches extends CacheContract {}

  @Nested
  class WatchFaults extends WatchFaultContract {}

  @Nested
  class Writes extends WriteContract {}

  @Nested
  class Applies extends ApplyContract {}

  @Nested
  class Failures extends FailureContract {}

  @Nested
  class Retries extends RetryContract {}

  @Nested
  class Pruning extends PruningContract {}

  @Nested
  class Subresources extends SubresourceContract {}

  @Nested
  class Coverage extends CoverageContract {}

  @Nested
  class Drift extends DriftContract {}

  @Nested
  class Statuses extends StatusContract {}

  @Nested
  class Lifetimes extends LifetimeContract {}

  @Nested
  class Leaders extends LeaderContract {}

  @Nested
  class Shards extends ShardContract {}
}
