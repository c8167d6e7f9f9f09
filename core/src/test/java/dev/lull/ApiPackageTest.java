package dev.lull;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ApiPackageTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.lull");

  @Test
  void itHoldsOnlyWhatAnAuthorCanImport() {
    classes()
        .that()
        .resideInAPackage("dev.lull")
        .and()
        .areTopLevelClasses()
        .and()
        .doNotHaveSimpleName("package-info")
        .should()
        .bePublic()
        .check(CORE);
  }

  @Test
  void itDoesNotDependOnTheRuntime() {
    noClasses()
        .that()
        .resideInAPackage("dev.lull")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.lull.internal.runtime..")
        .check(CORE);
  }

  @Test
  void noPackagesImportEachOtherInACircle() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(CORE);
  }
}
