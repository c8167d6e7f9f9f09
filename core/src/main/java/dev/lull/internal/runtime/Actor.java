package dev.lull.internal.runtime;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.internal.metrics.SharedMeters;
import dev.lull.internal.thread.Scope;
import io.micrometer.core.instrument.Counter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who uses a {@link Cluster}: a controller, within its declarations, or the application. */
final class Actor {
  private static final List<String> VERBS = List.of("apply", "patch", "delete", "status");

  private final String name;
  private final String fieldManager;
  private final @Nullable Declarations<?> declarations;
  private final SharedMeters meters;

  Actor(
      String name, @Nullable Declarations<?> declarations, ManagerSettings settings, Scope scope) {
    this.name = name;
    this.fieldManager = settings.fieldManager().isEmpty() ? name : settings.fieldManager();
    this.declarations = declarations;
    this.meters = new SharedMeters(settings.meters(), scope);
    for (String verb : VERBS) {
      counter(verb, true);
      counter(verb, false);
    }
  }

  static Actor unrestricted(ManagerSettings settings, Scope scope) {
    return new Actor("lull", null, settings, scope);
  }

  String name() {
    return name;
  }

  String fieldManager() {
    return fieldManager;
  }

  Optional<Declarations<?>> declarations() {
    return Optional.ofNullable(declarations);
  }

  boolean isReadOnly() {
    return declarations != null && declarations.isReadOnly();
  }

  @CanIgnoreReturnValue
  Counter counter(String verb, boolean sent) {
    return meters.counter(
        sent ? "lull_writes_sent" : "lull_writes_skipped", "controller", name, "verb", verb);
  }
}
