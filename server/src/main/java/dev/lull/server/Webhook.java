package dev.lull.server;

import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Code that the API server calls while it handles a request. Add it to an {@link Operator}.
 *
 * <p>Its types are records with {@link dev.lull.model.ApiKind}, or a client's model classes. It
 * runs on every replica, for several requests at once, and must have no side effects.
 */
public sealed interface Webhook permits AdmissionWebhook, ConversionWebhook {
  /** Checks each object that is created or updated. */
  static <T> AdmissionWebhook validating(Class<T> type, Validator<T> validator) {
    return new AdmissionWebhook(
        new AdmissionHandler<>(
            new ModelType<>(type),
            /* mutates= */ false,
            (object, admission) -> {
              validator.validate(object, admission);
              return object;
            }));
  }

  /**
   * Changes each object that is created or updated. Only what the function changes is patched, so
   * fields that the class lacks stay.
   */
  static <T> AdmissionWebhook mutating(Class<T> type, UnaryOperator<T> mutation) {
    return mutating(type, (object, admission) -> mutation.apply(object));
  }

  /** As {@link #mutating(Class, UnaryOperator)}, for a mutation that looks at the request. */
  static <T> AdmissionWebhook mutating(Class<T> type, Mutator<T> mutator) {
    return new AdmissionWebhook(
        new AdmissionHandler<>(new ModelType<>(type), /* mutates= */ true, mutator));
  }

  /**
   * Converts between two versions of a custom kind. With more versions, add one for each further
   * version, and Lull chains them. Metadata is kept, and so is what the other version cannot hold.
   *
   * @throws IllegalArgumentException unless the classes are two versions of one kind
   */
  static <A, B> Webhook converting(
      Class<A> older, Class<B> newer, Function<A, B> toNewer, Function<B, A> toOlder) {
    return ConversionWebhook.of(new ModelType<>(older), new ModelType<>(newer), toNewer, toOlder);
  }

  /**
   * Decides whether an object is allowed.
   *
   * @param <T> the object's class
   */
  @FunctionalInterface
  interface Validator<T> {
    /** Allows the object, unless it calls {@link Admission#reject} or throws. */
    void validate(T object, Admission<T> admission) throws Exception;
  }

  /**
   * Changes an object before it is validated and stored.
   *
   * @param <T> the object's class
   */
  @FunctionalInterface
  interface Mutator<T> {
    /** Returns the object as it is to be stored: a copy, or the same one, changed or not. */
    T mutate(T object, Admission<T> admission) throws Exception;
  }
}
