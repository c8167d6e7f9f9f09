package dev.lull.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a record a Kubernetes type. The record needs a component {@code metadata} of type {@link
 * Metadata}, and declares only the other fields that it cares about.
 *
 * <p>Null components are not sent. A primitive is always sent, even as 0 or false.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface ApiKind {
  /** The API group; empty for the core group. */
  String group() default "";

  /** The version, such as {@code v1}. */
  String version();

  /** The kind; by default the record's simple name. */
  String kind() default "";

  /** The resource name for RBAC rules; by default the kind's lower-case English plural. */
  String plural() default "";

  /** Whether objects of this custom kind have no namespace. Lull knows that of built-in kinds. */
  boolean clusterScoped() default false;
}
