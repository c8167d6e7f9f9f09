package dev.lull.internal.runtime;

import dev.lull.Cache;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import dev.lull.spi.Informers;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** An informer's store, decoded into one type. */
final class CacheView<U> implements Cache<U> {
  private final Class<U> type;
  private final Supplier<Informers.Registration> registration;

  CacheView(Class<U> type, Supplier<Informers.Registration> registration) {
    this.type = type;
    this.registration = registration;
  }

  @Override
  public Optional<U> get(Key key) {
    return registration.get().get(key.namespace(), key.name()).map(object -> object.as(type));
  }

  @Override
  public List<U> all() {
    return decoded(registration.get().all());
  }

  @Override
  public List<U> inNamespace(String namespace) {
    return decoded(registration.get().inNamespace(namespace));
  }

  @Override
  public List<U> byIndex(String index, String value) {
    return decoded(registration.get().byIndex(index, value));
  }

  @Override
  public Cache<RawObject> raw() {
    return new CacheView<>(RawObject.class, registration);
  }

  @Override
  public Freshness freshness() {
    return registration.get().freshness();
  }

  private List<U> decoded(List<RawObject> objects) {
    return objects.stream().map(object -> object.as(type)).toList();
  }
}
