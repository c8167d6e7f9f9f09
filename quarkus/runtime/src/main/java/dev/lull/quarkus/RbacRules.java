package dev.lull.quarkus;

import dev.lull.RbacRule;
import dev.lull.model.Key;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** A bean that derives the application's rights. It needs no cluster and no running manager. */
public final class RbacRules {
  private final Supplier<List<RbacRule>> rules;

  RbacRules(Supplier<List<RbacRule>> rules) {
    this.rules = rules;
  }

  /** The least rights that the controllers and the Lease need. */
  public List<RbacRule> list() {
    return rules.get();
  }

  /** The roles and bindings that give them to a ServiceAccount, and that are called like it. */
  public String yaml(Key serviceAccount) {
    return RbacRule.manifests(serviceAccount.name(), serviceAccount, list()).stream()
        .map(new YAMLMapper()::writeValueAsString)
        .collect(Collectors.joining());
  }
}
