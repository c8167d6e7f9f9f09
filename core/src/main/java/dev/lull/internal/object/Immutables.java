package dev.lull.internal.object;

import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Primitives;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether nobody can change a value, or anything in it. It looks at the value, since a
 * component of type {@code List} may hold either sort. A class that it does not know is mutable.
 */
final class Immutables {
  private static final int OBJECT_BYTES = 24;
  private static final int REFERENCE_BYTES = 8;

  private static final Set<Class<?>> SCALARS =
      Set.of(
          BigDecimal.class,
          BigInteger.class,
          UUID.class,
          URI.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class);

  /** The JDK's own. An unmodifiable view is not among them, since what it wraps may change. */
  private static final List<String> COLLECTION_PREFIXES =
      List.of(
          "java.util.ImmutableCollections$",
          "java.util.Collections$Empty",
          "java.util.Collections$Singleton");

  /** Of a record. Its accessors will not do, since they may return copies. */
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Arrays.stream(type.getDeclaredFields())
              .filter(field -> !Modifier.isStatic(field.getModifiers()))
              .toList();
        }
      };

  private static final ClassValue<Boolean> IS_SHALLOWLY_IMMUTABLE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type == String.class
              || type == Optional.class
              || Primitives.isWrapperType(type)
              || SCALARS.contains(type)
              || Enum.class.isAssignableFrom(type)
              || (type.getPackageName().equals("java.time")
                  && Modifier.isFinal(type.getModifiers()))
              || ImmutableCollection.class.isAssignableFrom(type)
              || ImmutableMap.class.isAssignableFrom(type)
              || COLLECTION_PREFIXES.stream().anyMatch(type.getName()::startsWith)
              || (type.isRecord() && FIELDS.get(type).stream().allMatch(Field::trySetAccessible));
        }
      };

  private long bytes;

  private Immutables() {}

  /** About how many bytes of heap a deeply immutable value takes; empty for any other value. */
  static OptionalLong weigh(Object value) {
    Immutables walk = new Immutables();
    return walk.visit(value) ? OptionalLong.of(walk.bytes) : OptionalLong.empty();
  }

  private boolean visit(@Nullable Object value) {
    bytes += REFERENCE_BYTES;
    if (value == null) {
      return true;
    } else if (!IS_SHALLOWLY_IMMUTABLE.get(value.getClass())) {
      return false;
    }
    bytes += OBJECT_BYTES;
    if (value instanceof Record) {
      for (Field field : FIELDS.get(value.getClass())) {
        if (!visit(read(field, value))) {
          return false;
        }
      }
    } else if (value instanceof Collection<?> items) {
      return visitAll(items);
    } else if (value instanceof Map<?, ?> map) {
      return visitAll(map.keySet()) && visitAll(map.values());
    } else if (value instanceof Optional<?> optional) {
      return visit(optional.orElse(null));
    } else if (value instanceof String || value instanceof URI) {
      bytes += OBJECT_BYTES + value.toString().length();
    }
    return true;
  }

  private boolean visitAll(Collection<?> items) {
    for (Object item : items) {
      if (!visit(item)) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Object read(Field field, Object record) {
    try {
      return field.get(record);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(field + " was made accessible", e);
    }
  }
}
