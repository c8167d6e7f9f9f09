package dev.lull.server;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CertificateFilesTest {
  private final ServingCertificate first = Issuer.issue(Set.of("a"), Instant.now()).serving();
  private final ServingCertificate second = Issuer.issue(Set.of("b"), Instant.now()).serving();
  private final List<ServingCertificate> served = new ArrayList<>();

  @TempDir Path folder;

  /** Lays the files out as the kubelet does, which swaps one link to update them all. */
  static void mount(Path folder, ServingCertificate pair) throws IOException {
    Path version = Files.createTempDirectory(folder, "..version");
    Files.writeString(version.resolve("tls.crt"), Pem.of(pair.chain()));
    Files.writeString(version.resolve("tls.key"), Pem.of(pair.key()));
    Path link = Files.createSymbolicLink(folder.resolve("..new"), version.getFileName());
    Files.move(link, folder.resolve("..data"), ATOMIC_MOVE);
    for (String name : List.of("tls.crt", "tls.key")) {
      if (!Files.exists(folder.resolve(name))) {
        Files.createSymbolicLink(folder.resolve(name), Path.of("..data", name));
      }
    }
  }

  @Test
  void waitsForTheFilesAndFollowsASwappedLink() throws IOException {
    CertificateFiles files = new CertificateFiles(folder, served::add);
    assertThat(files.pending().orElseThrow()).contains("tls.crt", "NoSuchFile");

    mount(folder, first);
    files.reload();
    files.reload();
    mount(folder, second);
    files.reload();

    assertThat(files.pending()).isEmpty();
    assertThat(served).containsExactly(first, second);
  }

  @Test
  void aHalfWrittenPairIsPassedOver() throws IOException {
    mount(folder, first);
    CertificateFiles files = new CertificateFiles(folder, served::add);
    String key = Pem.of(second.key());

    Files.writeString(folder.resolve("tls.crt"), Pem.of(second.chain()));
    files.reload();
    Files.writeString(folder.resolve("tls.key"), key.substring(0, key.length() / 2));
    files.reload();
    assertThat(served).containsExactly(first);
    assertThat(files.pending()).isEmpty();

    Files.writeString(folder.resolve("tls.key"), key);
    files.reload();
    assertThat(served).containsExactly(first, second);
  }

  @Test
  void readsThePkcs1KeysThatCertManagerWrites() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(1024);
    PrivateKey key = generator.generateKeyPair().getPrivate();
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(key);
    }

    assertThat(text.toString()).contains("BEGIN RSA PRIVATE KEY");
    assertThat(Pem.key(text.toString())).isEqualTo(key);
  }
}
