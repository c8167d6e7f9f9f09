package dev.lull.testkit;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;

/**
 * ArchUnit rules that keep controllers quiet. A package stands for itself and those below it. A
 * rule that finds no class to check fails.
 *
 * <pre>{@code
 * ArchitectureRules.checkControllers("com.example.sites");
 * }</pre>
 */
public final class ArchitectureRules {
  private static final DescribedPredicate<JavaClass> FABRIC8_CLIENT =
      resideInAnyPackage("io.fabric8..client..")
          .and(not(nameMatching("io\\.fabric8\\.kubernetes\\.client\\.CustomResource(List)?")));

  private static final DescribedPredicate<JavaClass> OFFICIAL_CLIENT =
      resideInAPackage("io.kubernetes.client..")
          .and(
              resideOutsideOfPackages(
                  "io.kubernetes.client.openapi.models..",
                  "io.kubernetes.client.common..",
                  "io.kubernetes.client.custom.."));

  private ArchitectureRules() {}

  /** Checks {@link #noRawList} and {@link #noClient} on a package's classes, tests aside. */
  public static void checkControllers(String packageName) {
    JavaClasses classes =
        new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(packageName);
    noRawList(packageName).check(classes);
    noClient(packageName).check(classes);
  }

  /** The package uses nothing from Lull's SPI or internals, where the only way to LIST is. */
  public static ArchRule noRawList(String packageName) {
    return noClasses()
        .that()
        .resideInAPackage(packageName + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.lull.spi..", "dev.lull.transport..", "dev.lull.internal..", "dev.lull.backend..")
        .because("controllers read from the cache and never LIST");
  }

  /** The package uses neither fabric8's client nor client-java's. Their model classes are fine. */
  public static ArchRule noClient(String packageName) {
    return noClasses()
        .that()
        .resideInAPackage(packageName + "..")
        .should()
        .dependOnClassesThat(FABRIC8_CLIENT.or(OFFICIAL_CLIENT).as("belong to a Kubernetes client"))
        .because("a client's reads and writes bypass the cache");
  }

  /**
   * The package uses only public API, of Lull and of every library: nothing in a package called
   * {@code internal} or {@code impl}, and no method that Kotlin marks as internal.
   */
  public static ArchRule noInternals(String packageName) {
    return noClasses()
        .that()
        .resideInAPackage(packageName + "..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("..internal..", "..impl..", "sun..")
                .and(not(resideInAPackage(packageName + ".."))))
        // Kotlin compiles an internal method to a public one named method$module.
        .orShould()
        .callMethodWhere(target(nameMatching("\\w+\\$[a-z]\\w*")))
        .because("any release may change internals");
  }

  /** No cycle joins the package and those below it. */
  public static ArchRule noPackageCycles(String packageName) {
    SliceAssignment eachPackage =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return (type.getPackageName() + ".").startsWith(packageName + ".")
                ? SliceIdentifier.of(type.getPackageName())
                : SliceIdentifier.ignore();
          }

          @Override
          public String getDescription() {
            return "the packages of " + packageName;
          }
        };
    return slices().assignedFrom(eachPackage).should().beFreeOfCycles();
  }
}
