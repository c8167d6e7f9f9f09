package dev.lull.backend.fabric8;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;

/** fabric8's mapper, changed to ignore unknown fields and to write only what the caller set. */
abstract class ModelMapper {
  /** fabric8 7, which Quarkus 3 sets, binds its classes with Jackson 2, and fabric8 8 with 3. */
  static ModelMapper forThisFabric8() {
    boolean jackson2 =
        Stream.of(KubernetesSerialization.class.getConstructors())
            .flatMap(constructor -> Stream.of(constructor.getParameterTypes()))
            .anyMatch(type -> type.getName().startsWith("com.fasterxml."));
    return jackson2 ? Jackson2ModelMapper.create() : Jackson3ModelMapper.create();
  }

  abstract <T> T read(byte[] json, Class<T> type);

  abstract String write(Object value);

  abstract Map<String, Class<?>> fieldsOf(Class<?> type);

  /**
   * Whether a new instance has an empty collection in this field or getter, so that an empty one is
   * not written. fabric8's own classes say so by annotation; those of a custom resource seldom do.
   */
  static boolean startsEmpty(Member property) {
    Object initial;
    try {
      Constructor<?> constructor = property.getDeclaringClass().getDeclaredConstructor();
      constructor.setAccessible(true);
      if (property instanceof Field field) {
        field.setAccessible(true);
        initial = field.get(constructor.newInstance());
      } else if (property instanceof Method getter && getter.getParameterCount() == 0) {
        getter.setAccessible(true);
        initial = getter.invoke(constructor.newInstance());
      } else {
        return false;
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      return false; // A class that cannot be made without arguments has no starting values.
    }
    return (initial instanceof Collection<?> items && items.isEmpty())
        || (initial instanceof Map<?, ?> entries && entries.isEmpty());
  }
}
