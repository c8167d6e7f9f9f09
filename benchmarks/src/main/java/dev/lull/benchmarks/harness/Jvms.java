package dev.lull.benchmarks.harness;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One JVM for each of several contenders, which end together. */
public final class Jvms implements AutoCloseable {
  private final Map<Contender, Jvm> jvms = new LinkedHashMap<>();

  /** Takes over a JVM. */
  @CanIgnoreReturnValue
  public Jvm add(Contender contender, Jvm jvm) {
    jvms.put(contender, jvm);
    return jvm;
  }

  /** In the order in which they were added. */
  public Set<Map.Entry<Contender, Jvm>> all() {
    return jvms.entrySet();
  }

  @Override
  public void close() {
    jvms.values().forEach(Jvm::close);
  }
}
