package com.example.sites;

import dev.lull.Source;
import dev.lull.model.ApiKind;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import java.util.Optional;

/** A certificate that a Site refers to. Only its metadata is cached. */
@ApiKind(version = "v1", kind = "Secret")
record TlsSecret(Metadata metadata) {
  static final Source<TlsSecret> ALL =
      Source.of(TlsSecret.class).where("type", "kubernetes.io/tls").metadataOnly();

  static Optional<Key> of(Site site) {
    return Optional.ofNullable(site.spec().tlsSecret())
        .map(name -> Key.of(site.metadata().namespace(), name));
  }

  Key key() {
    return Key.of(metadata.namespace(), metadata.name());
  }
}
