package dev.lull.crd;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says that this project defines the kind, so that its CustomResourceDefinition is generated. The
 * record also needs {@link dev.lull.model.ApiKind}. Records of one group and kind are the versions
 * of one CRD.
 *
 * <p>Leave it off a record that stands for somebody else's kind: applying the generated CRD would
 * replace the real one.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Crd {
  /** Other names that kubectl accepts for the resource. */
  String[] shortNames() default {};

  /** Groups of resources that include this one, such as {@code all}. */
  String[] categories() default {};

  /** Whether objects are stored in this version. Set it on exactly one of several versions. */
  boolean storage() default false;

  /** Whether clients may use this version. */
  boolean served() default true;

  /** If not empty, the version is deprecated, and its clients get this warning. */
  String deprecated() default "";
}
