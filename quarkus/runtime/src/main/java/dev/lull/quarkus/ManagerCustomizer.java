package dev.lull.quarkus;

import dev.lull.Manager;

/**
 * A bean that changes the manager's settings. Several run by their {@code @Priority}, highest
 * first.
 */
@FunctionalInterface
public interface ManagerCustomizer {
  /** Runs once, after the properties and the controllers have been given to the builder. */
  void customize(Manager.Builder builder);
}
