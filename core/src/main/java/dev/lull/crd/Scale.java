package dev.lull.crd;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives a {@link Crd} record the scale subresource, for {@code kubectl scale} and autoscalers. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Scale {
  /** The integer field that holds the wanted number of replicas. */
  String spec() default ".spec.replicas";

  /** The integer field that holds the observed number. */
  String status() default ".status.replicas";

  /** The string field that holds the Pods' label selector. An autoscaler needs one. */
  String selector() default "";
}
