package com.example.quarkus;

import dev.lull.Manager;
import dev.lull.quarkus.ManagerCustomizer;
import jakarta.inject.Singleton;

/** Sets what a property cannot. */
@Singleton
class Tuning implements ManagerCustomizer {
  @Override
  public void customize(Manager.Builder builder) {
    builder.workers(3 * Runtime.getRuntime().availableProcessors());
  }
}
