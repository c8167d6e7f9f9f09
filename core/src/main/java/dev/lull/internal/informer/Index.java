package dev.lull.internal.informer;

import dev.lull.internal.object.StoredObject;
import dev.lull.model.RawObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Finds objects by what a function says of them. The store's lock guards it. */
final class Index {
  private final Function<RawObject, Collection<String>> function;
  private final BiConsumer<RawObject, Throwable> onFailure;

  /** Most values belong to one object, for which an immutable singleton is far smaller. */
  private final Map<String, Set<StoredObject>> objects = new HashMap<>();

  Index(
      Function<RawObject, Collection<String>> function,
      BiConsumer<RawObject, Throwable> onFailure) {
    this.function = function;
    this.onFailure = onFailure;
  }

  void add(StoredObject object) {
    for (String value : valuesOf(object, onFailure)) {
      objects.merge(
          value,
          Set.of(object),
          (present, added) -> {
            Set<StoredObject> all = present instanceof HashSet ? present : new HashSet<>(present);
            all.add(object);
            return all;
          });
    }
  }

  void remove(StoredObject object) {
    for (String value : valuesOf(object, (reported, whenAdded) -> {})) {
      Set<StoredObject> all = objects.getOrDefault(value, Set.of());
      if (all.size() > 1) {
        all.remove(object);
      } else if (all.contains(object)) {
        objects.remove(value);
      }
    }
  }

  List<RawObject> get(String value) {
    return List.copyOf(objects.getOrDefault(value, Set.of()));
  }

  private List<String> valuesOf(RawObject object, BiConsumer<RawObject, Throwable> report) {
    try {
      return List.copyOf(function.apply(object));
    } catch (RuntimeException | Error e) {
      report.accept(object, e);
      return List.of();
    }
  }
}
