package dev.lull.backend.official;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.ToNumberPolicy;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import io.kubernetes.client.common.KubernetesType;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gson for the client's classes. The client's own Gson is not used: it is process-wide, rejects
 * objects whose fields differ from its version's, and writes every list that a class starts with.
 */
final class ModelGson {
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /**
   * The built-in fields that need six decimals. The server keeps whole seconds in all other
   * built-in times, so more would never compare equal to what it stores. The classes do not tell
   * them apart.
   */
  private static final Set<String> MICRO_TIMES =
      Set.of("acquireTime", "renewTime", "pingTime", "eventTime", "lastObservedTime");

  static final Gson GSON =
      new GsonBuilder()
          .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
          .registerTypeAdapter(
              OffsetDateTime.class,
              asText(DateTimeFormatter.ISO_INSTANT::format, OffsetDateTime::parse))
          .registerTypeAdapter(LocalDate.class, asText(LocalDate::toString, LocalDate::parse))
          .registerTypeAdapter(
              byte[].class,
              ModelGson.<byte[]>asText(
                  Base64.getEncoder()::encodeToString, Base64.getDecoder()::decode))
          .registerTypeAdapterFactory(new AsTheServerStoresIt())
          .create();

  private ModelGson() {}

  /** The fields that Gson binds, by their JSON names. */
  static Map<String, Field> fields(Class<?> type) {
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Field field : level.getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
            && !field.isSynthetic()) {
          SerializedName name = field.getAnnotation(SerializedName.class);
          fields.putIfAbsent(name == null ? field.getName() : name.value(), field);
        }
      }
    }
    return fields;
  }

  /** Whether the class is written the way the client's generator writes models. */
  static boolean isGenerated(Class<?> type) {
    return fields(type).values().stream()
        .anyMatch(field -> field.isAnnotationPresent(SerializedName.class));
  }

  private static <T> TypeAdapter<T> asText(Function<T, String> format, Function<String, T> parse) {
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        out.value(format.apply(value));
      }

      @Override
      public T read(JsonReader in) throws IOException {
        return parse.apply(in.nextString());
      }
    }.nullSafe();
  }

  /**
   * Leaves out each field that is empty in a new instance of its class and still is; rounds times.
   */
  private static final class AsTheServerStoresIt implements TypeAdapterFactory {
    @Override
    public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
      Class<?> raw = type.getRawType();
      if (!isGenerated(raw) && !KubernetesType.class.isAssignableFrom(raw)) {
        return null;
      }
      TypeAdapter<T> plain = gson.getDelegateAdapter(this, type);
      Set<String> builtInTimes =
          raw.getPackageName().equals(V1ObjectMeta.class.getPackageName())
              ? Set.copyOf(
                  Maps.filterValues(fields(raw), field -> field.getType() == OffsetDateTime.class)
                      .keySet())
              : Set.of();
      // Lazy, because a class that contains itself has no usable adapter yet.
      Supplier<JsonElement> fresh =
          Suppliers.memoize(() -> plain.toJsonTree(plain.fromJsonTree(new JsonObject())));
      return new TypeAdapter<T>() {
        @Override
        public void write(JsonWriter out, T value) throws IOException {
          JsonElement tree = plain.toJsonTree(value);
          if (tree.isJsonObject()) {
            builtInTimes.forEach(field -> toServersPrecision(tree.getAsJsonObject(), field));
            JsonObject initial = fresh.get().getAsJsonObject();
            tree.getAsJsonObject()
                .entrySet()
                .removeIf(
                    field ->
                        isEmpty(field.getValue())
                            && field.getValue().equals(initial.get(field.getKey())));
          }
          gson.getAdapter(JsonElement.class).write(out, tree);
        }

        @Override
        public T read(JsonReader in) throws IOException {
          return plain.read(in);
        }
      };
    }

    private static void toServersPrecision(JsonObject object, String field) {
      if (object.get(field) instanceof JsonPrimitive text) {
        Instant time = Instant.parse(text.getAsString());
        object.addProperty(
            field,
            MICRO_TIMES.contains(field)
                ? MICROSECONDS.format(time)
                : time.truncatedTo(ChronoUnit.SECONDS).toString());
      }
    }

    private static boolean isEmpty(JsonElement value) {
      return (value.isJsonArray() && value.getAsJsonArray().isEmpty())
          || (value.isJsonObject() && value.getAsJsonObject().isEmpty());
    }
  }
}
