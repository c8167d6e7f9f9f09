package dev.lull.crd;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Bounds the characters of a string, the items of a list or the entries of a map. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.TYPE_USE})
public @interface Size {
  /** The least size. */
  int min() default 0;

  /** The greatest size. */
  int max() default Integer.MAX_VALUE;
}
