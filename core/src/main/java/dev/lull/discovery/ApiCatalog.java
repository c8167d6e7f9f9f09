package dev.lull.discovery;

import dev.lull.model.Kind;
import java.util.Optional;

/** An immutable view of what one cluster serves. */
public interface ApiCatalog {
  /** The resource of a kind, as last seen. If absent, ask {@link #doubt} before concluding. */
  Optional<ApiResource> find(Kind kind);

  /** Why what is known of a kind's group-version cannot be trusted; empty if it can. */
  Optional<String> doubt(Kind kind);
}
