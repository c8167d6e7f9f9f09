package dev.lull.testkit.contract;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.support.ParameterDeclarations;

/**
 * The backends for a test of something above the contract. With {@code -Plong} it gets both. The
 * short build has no time for that, so there each test gets one, which follows from its name.
 */
public final class SharedOutBackends implements ArgumentsProvider {
  /** A test with this tag gets both in every build. */
  public static final String ALWAYS_BOTH = "both-backends";

  private static final List<String> NAMES = List.of("official", "fabric8");

  @Override
  public Stream<Arguments> provideArguments(
      ParameterDeclarations parameters, ExtensionContext context) {
    if (Boolean.getBoolean("lull.bothBackends") || context.getTags().contains(ALWAYS_BOTH)) {
      return NAMES.stream().map(Arguments::of);
    }
    String test =
        context
            .getTestMethod()
            .map(Method::getName)
            .orElseGet(() -> context.getRequiredTestClass().getSimpleName());
    return Stream.of(Arguments.of(NAMES.get(Math.floorMod(test.hashCode(), NAMES.size()))));
  }
}
