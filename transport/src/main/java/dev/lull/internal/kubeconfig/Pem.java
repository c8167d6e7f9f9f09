package dev.lull.internal.kubeconfig;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Certificates and private keys in PEM. Text around the blocks is passed over. */
final class Pem {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----([^-]*+)-----END ");
  private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};
  private static final int OCTET_STRING = 0x04;
  private static final int SEQUENCE = 0x30;

  private Pem() {}

  /** The certificates in text that came from a field. There must be at least one. */
  static List<X509Certificate> certificates(Section source, String field, String pem) {
    List<X509Certificate> certificates = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
        if (block.group(1).equals("CERTIFICATE")) {
          certificates.add(
              (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der(block))));
        }
      }
    } catch (CertificateException | IllegalArgumentException e) {
      throw source.invalid(field, "holds a damaged certificate");
    }
    source.check(!certificates.isEmpty(), field, "holds no PEM certificate");
    return certificates;
  }

  /** The private half of {@code publicKey}, from PKCS#8, PKCS#1 (RSA) or SEC 1 (EC). */
  static PrivateKey privateKey(Section source, String field, String pem, PublicKey publicKey) {
    if (pem.contains("BEGIN ENCRYPTED") || pem.contains("4,ENCRYPTED")) {
      throw source.invalid(field, "is encrypted, which is not supported");
    }
    for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
      if (block.group(1).endsWith("PRIVATE KEY")) {
        try {
          byte[] pkcs8 =
              block.group(1).equals("PRIVATE KEY") ? der(block) : toPkcs8(der(block), publicKey);
          return KeyFactory.getInstance(publicKey.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
          throw source.invalid(field, "is damaged, or is not the certificate's key");
        }
      }
    }
    throw source.invalid(field, "holds no PEM private key");
  }

  private static byte[] der(Matcher block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }

  /**
   * The JDK reads only PKCS#8, which is the older forms behind an algorithm identifier. The public
   * key starts with that same identifier, curve included.
   */
  private static byte[] toPkcs8(byte[] bareKey, PublicKey publicKey) {
    byte[] info = publicKey.getEncoded();
    int start = 2 + (info[1] < 0 ? info[1] & 0x7F : 0);
    byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    return element(SEQUENCE, Bytes.concat(VERSION_ZERO, algorithm, element(OCTET_STRING, bareKey)));
  }

  private static byte[] element(int tag, byte[] content) {
    int length = content.length;
    byte[] header;
    if (length < 0x80) {
      header = new byte[] {(byte) tag, (byte) length};
    } else if (length < 0x100) {
      header = new byte[] {(byte) tag, (byte) 0x81, (byte) length};
    } else {
      header = new byte[] {(byte) tag, (byte) 0x82, (byte) (length >> 8), (byte) length};
    }
    return Bytes.concat(header, content);
  }
}
