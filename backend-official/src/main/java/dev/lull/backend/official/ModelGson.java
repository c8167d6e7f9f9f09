package dev.lull.backend.official;

import com.google.common.base.Suppliers;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.ToNumberPolicy;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import io.kubernetes.client.common.KubernetesType;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gson for the client's classes. The client's own Gson is not used: it is process-wide, rejects
 * objects whose fields differ from its version's, and writes every list that a class starts with.
 */
final class ModelGson {
  /** The server takes six decimals for both of its types of time, and only six for one. */
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  static final Gson GSON =
      new GsonBuilder()
          .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
          .registerTypeAdapter(
              OffsetDateTime.class, asText(MICROSECONDS::format, OffsetDateTime::parse))
          .registerTypeAdapter(LocalDate.class, asText(LocalDate::toString, LocalDate::parse))
          .registerTypeAdapter(
              byte[].class,
              ModelGson.<byte[]>asText(
                  Base64.getEncoder()::encodeToString, Base64.getDecoder()::decode))
          .registerTypeAdapterFactory(new OnlyWhatWasSet())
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

  /** Leaves out each field that is empty in a new instance of its class, and still is. */
  private static final class OnlyWhatWasSet implements TypeAdapterFactory {
    @Override
    public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
      Class<?> raw = type.getRawType();
      if (!isGenerated(raw) && !KubernetesType.class.isAssignableFrom(raw)) {
        return null;
      }
      TypeAdapter<T> plain = gson.getDelegateAdapter(this, type);
      // Lazy, because a class that contains itself has no usable adapter yet.
      Supplier<JsonElement> fresh =
          Suppliers.memoize(() -> plain.toJsonTree(plain.fromJsonTree(new JsonObject())));
      return new TypeAdapter<T>() {
        @Override
        public void write(JsonWriter out, T value) throws IOException {
          JsonElement tree = plain.toJsonTree(value);
          if (tree.isJsonObject()) {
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

    private static boolean isEmpty(JsonElement value) {
      return (value.isJsonArray() && value.getAsJsonArray().isEmpty())
          || (value.isJsonObject() && value.getAsJsonObject().isEmpty());
    }
  }
}
