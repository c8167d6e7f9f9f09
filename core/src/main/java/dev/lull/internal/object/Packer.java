package dev.lull.internal.object;

import com.google.common.collect.MapMaker;
import java.lang.ref.WeakReference;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses what each object of one informer is packed against. Safe for several threads.
 *
 * <p>One object is kept verbatim, as the <em>sample</em> of its kind, and others are packed against
 * it. The first of a family, such as the Pods of one ReplicaSet, is its <em>elder</em>, and its
 * siblings are packed against both. So a read unpacks three layers at most, and an object keeps
 * alive at most one sample and one elder, each of bounded length. The packer keeps neither alive.
 */
final class Packer {
  static final int LONGEST_SAMPLE = 16 << 10;
  static final int LONGEST_ELDER = 64 << 10;

  private final Map<String, Packed> elders =
      new MapMaker().concurrencyLevel(1).weakValues().makeMap();
  private WeakReference<@Nullable Packed> sample = new WeakReference<>(null);
  private WeakReference<@Nullable Dictionary> lastUsed = new WeakReference<>(null);

  /**
   * Packs an object's JSON.
   *
   * @param family empty for an object without siblings
   */
  synchronized Packed pack(byte[] json, String family) {
    Packed elder = elders.get(family);
    if (elder != null) {
      Packed sibling = against(elder, json);
      // If the elder is of little help, the family has changed, and gets a new one.
      if (sibling.size() < elder.size() * 3 / 4) {
        return sibling;
      }
    }
    Packed packed = againstSample(json);
    if (!family.isEmpty() && json.length <= LONGEST_ELDER) {
      elders.put(family, packed);
    }
    return packed;
  }

  /** A much longer object has more of the kind's fields, so it takes the sample's place. */
  private Packed againstSample(byte[] json) {
    Packed present = sample.get();
    if (json.length > LONGEST_SAMPLE
        || (present != null && json.length <= present.length() * 3 / 2)) {
      return against(present, json);
    }
    Packed better = Packed.verbatim(json);
    sample = new WeakReference<>(better);
    return better;
  }

  private Packed against(@Nullable Packed base, byte[] json) {
    Dictionary dictionary = lastUsed.get();
    if (dictionary == null || !dictionary.isOf(base)) {
      dictionary = new Dictionary(base, json.length);
      lastUsed = new WeakReference<>(dictionary);
    }
    return dictionary.pack(json);
  }
}
