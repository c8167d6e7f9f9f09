package dev.lull.agent.config;

import com.google.common.base.Ascii;

/**
 * One row of {@link Settings}.
 *
 * @param name its key in the file
 * @param byDefault as it would be typed; empty if there is none
 * @param <T> the type of its value
 */
public record Setting<T>(String name, Form<T> form, String byDefault, String help) {
  /** Such as {@code --log-format}. */
  public String flag() {
    return "--" + name;
  }

  /** Such as {@code LULL_LOG_FORMAT}. */
  public String variable() {
    return "LULL_" + Ascii.toUpperCase(name).replace('-', '_');
  }
}
