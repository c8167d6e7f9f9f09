package dev.lull.controllers.identity;

import com.google.common.base.Splitter;
import dev.lull.Source;
import dev.lull.model.ApiKind;
import dev.lull.model.Key;
import dev.lull.model.Metadata;

/** A ServiceAccount, as far as it consents to being an Identity. */
@ApiKind(version = "v1")
record ServiceAccount(Metadata metadata) {
  static final String AUDIENCES = PodIdentity.GROUP + "/audiences";

  static final Source<ServiceAccount> SOURCE =
      Source.of(ServiceAccount.class)
          .keeping("/metadata/annotations/" + AUDIENCES.replace("/", "~1"));

  Key key() {
    return Key.of(metadata.namespace(), metadata.name());
  }

  /** Whether whoever may edit this ServiceAccount has allowed tokens for the audience. */
  boolean allows(String audience) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(metadata.annotations().getOrDefault(AUDIENCES, ""))
        .anyMatch(audience::equals);
  }
}
