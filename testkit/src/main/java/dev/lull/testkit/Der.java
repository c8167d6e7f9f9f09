package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;

/** As much of ASN.1's DER as a certificate needs. The JDK reads certificates but makes none. */
final class Der {
  private Der() {}

  static byte[] value(int tag, byte[]... parts) {
    byte[] content = Bytes.concat(parts);
    int length = content.length;
    checkArgument(length < 1 << 16, "Too long for a certificate: %s bytes", length);
    byte[] header;
    if (length < 1 << 7) {
      header = new byte[] {(byte) tag, (byte) length};
    } else if (length < 1 << 8) {
      header = new byte[] {(byte) tag, (byte) 0x81, (byte) length};
    } else {
      header = new byte[] {(byte) tag, (byte) 0x82, (byte) (length >> 8), (byte) length};
    }
    return Bytes.concat(header, content);
  }

  static byte[] sequence(byte[]... parts) {
    return value(0x30, parts);
  }

  static byte[] integer(BigInteger number) {
    return value(0x02, number.toByteArray());
  }

  static byte[] bits(byte[] bytes) {
    return value(0x03, new byte[] {0}, bytes);
  }

  static byte[] octets(byte[] bytes) {
    return value(0x04, bytes);
  }

  /** An object identifier, from the hexadecimal digits of its encoding. */
  static byte[] identifier(String hex) {
    return value(0x06, HexFormat.of().parseHex(hex));
  }

  static byte[] yes() {
    return value(0x01, new byte[] {(byte) 0xff});
  }

  /** UTCTime, which serves until 2049. */
  static byte[] time(Instant instant) {
    return value(
        0x17,
        DateTimeFormatter.ofPattern("yyMMddHHmmss'Z'", Locale.ROOT)
            .format(instant.atOffset(ZoneOffset.UTC))
            .getBytes(UTF_8));
  }
}
