package dev.lull.crd;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A column of {@code kubectl get}, on a {@link Crd} record. Its type is that of its field. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(Column.Repeated.class)
public @interface Column {
  /** The heading. */
  String name();

  /**
   * The field, as a JSONPath: {@code .spec.replicas}, or {@code
   * .status.conditions[?(@.type=='Ready')].status}.
   */
  String path();

  /** Whether only {@code -o wide} shows it. */
  boolean wide() default false;

  /** Holds repeated annotations. The compiler writes it. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE)
  @interface Repeated {
    /** The annotations, in order. */
    Column[] value();
  }
}
