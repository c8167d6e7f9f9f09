package dev.lull.benchmarks.probe;

import java.util.List;
import java.util.Map;

/** The spec of the varied set's custom resource, in a form that Jackson and Gson can both fill. */
public final class RouteSpec {
  public List<String> hostnames = List.of();
  public List<Rule> rules = List.of();

  /** Where one path leads. */
  public static final class Rule {
    public String path = "";
    public int timeoutSeconds;
    public Map<String, String> headers = Map.of();
    public List<Backend> backends = List.of();
  }

  /** One Service behind a path. */
  public static final class Backend {
    public String name = "";
    public int port;
    public int weight;
  }
}
