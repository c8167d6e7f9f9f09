package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Strings;
import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cluster that the hub pushes to, or that pulls from the hub. */
@ApiKind(group = FleetApi.GROUP, version = FleetApi.VERSION)
public record MemberCluster(Metadata metadata, Spec spec, MemberStatus status) {
  public MemberCluster {
    status = Defaults.record(status, MemberStatus.class);
  }

  /** The labels that selectors and overrides see: its own, and its name. */
  public Map<String, String> selectorLabels() {
    Map<String, String> labels = new HashMap<>(metadata.labels());
    labels.put(FleetApi.MEMBER_NAME_LABEL, metadata.name());
    return labels;
  }

  /** The properties that selectors and sorters see. A declared one beats an observed one. */
  public Map<String, String> selectorProperties() {
    Map<String, String> properties = new HashMap<>(status.properties());
    properties.putAll(spec.properties());
    return properties;
  }

  /**
   * How to reach the member, and what the scheduler should know of it.
   *
   * @param mode {@code Push} or {@code Pull}
   * @param kubeconfigSecret null if it pulls
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Spec(
      String mode,
      @Nullable SecretReference kubeconfigSecret,
      List<Taint> taints,
      Map<String, String> properties) {
    public Spec {
      mode = requireNonNullElse(mode, "Push");
      taints = Defaults.list(taints);
      properties = Defaults.map(properties);
    }

    /** Whether an agent on the member fetches its work. The hub then has no credential of it. */
    public boolean pulls() {
      return mode.equals("Pull");
    }
  }

  /** An entry of a Secret in the agent's namespace. */
  public record SecretReference(String name, String key) {
    public SecretReference {
      key = Strings.isNullOrEmpty(key) ? "kubeconfig" : key;
    }
  }

  /** Keeps away the placements that do not tolerate it. */
  public record Taint(String key, String value, String effect) {
    public Taint {
      value = Defaults.text(value);
      effect = requireNonNullElse(effect, "NoSchedule");
    }

    /** Whether it also moves the placements that are there. */
    public boolean evicts() {
      return effect.equals("NoExecute");
    }

    @Override
    public String toString() {
      return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }
  }
}
