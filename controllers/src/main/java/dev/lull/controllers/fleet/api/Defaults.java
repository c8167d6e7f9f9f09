package dev.lull.controllers.fleet.api;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.lull.model.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns what JSON left out into empty values. */
final class Defaults {
  private Defaults() {}

  static <T> List<T> list(@Nullable List<T> given) {
    return given == null ? List.of() : List.copyOf(given);
  }

  static Map<String, String> map(@Nullable Map<String, String> given) {
    return given == null ? Map.of() : ImmutableMap.copyOf(new TreeMap<>(given));
  }

  static String text(@Nullable String given) {
    return Strings.nullToEmpty(given);
  }

  /** The given record, or one that has every default. */
  static <T> T record(@Nullable T given, Class<T> type) {
    return given != null ? given : Json.MAPPER.treeToValue(Json.object(), type);
  }
}
