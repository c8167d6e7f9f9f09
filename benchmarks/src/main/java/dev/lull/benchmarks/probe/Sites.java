package dev.lull.benchmarks.probe;

/**
 * What the two operators of Sites share. A Site names a Deployment, and its status repeats how many
 * of that Deployment's replicas are ready.
 */
public final class Sites {
  /** Holds the Sites and their Deployments. */
  public static final String NAMESPACE = "sites";

  private final Tally reconciles = new Tally();
  private final Tally writes = new Tally();

  /** What a user asks for. */
  public record Spec(String deployment, String host, String title) {}

  /** What the operator reports. */
  public record Status(long observedGeneration, int readyReplicas, String url) {
    /** The status of a Site with this generation and spec. */
    public static Status of(long generation, Spec spec, int readyReplicas) {
      return new Status(generation, readyReplicas, "https://" + spec.host());
    }
  }

  /** For the operator: a reconcile has ended. */
  public void reconciled(boolean wrote) {
    reconciles.add();
    if (wrote) {
      writes.add();
    }
  }

  /** Answers {@code reconciled N} and {@code wrote N}, each once its count is reached. */
  public void serve() {
    new Probe().on("reconciled", reconciles::await).on("wrote", writes::await).serve();
  }
}
