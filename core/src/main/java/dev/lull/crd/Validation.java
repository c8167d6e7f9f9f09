package dev.lull.crd;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A CEL rule that the API server checks, on a field or a record. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.TYPE_USE})
@Repeatable(Validation.Repeated.class)
public @interface Validation {
  /**
   * An expression on {@code self}, such as {@code self.min <= self.max}. One that also names {@code
   * oldSelf}, such as {@code self == oldSelf}, is checked only when there is an old value.
   */
  String rule();

  /** What a client is told if the rule fails. */
  String message() default "";

  /** An expression that gives the message, such as {@code 'at most ' + string(self.max)}. */
  String messageExpression() default "";

  /** Checks the rule even with no old value; {@code oldSelf} is then a CEL optional. */
  boolean optionalOldSelf() default false;

  /** Holds repeated annotations. The compiler writes it. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.FIELD, ElementType.TYPE_USE})
  @interface Repeated {
    /** The annotations, in order. */
    Validation[] value();
  }
}
