package dev.lull.internal.kubeconfig;

import java.io.IOException;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Is asked before every request, because credentials rotate and expire. */
public interface CredentialProvider extends AutoCloseable {
  /** For anonymous requests, and for a client that adds its own credentials. */
  CredentialProvider NONE = cancelled -> new Credentials(Optional.empty(), Optional.empty());

  /** What to send now. It may wait for a refresh, but not once {@code cancelled} is true. */
  Credentials current(BooleanSupplier cancelled) throws IOException;

  /** Says that the server answered 401 to these credentials. */
  default void rejected(Credentials sent) {}

  /** Ends any refresh that is under way. */
  @Override
  default void close() {}
}
