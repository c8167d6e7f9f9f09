package dev.lull.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import dev.lull.controllers.offenders.ControllerOffenders;
import dev.lull.offenders.CoreOffenders;
import dev.lull.spi.Transport;
import dev.lull.testkit.ArchitectureRules;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each rule holds for the whole product, and fails for classes that are made to break it. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.lull");

  record ListingAgent(Transport transport) {}

  record ShippedTestkit(ArchitectureRules rules) {}

  @Test
  void everyModuleIsChecked() {
    assertThat(PRODUCT.stream().map(JavaClass::getPackageName).distinct())
        .contains(
            "dev.lull.spi",
            "dev.lull.backend.official",
            "dev.lull.backend.fabric8",
            "dev.lull.controllers.fleet",
            "dev.lull.controllers.discovery",
            "dev.lull.controllers.identity",
            "dev.lull.server",
            "dev.lull.agent.run");
  }

  @Test
  void controllersNeverList() {
    holdsButFor(
        ArchitectureRules.noRawList("dev.lull.controllers"),
        "Transport",
        ControllerOffenders.Listing.class);
  }

  @Test
  void controllersNeverTouchAClient() {
    ArchRule rule = ArchitectureRules.noClient("dev.lull.controllers");
    holdsButFor(rule, "KubernetesClient", ControllerOffenders.WithFabric8.class);
    holdsButFor(rule, "ApiClient", ControllerOffenders.WithOfficial.class);
  }

  @Test
  void theAgentUsesOnlyWhatAnEmbedderCan() {
    holdsButFor(ArchitectureRules.noRawList("dev.lull.agent"), "Transport", ListingAgent.class);
  }

  @Test
  void coreKnowsNoClientAndNoGuice() {
    ArchRule rule =
        noClasses()
            .that()
            .resideInAPackage("dev.lull..")
            .and()
            .resideOutsideOfPackages(
                "dev.lull.agent..",
                "dev.lull.backend..",
                "dev.lull.controllers..",
                "dev.lull.testkit..")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("io.fabric8..", "io.kubernetes..", "com.google.inject..")
            .because("core works with either backend alone, and with plain constructors");
    holdsButFor(rule, "CustomResource", CoreOffenders.WithCustomResource.class);
    holdsButFor(rule, "V1Pod", CoreOffenders.WithModel.class);
    holdsButFor(rule, "Injector", CoreOffenders.WithGuice.class);
  }

  @Test
  void packagesHaveNoCycles() {
    holdsButFor(
        ArchitectureRules.noPackageCycles("dev.lull"),
        "Cycle detected",
        CoreOffenders.There.class,
        ControllerOffenders.Back.class);
  }

  @Test
  void nothingShippedNeedsTheTestkit() {
    holdsButFor(
        noClasses()
            .that()
            .resideOutsideOfPackage("dev.lull.testkit..")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("dev.lull.testkit.."),
        "ArchitectureRules",
        ShippedTestkit.class);
  }

  private static void holdsButFor(ArchRule rule, String culprit, Class<?>... offenders) {
    rule.check(PRODUCT);
    assertThatThrownBy(() -> rule.check(new ClassFileImporter().importClasses(List.of(offenders))))
        .hasMessageContainingAll("was violated", culprit);
  }
}
