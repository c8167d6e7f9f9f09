package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import javax.naming.ldap.Rdn;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/** A throwaway certificate authority for servers and clients on loopback. */
public final class CertificateAuthority {
  private static final byte[] ECDSA_WITH_SHA256 = Der.sequence(Der.identifier("2a8648ce3d040302"));
  private static final byte[] BASIC_CONSTRAINTS = Der.identifier("551d13");
  private static final byte[] ALTERNATIVE_NAMES = Der.identifier("551d11");

  private final X500Principal name = new X500Principal("CN=lull-testkit-" + UUID.randomUUID());
  private final KeyPair keys = newKeys();
  private final X509Certificate certificate =
      sign(
          name,
          keys.getPublic(),
          Der.sequence(BASIC_CONSTRAINTS, Der.yes(), Der.octets(Der.sequence(Der.yes()))));

  /** Makes a new authority, which nobody trusts yet. */
  public CertificateAuthority() {}

  /** The authority's own certificate, as a kubeconfig or a {@code caBundle} holds it. */
  public String certificatePem() {
    return pem(certificate);
  }

  /** A certificate for a server with exactly these DNS names and IP addresses. */
  public Issued server(String... names) {
    checkArgument(names.length > 0, "A server certificate needs a name");
    byte[][] encoded =
        Stream.of(names).map(CertificateAuthority::alternativeName).toArray(byte[][]::new);
    return issue(
        newKeys(), "CN=server", Der.sequence(ALTERNATIVE_NAMES, Der.octets(Der.sequence(encoded))));
  }

  /** A certificate, with a P-256 key, by which Kubernetes knows a client as this user. */
  public Issued client(String user, String... groups) {
    return client(newKeys(), user, groups);
  }

  /** As {@link #client(String, String...)}, for a key of any type. */
  public Issued client(KeyPair clientKeys, String user, String... groups) {
    StringBuilder subject = new StringBuilder("CN=" + Rdn.escapeValue(user));
    for (String group : groups) {
      subject.append(",O=").append(Rdn.escapeValue(group));
    }
    return issue(
        clientKeys,
        subject.toString(),
        Der.sequence(BASIC_CONSTRAINTS, Der.octets(Der.sequence())));
  }

  /** TLS settings that trust this authority alone and present no certificate. */
  public SSLContext sslContext() {
    return sslContext(null);
  }

  /** A certificate and its private key. */
  public final class Issued {
    private final X509Certificate leaf;
    private final PrivateKey key;

    private Issued(X509Certificate leaf, PrivateKey key) {
      this.leaf = leaf;
      this.key = key;
    }

    /** The certificate. */
    public String certificatePem() {
      return pem(leaf);
    }

    /** The private key, in PKCS #8. */
    public String keyPem() {
      return pem("PRIVATE KEY", key.getEncoded());
    }

    /** TLS settings that present this certificate and trust its authority alone. */
    public SSLContext sslContext() {
      return CertificateAuthority.this.sslContext(this);
    }
  }

  private SSLContext sslContext(@Nullable Issued identity) {
    try {
      char[] password = new char[0];
      // JKS, since PKCS #12 spends a long time encrypting a key that never leaves memory.
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setCertificateEntry("authority", certificate);
      if (identity != null) {
        store.setKeyEntry("self", identity.key, password, new Certificate[] {identity.leaf});
      }
      KeyManagerFactory own =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      own.init(store, password);
      TrustManagerFactory trusted =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trusted.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private Issued issue(KeyPair subjectKeys, String subject, byte[] extension) {
    return new Issued(
        sign(new X500Principal(subject), subjectKeys.getPublic(), extension),
        subjectKeys.getPrivate());
  }

  /** Lays out and signs a certificate as RFC 5280, section 4.1, defines it. */
  private X509Certificate sign(X500Principal subject, PublicKey key, byte[] extension) {
    Instant now = Instant.now();
    byte[] content =
        Der.sequence(
            Der.value(0xa0, Der.integer(BigInteger.TWO)),
            Der.integer(new BigInteger(127, ThreadLocalRandom.current())),
            ECDSA_WITH_SHA256,
            name.getEncoded(),
            Der.sequence(
                Der.time(now.minus(Duration.ofDays(1))), Der.time(now.plus(Duration.ofDays(365)))),
            subject.getEncoded(),
            key.getEncoded(),
            Der.value(0xa3, Der.sequence(extension)));
    try {
      Signature signature = Signature.getInstance("SHA256withECDSA");
      signature.initSign(keys.getPrivate());
      signature.update(content);
      byte[] signed = Der.sequence(content, ECDSA_WITH_SHA256, Der.bits(signature.sign()));
      return (X509Certificate)
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(signed));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] alternativeName(String name) {
    return InetAddresses.isInetAddress(name)
        ? Der.value(0x87, InetAddresses.forString(name).getAddress())
        : Der.value(0x82, name.getBytes(UTF_8));
  }

  private static KeyPair newKeys() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String pem(X509Certificate certificate) {
    try {
      return pem("CERTIFICATE", certificate.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String pem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }
}
