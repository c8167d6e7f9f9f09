package dev.lull.server;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The request that a validator or mutator is asked about, and its answer.
 *
 * @param <T> the object's class
 */
public final class Admission<T> {
  /** What is being done to the object. */
  public enum Operation {
    /** It is new. */
    CREATE,
    /** It is replaced, patched or applied. */
    UPDATE,
    /** It is deleted. The validator is given the stored object. */
    DELETE
  }

  /**
   * Who sent the request.
   *
   * @param name such as {@code system:serviceaccount:shop:deployer}
   */
  public record User(String name, List<String> groups) {
    /** Copies the groups. */
    public User {
      groups = List.copyOf(groups);
    }
  }

  /**
   * One reason to refuse the request.
   *
   * @param field such as {@code spec.ports[0].name}; empty for the whole object
   */
  public record Rejection(String field, String message) {
    @Override
    public String toString() {
      return field.isEmpty() ? message : field + ": " + message;
    }
  }

  private static final User NOBODY = new User("", List.of());

  private final Operation operation;
  private final @Nullable T old;
  private final User user;
  private final boolean dryRun;
  private final List<Rejection> rejections = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /** Any request, for a test that calls a validator or mutator directly. */
  public Admission(Operation operation, @Nullable T old, User user, boolean dryRun) {
    this.operation = operation;
    this.old = old;
    this.user = user;
    this.dryRun = dryRun;
  }

  /** For a test: a create, by a user with no name. */
  public static <T> Admission<T> ofCreate() {
    return new Admission<>(Operation.CREATE, null, NOBODY, false);
  }

  /** For a test: an update of this object, by a user with no name. */
  public static <T> Admission<T> ofUpdate(T old) {
    return new Admission<>(Operation.UPDATE, old, NOBODY, false);
  }

  /** What is being done. */
  public Operation operation() {
    return operation;
  }

  /**
   * The stored object. Empty for a create, and for an update that repairs an object which did not
   * fit the class.
   */
  public Optional<T> old() {
    return Optional.ofNullable(old);
  }

  /** Who sent the request. */
  public User user() {
    return user;
  }

  /** Whether nothing will be stored. */
  public boolean dryRun() {
    return dryRun;
  }

  /** Shows the user a warning, whether the request is allowed or not. */
  public void warn(String message) {
    warnings.add(message);
  }

  /**
   * Refuses the request. It returns, so that the user learns of every fault at once.
   *
   * @param field such as {@code spec.ports[0].name}; empty for the whole object
   */
  public void reject(String field, String message) {
    rejections.add(new Rejection(field, message));
  }

  /** {@link #reject Rejects} the request unless the condition holds. */
  public void require(boolean condition, String field, String message) {
    if (!condition) {
      reject(field, message);
    }
  }

  /** The rejections so far. */
  public List<Rejection> rejections() {
    return List.copyOf(rejections);
  }

  /** The warnings so far. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }
}
