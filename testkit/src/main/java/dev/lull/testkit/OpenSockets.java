package dev.lull.testkit;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Describes this process's TCP sockets, but for the testkit's, from Linux's /proc. */
final class OpenSockets {
  private static final Path SELF = Path.of("/proc/self");

  private OpenSockets() {}

  static Map<String, String> byId() {
    Map<String, String> sockets = new HashMap<>();
    List<Path> tables =
        Stream.of("net/tcp", "net/tcp6").map(SELF::resolve).filter(Files::exists).toList();
    if (tables.isEmpty()) {
      return sockets;
    }
    try {
      // The tables list the sockets of every process.
      Set<String> descriptors = descriptors();
      for (Path table : tables) {
        for (String row : Iterables.skip(Files.readAllLines(table), 1)) {
          List<String> columns = Splitter.on(' ').omitEmptyStrings().splitToList(row);
          int local = port(columns.get(1));
          int remote = port(columns.get(2));
          String id = "socket:[" + columns.get(9) + "]";
          if (descriptors.contains(id) && !TestkitResources.isSocket(local, remote)) {
            sockets.put(id, "port " + local + (remote == 0 ? ", listening" : " to port " + remote));
          }
        }
      }
      return sockets;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Set<String> descriptors() throws IOException {
    Set<String> targets = new HashSet<>();
    try (DirectoryStream<Path> links = Files.newDirectoryStream(SELF.resolve("fd"))) {
      for (Path link : links) {
        try {
          targets.add(Files.readSymbolicLink(link).toString());
        } catch (NoSuchFileException e) {
          // It was closed while we looked.
        }
      }
    }
    return targets;
  }

  private static int port(String address) {
    return Integer.parseInt(address.substring(address.indexOf(':') + 1), 16);
  }
}
