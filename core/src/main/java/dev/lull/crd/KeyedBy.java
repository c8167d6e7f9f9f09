package dev.lull.crd;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a list of records a map: no two items have the same keys, and server-side apply merges item
 * by item. Otherwise a {@code List} is replaced as a whole, and a {@code Set} is merged by value.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.TYPE_USE})
public @interface KeyedBy {
  /** The fields that identify an item. */
  String[] value();
}
