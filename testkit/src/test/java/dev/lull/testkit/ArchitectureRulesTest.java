package dev.lull.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import dev.lull.fixture.Offenders;
import dev.lull.fixture.inner.Inner;
import org.junit.jupiter.api.Test;

class ArchitectureRulesTest {
  private static final String FIXTURE = "dev.lull.fixture";

  private static void check(ArchRule rule, Class<?>... classes) {
    rule.check(new ClassFileImporter().importClasses(classes));
  }

  private static void assertBroken(ArchRule rule, String culprit, Class<?>... classes) {
    assertThatThrownBy(() -> check(rule, classes)).hasMessageContainingAll("was violated", culprit);
  }

  @Test
  void internalsAreForbidden() {
    ArchRule rule = ArchitectureRules.noInternals(FIXTURE);
    assertBroken(rule, "Scope", Offenders.WithInternals.class);
    assertBroken(rule, "taskRunner$okhttp", Offenders.WithKotlinInternals.class);
    check(rule, Offenders.Listing.class);
  }

  @Test
  void rawListIsForbidden() {
    ArchRule rule = ArchitectureRules.noRawList(FIXTURE);
    assertBroken(rule, "Transport", Offenders.Listing.class);
    check(rule, Offenders.ModelsOnly.class);
  }

  @Test
  void clientsAreForbiddenAndTheirModelsAllowed() {
    ArchRule rule = ArchitectureRules.noClient(FIXTURE);
    assertBroken(rule, "KubernetesClient", Offenders.WithFabric8.class);
    assertBroken(rule, "CoreV1Api", Offenders.WithOfficial.class);
    check(rule, Offenders.ModelsOnly.class);
  }

  @Test
  void aCycleThroughTheTopPackageIsFound() {
    ArchRule rule = ArchitectureRules.noPackageCycles(FIXTURE);
    assertBroken(rule, "Cycle detected", Offenders.Outer.class, Inner.class);
    check(rule, Offenders.Outer.class);
  }

  @Test
  void checksAPackageByNameAndRefusesAMistypedOne() {
    ArchitectureRules.checkControllers("dev.lull.access");
    assertThatThrownBy(() -> ArchitectureRules.checkControllers("dev.lull.spi"))
        .hasMessageContaining("never LIST");
    assertThatThrownBy(() -> ArchitectureRules.checkControllers("dev.lull.tpyo"))
        .hasMessageContaining("failed to check any classes");
  }
}
