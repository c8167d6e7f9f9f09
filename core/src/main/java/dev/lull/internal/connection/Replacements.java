package dev.lull.internal.connection;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.lull.spi.Connection;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import dev.lull.spi.StatusPatcher;
import dev.lull.spi.WorkQueues;
import java.util.Set;
import java.util.function.BiFunction;

/** What an application puts in place of a backend's services. Immutable. */
public interface Replacements {
  /** Keeps every service. */
  Replacements NONE = (type, connection, service) -> service;

  /** The service to use, given the backend's. */
  Object apply(Class<?> type, Connection connection, Object service);

  /** These, and then one more. */
  default <S> Replacements and(Class<S> replaced, BiFunction<Connection, S, S> replacement) {
    checkArgument(
        Set.of(Discovery.class, Informers.class, WorkQueues.class, StatusPatcher.class)
            .contains(replaced),
        "%s cannot be replaced; choose Discovery, Informers, WorkQueues or StatusPatcher",
        replaced.getSimpleName());
    return (type, connection, service) -> {
      Object earlier = apply(type, connection, service);
      return type == replaced
          ? requireNonNull(
              replacement.apply(connection, replaced.cast(earlier)),
              "The replacement of " + type.getSimpleName() + " is null")
          : earlier;
    };
  }
}
