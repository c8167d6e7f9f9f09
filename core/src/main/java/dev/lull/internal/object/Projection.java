package dev.lull.internal.object;

import com.google.common.collect.Iterables;
import dev.lull.internal.json.Slice;
import dev.lull.model.ApiException;
import dev.lull.spi.Selection;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.io.JsonStringEncoder;

/** The parts of an object to keep, as a tree of field names. */
final class Projection {
  private static final List<String> ALWAYS_KEPT =
      Stream.of(
              "name",
              "namespace",
              "uid",
              "resourceVersion",
              "generation",
              "labels",
              "ownerReferences",
              "deletionTimestamp",
              "finalizers")
          .map(field -> "/metadata/" + field)
          .toList();

  private final Map<String, Projection> children = new HashMap<>();
  private boolean whole;

  static Projection of(Selection selection) {
    Projection root = new Projection();
    root.whole = selection.kept().isEmpty();
    Iterables.concat(selection.kept(), ALWAYS_KEPT, List.of("/metadata/managedFields"))
        .forEach(pointer -> root.keep(JsonPointer.compile(pointer)));
    return root;
  }

  boolean isWhole() {
    return whole;
  }

  /** What is kept of a field; null if nothing is. */
  @Nullable Projection of(String field) {
    return whole ? this : children.get(field);
  }

  /** Writes the kept fields, without braces. */
  void writeFields(Map<String, Slice> fields, ByteArrayOutputStream out, boolean first) {
    boolean comma = !first;
    for (Map.Entry<String, Slice> field : fields.entrySet()) {
      Projection kept = of(field.getKey());
      if (kept != null) {
        if (comma) {
          out.write(',');
        }
        comma = true;
        out.write('"');
        out.writeBytes(quoted(field.getKey()));
        out.write('"');
        out.write(':');
        kept.write(field.getValue(), out);
      }
    }
  }

  private void write(Slice value, ByteArrayOutputStream out) {
    if (!whole && value.isObject()) {
      out.write('{');
      writeFields(value.fields(), out, /* first= */ true);
      out.write('}');
    } else if (!whole && value.isArray()) {
      out.write('[');
      for (Iterator<Slice> items = value.items().iterator(); items.hasNext(); ) {
        Slice item = items.next();
        // Only through one list, so that nesting in the data cannot exhaust the stack.
        if (item.isObject()) {
          write(item, out);
        } else {
          item.writeTo(out);
        }
        if (items.hasNext()) {
          out.write(',');
        }
      }
      out.write(']');
    } else {
      value.writeTo(out);
    }
  }

  private void keep(JsonPointer pointer) {
    if (pointer.matches()) {
      whole = true;
    } else {
      children
          .computeIfAbsent(pointer.getMatchingProperty(), name -> new Projection())
          .keep(pointer.tail());
    }
  }

  private static byte[] quoted(String name) {
    try {
      return JsonStringEncoder.getInstance().quoteAsUTF8(name);
    } catch (IllegalArgumentException halfASurrogatePair) {
      throw new ApiException("BadReply", "The server sent a field name that is not Unicode", null);
    }
  }
}
