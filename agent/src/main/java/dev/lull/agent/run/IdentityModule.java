package dev.lull.agent.run;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.controllers.identity.IdentitySettings;
import dev.lull.controllers.identity.PodIdentity;
import jakarta.inject.Singleton;
import java.io.Closeable;
import java.io.UncheckedIOException;

/** {@code --controllers identity}, with its token endpoint. */
final class IdentityModule extends AbstractModule {
  @ProvidesIntoSet
  @Singleton
  Feature identity(Configuration configuration) {
    IdentitySettings settings =
        new IdentitySettings(
            configuration.identityNamespaces, configuration.identityListen, configuration.node);
    PodIdentity identity = new PodIdentity(settings);
    return new Feature(
        identity.controllers(), PodIdentity.kinds(), () -> listen(identity, settings));
  }

  private static Closeable listen(PodIdentity identity, IdentitySettings settings) {
    checkArgument(
        settings.node().isEmpty() || settings.listen().isPresent(),
        "--node only serves tokens, so it needs --identity-listen");
    try {
      identity.listen();
      return identity::close;
    } catch (UncheckedIOException e) {
      throw new Failure(Exit.CANNOT_LISTEN, "%s", e.getMessage());
    }
  }
}
