package com.example.docs;

import dev.lull.Manager;
import dev.lull.spi.StatusPatcher;

/** The code of docs/backends.md that is not in the example backend. It is compiled and not run. */
final class BackendsPage {
  void replace(Manager.Builder builder) {
    builder.replace(
        StatusPatcher.class,
        (connection, patcher) ->
            (target, status, replaced, manager) ->
                patcher.patch(target, status.deepCopy().put("region", "eu-1"), replaced, manager));
  }
}
