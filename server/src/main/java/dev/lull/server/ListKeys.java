package dev.lull.server;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.lull.crd.KeyedBy;
import dev.lull.internal.codec.JacksonFields;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Metadata;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;

/** Which fields identify the items of each list, at one place of an object and below it. */
final class ListKeys {
  static final ListKeys NONE = new ListKeys(List.of(), false, false, Map::of);

  /** Stands for a list's items and a map's values among the children. */
  private static final String ANY = "*";

  private final List<String> keys;
  private final boolean isSet;
  private final boolean builtIn;

  /** Lazy, since a class may contain itself. */
  private final Supplier<Map<String, ListKeys>> children;

  private ListKeys(
      List<String> keys, boolean isSet, boolean builtIn, Supplier<Map<String, ListKeys>> children) {
    this.keys = keys;
    this.isSet = isSet;
    this.builtIn = builtIn;
    this.children = Suppliers.memoize(children::get);
  }

  /** For the class of a whole object. */
  static ListKeys of(Class<?> type, boolean builtIn) {
    return builtIn ? builtIn("") : of(Json.MAPPER.constructType(type), null, "");
  }

  /** Empty if this is no list with known keys. */
  List<String> keys() {
    return keys;
  }

  boolean isSet() {
    return isSet;
  }

  ListKeys field(String name) {
    return builtIn ? builtIn(name) : children.get().getOrDefault(name, item());
  }

  ListKeys item() {
    return builtIn ? builtIn("") : children.get().getOrDefault(ANY, NONE);
  }

  private static ListKeys of(JavaType type, @Nullable AnnotatedType use, String name) {
    KeyedBy stated = use == null ? null : use.getAnnotation(KeyedBy.class);
    if (!type.isContainerType() && !type.isReferenceType()) {
      return isBuiltIn(type)
          ? builtIn("")
          : new ListKeys(List.of(), false, false, () -> fields(type));
    }
    JavaType content = requireNonNull(type.getContentType());
    if (type.isReferenceType()) {
      ListKeys inner = of(content, contentOf(use), name);
      return stated == null
          ? inner
          : new ListKeys(List.of(stated.value()), false, false, inner.children);
    }
    List<String> keys = isBuiltIn(content) ? wellKnown(name) : List.of();
    if (stated != null) {
      keys = List.of(stated.value());
    } else if (content.hasRawClass(Condition.class)) {
      keys = List.of("type");
    }
    return new ListKeys(
        keys,
        type.isTypeOrSubTypeOf(Set.class),
        false,
        () -> Map.of(ANY, of(content, contentOf(use), "")));
  }

  private static Map<String, ListKeys> fields(JavaType type) {
    Map<String, ListKeys> fields = new HashMap<>();
    if (!PartialObject.isUsersClass(type.getRawClass())) {
      return fields;
    }
    for (BeanProperty property : JacksonFields.properties(Json.MAPPER, type)) {
      fields.put(property.getName(), of(property.getType(), useOf(property), property.getName()));
    }
    Stream.of(type.getRawClass().getDeclaredClasses())
        .filter(nested -> nested.getSimpleName().equals("Status"))
        .forEach(status -> fields.putIfAbsent("status", of(status, false)));
    return fields;
  }

  /** The field's type if there is one, since a hand-written accessor lacks its annotations. */
  private static @Nullable AnnotatedType useOf(BeanProperty property) {
    Member member = property.getMember().getMember();
    for (Field field : member.getDeclaringClass().getDeclaredFields()) {
      if (field.getName().equals(member.getName())
          || ("get" + field.getName()).equalsIgnoreCase(member.getName())) {
        return field.getAnnotatedType();
      }
    }
    return member instanceof Method getter ? getter.getAnnotatedReturnType() : null;
  }

  private static @Nullable AnnotatedType contentOf(@Nullable AnnotatedType use) {
    if (use instanceof AnnotatedParameterizedType generic) {
      AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
      return arguments.length == 0 ? null : arguments[arguments.length - 1];
    }
    return use instanceof AnnotatedArrayType array
        ? array.getAnnotatedGenericComponentType()
        : null;
  }

  private static boolean isBuiltIn(JavaType type) {
    String name = type.getRawClass().getName();
    return type.hasRawClass(Metadata.class)
        || name.startsWith("io.fabric8.")
        || name.startsWith("io.kubernetes.");
  }

  private static ListKeys builtIn(String field) {
    return new ListKeys(wellKnown(field), false, true, Map::of);
  }

  /** Kubernetes' own keys, by the list's name. An item has only some of those of a port. */
  private static List<String> wellKnown(String field) {
    return switch (field) {
      case "containers",
          "initContainers",
          "ephemeralContainers",
          "env",
          "volumes",
          "imagePullSecrets",
          "resourceClaims",
          "claims",
          "schedulingGates",
          "secrets",
          "webhooks",
          "matchConditions",
          "variables" ->
          List.of("name");
      case "ports" -> List.of("containerPort", "port", "protocol");
      case "volumeMounts" -> List.of("mountPath");
      case "volumeDevices" -> List.of("devicePath");
      case "hostAliases", "podIPs", "hostIPs" -> List.of("ip");
      case "topologySpreadConstraints" -> List.of("topologyKey", "whenUnsatisfiable");
      case "conditions" -> List.of("type");
      case "ownerReferences" -> List.of("uid");
      default -> List.of();
    };
  }
}
