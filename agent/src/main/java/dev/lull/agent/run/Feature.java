package dev.lull.agent.run;

import dev.lull.Controller;
import dev.lull.model.Kind;
import java.io.Closeable;
import java.util.List;
import java.util.function.Supplier;

/**
 * What one name in {@code --controllers} adds to the agent, besides routes.
 *
 * @param kinds those of the CRDs without which it cannot start
 * @param listener opens ports of its own, until its result is closed
 */
record Feature(
    List<? extends Controller<?>> controllers, List<Kind> kinds, Supplier<Closeable> listener) {
  Feature(List<? extends Controller<?>> controllers, List<Kind> kinds) {
    this(controllers, kinds, () -> () -> {});
  }
}
