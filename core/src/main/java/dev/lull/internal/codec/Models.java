package dev.lull.internal.codec;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Codec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Finds the codec of a class, and does with it what is the same for all codecs. */
public final class Models {
  private static final List<Codec> CLIENT_CODECS =
      ImmutableList.copyOf(ServiceLoader.load(Codec.class, Codec.class.getClassLoader()));
  private static final Codec RECORDS = new RecordCodec(CLIENT_CODECS);

  private static final ClassValue<Codec> CODEC_OF =
      new ClassValue<>() {
        @Override
        protected Codec computeValue(Class<?> type) {
          return CLIENT_CODECS.stream()
              .filter(codec -> codec.handles(type))
              .findFirst()
              .orElse(RECORDS);
        }
      };

  private static final ClassValue<Map<String, Class<?>>> FIELDS_OF =
      new ClassValue<>() {
        @Override
        protected Map<String, Class<?>> computeValue(Class<?> type) {
          return CODEC_OF.get(type).fieldsOf(type);
        }
      };

  private Models() {}

  /** The kind that a class stands for. */
  public static Kind kindOf(Class<?> type) {
    return CODEC_OF.get(type).kindOf(type);
  }

  /** The resource name that the class states, or else the one that Kubernetes' custom gives. */
  public static String pluralOf(Kind kind, Class<?> type) {
    return CODEC_OF.get(type).pluralOf(type).orElseGet(() -> plural(kind.name()));
  }

  /** Whether the kind is known to have no namespaces, without asking a cluster. */
  public static boolean isClusterScoped(Kind kind, Class<?> type) {
    return ClusterScopedKinds.contains(kind) || CODEC_OF.get(type).isClusterScoped(type);
  }

  /** The JSON fields that a class declares. Empty for maps, lists, trees and scalars. */
  public static Map<String, Class<?>> fieldsOf(Class<?> type) {
    return FIELDS_OF.get(type);
  }

  /** Decodes an object's JSON. The error says where it does not fit, and quotes no value. */
  public static <T> T decode(RawObject object, byte[] json, Class<T> type) {
    try {
      return CODEC_OF.get(type).decode(json, type);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "%s %s does not fit %s%s"
              .formatted(object.kind().name(), object.key(), type.getSimpleName(), where(e)));
    }
  }

  /** A new tree of a value, such as a status. */
  public static ObjectNode encode(Object value) {
    if (value instanceof RawObject raw) {
      return raw.tree();
    }
    if (value instanceof ObjectNode tree) {
      return tree.deepCopy();
    }
    return CODEC_OF.get(value.getClass()).encode(value);
  }

  /** A new tree of a whole object, with {@code apiVersion} and {@code kind}. */
  public static ObjectNode manifest(Object object) {
    ObjectNode tree = encode(object);
    if (!(object instanceof ObjectNode) && !(tree.has("apiVersion") && tree.has("kind"))) {
      Kind kind = kindOf(object.getClass());
      tree.put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    }
    return tree;
  }

  private static String where(RuntimeException failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof JacksonException jackson && !jackson.getPath().isEmpty()) {
        return jackson.getPath().stream()
            .map(step -> requireNonNullElse(step.getPropertyName(), "" + step.getIndex()))
            .collect(Collectors.joining("/", " at /", ""));
      }
      Matcher gson = Pattern.compile(" path (\\$\\S*)").matcher("" + cause.getMessage());
      if (gson.find()) {
        return " at " + gson.group(1);
      }
    }
    return " (" + Throwables.getRootCause(failure).getClass().getSimpleName() + ")";
  }

  private static String plural(String kind) {
    String word = kind.toLowerCase(Locale.ROOT);
    if (word.equals("endpoints")) {
      return word;
    }
    if (word.matches(".*(s|x|z|ch|sh)")) {
      return word + "es";
    }
    return word.matches(".*[^aeiou]y") ? word.substring(0, word.length() - 1) + "ies" : word + "s";
  }
}
