package dev.lull.crd;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says what a string holds, so that the API server checks it. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.TYPE_USE})
public @interface Format {
  /**
   * {@code quantity}, {@code int-or-string} (on a {@code JsonNode}), or a format that the server
   * knows, such as {@code hostname}, {@code uri}, {@code cidr} or {@code duration}.
   */
  String value();
}
