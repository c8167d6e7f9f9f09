package dev.lull.spring;

import dev.lull.Manager;

/** A bean that changes the manager's settings. Several run by their {@code @Order}. */
@FunctionalInterface
public interface ManagerCustomizer {
  /** Runs once, after the properties and the controllers have been given to the builder. */
  void customize(Manager.Builder builder);
}
