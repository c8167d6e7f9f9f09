package dev.lull.maven;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A type as one field or type argument spells it, with the annotations that are written there.
 *
 * @param arguments the uses of the type's own parameters, in order
 * @param optional whether an {@code Optional} was taken off
 */
record TypeUse(
    Class<?> raw, List<AnnotatedElement> annotated, List<TypeUse> arguments, boolean optional) {
  static final TypeUse PLAIN = new TypeUse(Object.class, List.of(), List.of(), false);

  private static final Set<Class<?>> OPTIONALS =
      Set.of(OptionalInt.class, OptionalLong.class, OptionalDouble.class);

  /** The use in one of this type's fields. */
  TypeUse field(Field field) {
    Map<Type, TypeUse> variables = new HashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      variables.put(raw.getTypeParameters()[i], arguments.get(i));
    }
    return of(field.getAnnotatedType(), variables).with(field, false);
  }

  /** The use of a collection's items or a map's values. */
  TypeUse items() {
    boolean container = Collection.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw);
    return container && !arguments.isEmpty() ? arguments.get(arguments.size() - 1) : PLAIN;
  }

  /** Whether the code is ready for no value. Any library's {@code @Nullable} counts. */
  boolean mayBeAbsent() {
    return optional
        || OPTIONALS.contains(raw)
        || annotated.stream()
            .flatMap(element -> Arrays.stream(element.getAnnotations()))
            .map(Annotation::annotationType)
            .anyMatch(type -> type.getSimpleName().equals("Nullable"));
  }

  private static TypeUse of(AnnotatedType type, Map<Type, TypeUse> variables) {
    if (type instanceof AnnotatedWildcardType wildcard) {
      return of(wildcard.getAnnotatedUpperBounds()[0], variables).with(type, false);
    }
    if (type instanceof AnnotatedParameterizedType generic) {
      Class<?> raw = (Class<?>) ((ParameterizedType) type.getType()).getRawType();
      List<TypeUse> arguments =
          Arrays.stream(generic.getAnnotatedActualTypeArguments())
              .map(argument -> of(argument, variables))
              .toList();
      return raw == Optional.class
          ? arguments.get(0).with(type, true)
          : new TypeUse(raw, List.of(type), arguments, false);
    }
    return type.getType() instanceof Class<?> raw
        ? new TypeUse(raw, List.of(type), List.of(), false)
        : variables.getOrDefault(type.getType(), PLAIN).with(type, false);
  }

  private TypeUse with(AnnotatedElement outer, boolean inOptional) {
    List<AnnotatedElement> all = new ArrayList<>(annotated);
    all.add(outer);
    return new TypeUse(raw, all, arguments, optional || inOptional);
  }
}
