package dev.lull.controllers.fleet.remote;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.model.Key;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The first item of a member's first work Secret. Work that is small follows it there. Larger work
 * is in chunks, which it lists, so that one write replaces all of the work or none.
 *
 * @param version of the exchange between the two agents; a member refuses a later one
 */
record WorkIndex(int version, List<Entry> chunks) {
  static final int VERSION = 1;
  static final WorkIndex EMPTY = new WorkIndex(VERSION, List.of());
  private static final String KIND = "Index";

  WorkIndex {
    chunks = List.copyOf(chunks);
    List<Integer> parts = chunks.stream().flatMap(chunk -> chunk.parts().stream()).toList();
    checkArgument(parts.stream().allMatch(part -> part > 0 && part < PullNames.MOST_PARTS));
    checkArgument(Set.copyOf(parts).size() == parts.size());
  }

  /** A chunk, and the numbers of the Secrets that hold it. */
  record Entry(String digest, List<Integer> parts) {}

  static WorkIndex parse(Item first) {
    checkArgument(Notes.is(KIND, first));
    return Notes.spec(first, WorkIndex.class);
  }

  Item item() {
    return Notes.of(KIND, Key.of("index"), this);
  }

  Set<Integer> parts() {
    return chunks.stream().flatMap(chunk -> chunk.parts().stream()).collect(Collectors.toSet());
  }
}
