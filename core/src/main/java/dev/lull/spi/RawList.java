package dev.lull.spi;

import dev.lull.discovery.ApiResource;
import java.io.InputStream;

/** The only way to LIST. For the informer machinery and backends alone. */
public interface RawList {
  /**
   * Asks for one page of a consistent list.
   *
   * @param continueToken empty for the first page
   * @return the list's JSON, which the caller closes
   */
  InputStream page(ApiResource resource, Selection selection, int limit, String continueToken);
}
