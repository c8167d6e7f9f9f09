package dev.lull.controllers.fleet.remote;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.controllers.fleet.model.Chunk;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.SecretPayload;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import tools.jackson.core.JacksonException;

/** Reads one member's work Secrets, and of them only those that it has not read before. */
public final class WorkReader {
  private Map<String, Chunk> chunks = Map.of();
  private Map<Key, Order> orders = Map.of();
  private WorkIndex index = WorkIndex.EMPTY;

  /**
   * The work that the first Secret stands for.
   *
   * @param parts gives another Secret by its number
   * @throws DamagedStateException also if the work has been replaced since the first was read
   */
  public MemberWork read(RawObject first, IntFunction<Optional<RawObject>> parts)
      throws DamagedStateException {
    List<Item> head =
        unpack(first.name(), part -> Optional.of(first).filter(any -> part == 0)).items();
    try {
      WorkIndex found = WorkIndex.parse(head.get(0));
      if (found.version() > WorkIndex.VERSION) {
        throw new DamagedStateException(first.name(), "is of a later release; upgrade this agent");
      }
      List<Item> items = new ArrayList<>(head.subList(1, head.size()));
      Map<String, Chunk> read = new HashMap<>();
      for (WorkIndex.Entry entry : found.chunks()) {
        Chunk chunk = chunks.get(entry.digest());
        if (chunk == null) {
          chunk = unpack(first.name(), part -> parts.apply(entry.parts().get(part)));
        }
        checkArgument(chunk.digest().equals(entry.digest()));
        read.put(entry.digest(), chunk);
        items.addAll(chunk.items());
      }
      MemberWork work = MemberWork.parse(items, orders);
      chunks = read;
      orders = work.orders();
      index = found;
      return work;
    } catch (JacksonException
        | IllegalArgumentException
        | IndexOutOfBoundsException
        | NullPointerException e) {
      // The cause is left out, since its message may quote a placed Secret.
      throw new DamagedStateException(first.name(), "is damaged");
    }
  }

  /** That of the work that was last read. */
  WorkIndex index() {
    return index;
  }

  private static Chunk unpack(String name, IntFunction<Optional<RawObject>> parts)
      throws DamagedStateException {
    return SecretPayload.unpack(
        name, part -> parts.apply(part).map(secret -> secret.tree().path("data")), Chunk::parse);
  }
}
