package dev.lull.internal.object;

import java.util.List;

/**
 * What remains in the cache of one field manager's last apply.
 *
 * @param digest of its intent, from the annotation
 * @param fieldSet the JSON of its {@code fieldsV1}: the fields that it still owns
 * @param allFieldSets those of all managers, itself included, but for those of the status
 */
public record AppliedFields(String digest, String fieldSet, List<String> allFieldSets) {
  /** Has no slash, which JSON may spell in two ways. */
  static final String ANNOTATION_DOMAIN = "applied.lull.dev";

  /** Followed by a field manager's name, the annotation that holds the digest. */
  public static final String ANNOTATION_PREFIX = ANNOTATION_DOMAIN + "/";
}
