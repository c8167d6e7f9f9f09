package dev.lull.testkit;

import com.google.common.base.Strings;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Conditions for {@link Relay#on}, to be joined with {@code and} and {@code or}. A resource is
 * named as in RBAC: {@code pods}, or {@code pods/status}.
 */
public final class Match {
  private static final Set<String> WRITES = Set.of("POST", "PUT", "PATCH", "DELETE");

  /** After a namespace's name, {@code status} and {@code finalize} are its own subresources. */
  private static final Pattern RESOURCE =
      Pattern.compile(
          "/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/[^/]++(?!/(?:status|finalize)$))?"
              + "(?<plural>/[^/]+)(?<name>/[^/]+)?(?<sub>/[^/]+)?");

  private Match() {}

  /** Every request. */
  public static Predicate<Call> any() {
    return call -> true;
  }

  /** A watch of this resource. */
  public static Predicate<Call> watch(String resource) {
    return resource(resource).and(Call::isWatch);
  }

  /** A LIST of this resource, or one page of one. */
  public static Predicate<Call> list(String resource) {
    return read(resource).and(call -> !isNamed(call));
  }

  /** A read of one object of this resource. */
  public static Predicate<Call> get(String resource) {
    return read(resource).and(Match::isNamed);
  }

  /** Any create, update, patch or delete. */
  public static Predicate<Call> write() {
    return call -> WRITES.contains(call.method());
  }

  /** A write to this resource. */
  public static Predicate<Call> write(String resource) {
    return resource(resource).and(write());
  }

  /** Any request for this resource. */
  public static Predicate<Call> resource(String resource) {
    return call -> {
      Matcher parts = RESOURCE.matcher(call.path());
      return parts.matches()
          && (parts.group("plural") + Strings.nullToEmpty(parts.group("sub")))
              .equals("/" + resource);
    };
  }

  /** A request with this HTTP method. */
  public static Predicate<Call> method(String method) {
    return call -> call.method().equals(method);
  }

  /** A request whose whole path matches this regular expression. */
  public static Predicate<Call> path(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return call -> pattern.matcher(call.path()).matches();
  }

  /** A request with this query parameter, such as {@code continue}. */
  public static Predicate<Call> query(String name) {
    return call -> call.query(name).isPresent();
  }

  private static Predicate<Call> read(String resource) {
    return resource(resource).and(method("GET")).and(call -> !call.isWatch());
  }

  private static boolean isNamed(Call call) {
    Matcher parts = RESOURCE.matcher(call.path());
    return parts.matches() && parts.group("name") != null;
  }
}
