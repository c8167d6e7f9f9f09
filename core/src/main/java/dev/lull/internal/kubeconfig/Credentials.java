package dev.lull.internal.kubeconfig;

import java.io.IOException;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Proof of who is asking. It is asked for before every request, because it can rotate. */
public interface Credentials extends AutoCloseable {
  /** No proof at all. */
  Credentials NONE = cancelled -> new Proof(Optional.empty(), Optional.empty());

  /** The proof to send now. May wait for a program, but not once {@code cancelled} is true. */
  Proof current(BooleanSupplier cancelled) throws IOException;

  /** Says that the server answered 401 to this proof. */
  default void rejected(Proof proof) {}

  /** Ends any program that is still running. */
  @Override
  default void close() {}

  /**
   * One request's proof.
   *
   * @param authorization the value of the {@code Authorization} header
   */
  record Proof(Optional<String> authorization, Optional<ClientCertificate> certificate) {
    @Override
    public String toString() {
      return "credentials";
    }
  }
}
