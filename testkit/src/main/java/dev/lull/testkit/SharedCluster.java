package dev.lull.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Has JUnit pass {@link TestCluster#shared} to a parameter of a constructor, test or lifecycle
 * method.
 *
 * <pre>
 * &#64;Test void servesASite(&#64;SharedCluster TestCluster cluster) { ... }
 * </pre>
 */
@Documented
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(SharedClusterResolver.class)
public @interface SharedCluster {
  /** The cluster's name. */
  String value() default "default";
}
