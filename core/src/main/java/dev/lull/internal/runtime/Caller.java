package dev.lull.internal.runtime;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.internal.Recent;
import dev.lull.internal.metrics.SharedMeters;
import dev.lull.internal.object.AppliedFields;
import dev.lull.internal.object.StoredObject;
import dev.lull.internal.thread.Scope;
import dev.lull.internal.write.FieldManager;
import io.micrometer.core.instrument.Counter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who uses a {@link Cluster}: a controller, within its declarations, or the application. */
final class Caller {
  private static final List<String> VERBS = List.of("apply", "patch", "delete", "status");

  private final String name;
  private final String fieldManager;
  private final @Nullable Declarations<?> declarations;
  private final SharedMeters meters;
  private final Set<String> formerNames;
  private final Set<String> managersInUse;

  /** The UIDs of the children whose fields this process has taken over. */
  private final Set<String> takenOver = Recent.set(100_000);

  Caller(String name, @Nullable Declarations<?> declarations, RunningManager manager, Scope scope) {
    ManagerSettings settings = manager.settings();
    this.name = name;
    this.fieldManager = settings.fieldManager().isEmpty() ? name : settings.fieldManager();
    this.declarations = declarations;
    this.meters = new SharedMeters(settings.meters(), scope);
    this.formerNames = declarations == null ? Set.of() : declarations.formerNames();
    this.managersInUse = manager.fieldManagers();
    managersInUse.add(fieldManager);
    for (String verb : VERBS) {
      counter(verb, true);
      counter(verb, false);
    }
  }

  String name() {
    return name;
  }

  String fieldManager() {
    return fieldManager;
  }

  /** The field manager with its former names, which for a child need not be declared. */
  FieldManager applying(boolean child) {
    return new FieldManager(
        fieldManager,
        (live, other) -> formerNames.contains(other) || (child && wasController(live, other)),
        formerNames,
        live -> takenOver.add(live.uid()));
  }

  /**
   * Whether another name made this object a child, before this controller ever applied it. That is
   * this controller before a rename, unless the name is still in use here. An object is taken over
   * only once, so that two live operators cannot take it from each other without end.
   */
  private boolean wasController(StoredObject child, String other) {
    String owned = child.appliedBy(other).map(AppliedFields::fieldSet).orElse("");
    return child.appliedBy(fieldManager).isEmpty()
        && !managersInUse.contains(other)
        && !takenOver.contains(child.uid())
        && Parent.controllerOf(child).filter(parent -> owned.contains(parent.uid())).isPresent();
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
