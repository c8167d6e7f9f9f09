package dev.lull.controllers.fleet.remote;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Key;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One placement's work for a pulling member. */
public final class Order {
  private static final String KIND = "Order";

  private final Work work;
  private final String token;
  private final String markKey;
  private final Item item;

  /**
   * What is stored.
   *
   * @param token the member repeats it, so that the two agents need not be of one release
   * @param objects the digests of the rendering's objects
   */
  private record Spec(String token, String markKey, Terms terms, List<String> objects) {}

  private Order(Work work, String token, String markKey, Item item) {
    this.work = work;
    this.token = token;
    this.markKey = markKey;
    this.item = item;
  }

  /** See {@link WorkOrder} for the key. */
  public static Order of(Key placement, Work work, String markKey) {
    Terms terms = Terms.of(work);
    Spec spec =
        new Spec(
            terms.token(), markKey, terms, Lists.transform(work.wanted().objects(), Item::digest));
    return new Order(work, spec.token(), markKey, Notes.of(KIND, placement, spec));
  }

  static boolean isOrder(Item item) {
    return Notes.is(KIND, item);
  }

  /** Throws if an object is missing, since the member would delete what is not listed. */
  static Order parse(Item item, Map<String, Item> byDigest) {
    Spec spec = Notes.spec(item, Spec.class);
    List<Item> objects =
        spec.objects().stream().map(digest -> requireNonNull(byDigest.get(digest))).toList();
    return new Order(
        spec.terms().toWork(objects),
        requireNonNull(spec.token()),
        requireNonNull(spec.markKey()),
        item);
  }

  /** What the member is to do. */
  public Work work() {
    return work;
  }

  /** What a report calls this work. */
  public String token() {
    return token;
  }

  /** See {@link WorkOrder}. */
  public String markKey() {
    return markKey;
  }

  Item item() {
    return item;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Order that && item.equals(that.item);
  }

  @Override
  public int hashCode() {
    return item.hashCode();
  }
}
