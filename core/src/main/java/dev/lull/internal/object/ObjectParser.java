package dev.lull.internal.object;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.lull.internal.json.Slice;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Selection;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the server's JSON for one kind into cached objects. Safe for several threads. */
public final class ObjectParser {
  private static final Interner<String> STRINGS = Interners.newWeakInterner();

  /** One manifest is often applied to many clusters. */
  private static final Interner<Map<String, AppliedFields>> APPLIED = Interners.newWeakInterner();

  private final StoredObject.Origin origin;
  private final byte[] opening;
  private final Projection projection;
  private final Packer packer = new Packer();
  private final boolean keepsManagedFields;

  /** A parser that keeps what the selection asks for. */
  public ObjectParser(String cluster, Selection selection) {
    Kind kind = selection.kind();
    // List items come without these two fields, and metadata-only replies with the wrong ones.
    String type =
        Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name()).toString();
    this.opening = (type.substring(0, type.length() - 1) + ",\"metadata\":{").getBytes(UTF_8);
    this.origin = new StoredObject.Origin(cluster, kind, selection.kept().isEmpty());
    this.projection = Projection.of(selection);
    this.keepsManagedFields = selection.managedFields();
  }

  /** Copies out of the slice all that it keeps. */
  public StoredObject parse(Slice object) {
    Map<String, Slice> fields = object.fields();
    fields.remove("apiVersion");
    fields.remove("kind");
    Map<String, Slice> metadata = fieldsOf(fields.remove("metadata"));
    String name = text(metadata, "name");
    if (name.isEmpty()) {
      throw new ApiException(
          "BadReply", "The server sent a " + origin.kind().name() + " without a name", null);
    }
    Map<String, AppliedFields> applied = applied(metadata);
    if (!keepsManagedFields) {
      metadata.remove("managedFields");
    }

    ByteArrayOutputStream json = new ByteArrayOutputStream(opening.length + object.length());
    json.writeBytes(opening);
    requireNonNull(projection.of("metadata")).writeFields(metadata, json, /* first= */ true);
    json.write('}');
    projection.writeFields(fields, json, /* first= */ false);
    json.write('}');

    Traits traits = traits(metadata);
    Slice generation = metadata.get("generation");
    return new StoredObject(
        origin,
        traits,
        name,
        text(metadata, "uid"),
        text(metadata, "resourceVersion"),
        generation == null ? 0 : generation.number(),
        applied,
        packer.pack(json.toByteArray(), traits.family()));
  }

  private static Traits traits(Map<String, Slice> metadata) {
    return new Traits(
        STRINGS.intern(text(metadata, "namespace")),
        json(metadata, "labels"),
        json(metadata, "ownerReferences"),
        !text(metadata, "deletionTimestamp").isEmpty());
  }

  /**
   * The field sets of those managers that left a digest, which are those that write through Lull.
   */
  private static Map<String, AppliedFields> applied(Map<String, Slice> metadata) {
    if (!json(metadata, "annotations").contains(AppliedFields.ANNOTATION_DOMAIN)) {
      return Map.of();
    }
    Map<String, Slice> annotations = fieldsOf(metadata.get("annotations"));
    List<Map<String, Slice>> entries =
        itemsOf(metadata.get("managedFields")).stream()
            .map(Slice::fields)
            .filter(entry -> entry.containsKey("fieldsV1"))
            .filter(entry -> !text(entry, "subresource").equals("status"))
            .toList();
    List<String> fieldSets =
        entries.stream().map(entry -> STRINGS.intern(json(entry, "fieldsV1"))).toList();
    Map<String, AppliedFields> applied = new HashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      String manager = text(entries.get(i), "manager");
      String digest = text(annotations, AppliedFields.ANNOTATION_PREFIX + manager);
      if (!digest.isEmpty()
          && text(entries.get(i), "operation").equals("Apply")
          && text(entries.get(i), "subresource").isEmpty()) {
        applied.put(
            STRINGS.intern(manager),
            new AppliedFields(STRINGS.intern(digest), fieldSets.get(i), fieldSets));
      }
    }
    return APPLIED.intern(Map.copyOf(applied));
  }

  private static String text(Map<String, Slice> fields, String name) {
    Slice value = fields.get(name);
    return value == null ? "" : value.text();
  }

  private static String json(Map<String, Slice> fields, String name) {
    Slice value = fields.get(name);
    return value == null ? "" : value.json();
  }

  private static Map<String, Slice> fieldsOf(@Nullable Slice object) {
    return object == null ? new HashMap<>() : object.fields();
  }

  private static List<Slice> itemsOf(@Nullable Slice array) {
    return array == null ? List.of() : array.items();
  }
}
