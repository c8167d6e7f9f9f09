package dev.lull.server;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A certificate, followed by any intermediates, with its key. */
record ServingCertificate(List<X509Certificate> chain, PrivateKey key) {
  /** Throws an IllegalArgumentException unless both are whole and belong together. */
  static ServingCertificate parse(String certificatePem, String keyPem) {
    ServingCertificate parsed =
        new ServingCertificate(Pem.certificates(certificatePem), Pem.key(keyPem));
    checkArgument(parsed.keyMatches(), "the key is not the certificate's");
    return parsed;
  }

  /** One spelling for a host name or an address. */
  static String canonical(String host) {
    String bare = host.replaceAll("[\\[\\]]", "").toLowerCase(Locale.ROOT);
    return InetAddresses.isInetAddress(bare)
        ? InetAddresses.toAddrString(InetAddresses.forString(bare))
        : bare;
  }

  Instant expiry() {
    return chain.get(0).getNotAfter().toInstant();
  }

  Set<String> hosts() {
    Set<String> hosts = new TreeSet<>();
    try {
      Collection<List<?>> names = chain.get(0).getSubjectAlternativeNames();
      if (names != null) {
        names.forEach(name -> hosts.add(canonical("" + name.get(1))));
      }
    } catch (GeneralSecurityException e) {
      return Set.of();
    }
    return hosts;
  }

  boolean isIssuedBy(X509Certificate authority) {
    try {
      chain.get(0).verify(authority.getPublicKey());
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  SSLContext sslContext() {
    try {
      char[] password = {};
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, password);
      store.setKeyEntry("webhook", key, password, chain.toArray(X509Certificate[]::new));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, password);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalArgumentException("the chain cannot be used for TLS: " + e.getMessage(), e);
    }
  }

  /** Leaves out the key. */
  @Override
  public String toString() {
    return "a certificate for " + hosts();
  }

  private boolean keyMatches() {
    String algorithm =
        switch (key.getAlgorithm()) {
          case "RSA" -> "SHA256withRSA";
          case "EC" -> "SHA256withECDSA";
          default -> key.getAlgorithm();
        };
    try {
      Signature signature = Signature.getInstance(algorithm);
      signature.initSign(key);
      signature.update((byte) 0);
      byte[] signed = signature.sign();
      signature.initVerify(chain.get(0).getPublicKey());
      signature.update((byte) 0);
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}
