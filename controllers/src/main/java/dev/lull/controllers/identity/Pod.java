package dev.lull.controllers.identity;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.InetAddresses;
import dev.lull.Source;
import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The little of a Pod that is cached. */
@ApiKind(version = "v1")
record Pod(Metadata metadata, Spec spec, Status status) {
  /** Pods that have not finished. One that finishes looks deleted. */
  static final Source<Pod> SOURCE =
      Source.of(Pod.class)
          .whereNot("status.phase", "Succeeded")
          .whereNot("status.phase", "Failed")
          .keeping("/spec/nodeName", "/spec/hostNetwork", "/status/podIP", "/status/podIPs");

  record Spec(@Nullable String nodeName, boolean hostNetwork) {}

  record Status(@Nullable String podIP, List<Ip> podIPs) {
    Status {
      podIPs = requireNonNullElse(podIPs, List.of());
    }
  }

  record Ip(String ip) {}

  Pod {
    status = requireNonNullElse(status, new Status(null, List.of()));
  }

  /** One text for all spellings of an address, without the zone that a socket may add. */
  static String canonical(InetAddress address) {
    return HexFormat.of().formatHex(address.getAddress());
  }

  /** The addresses that are this Pod's alone: none on the host's network. */
  Set<String> addresses() {
    if (spec.hostNetwork()) {
      return Set.of();
    }
    return Stream.concat(Stream.of(status.podIP()), status.podIPs().stream().map(Ip::ip))
        .filter(ip -> ip != null && InetAddresses.isInetAddress(ip))
        .map(ip -> canonical(InetAddresses.forString(ip)))
        .collect(Collectors.toSet());
  }
}
