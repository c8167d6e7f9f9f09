package dev.lull.server;

import java.util.Optional;

/** Keeps a webhook server supplied with a certificate, until its thread is interrupted. */
interface CertificateSource extends Runnable {
  /** Why the API server could not yet call this replica. Once empty, it stays so. */
  Optional<String> pending();
}
