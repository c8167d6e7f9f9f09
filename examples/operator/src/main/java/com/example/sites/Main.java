package com.example.sites;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.model.Key;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Runs the operator, or prints what a cluster needs for it. */
public final class Main {
  static final String NAME = "site-operator";

  private Main() {}

  /** Takes {@code run} or {@code manifests}. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    switch (String.join(" ", arguments)) {
      case "run" -> {
        try (Manager manager = operator().start()) {
          manager.awaitShutdown();
        }
      }
      case "manifests" -> System.out.print(manifests());
      default -> {
        System.err.println("Usage: java -jar site-operator.jar run|manifests");
        System.exit(2);
      }
    }
  }

  static Manager.Builder operator() {
    return Manager.builder().leaderElection(Sites.NAMESPACE, NAME).add(new Sites());
  }

  /** The CRD, a namespace and a ServiceAccount, then the roles that follow from the code. */
  static String manifests() throws IOException {
    Key serviceAccount = Key.of(Sites.NAMESPACE, NAME);
    List<ObjectNode> roles = RbacRule.manifests(NAME, serviceAccount, operator().rbacRules());
    return Resources.toString(Resources.getResource(Main.class, "install.yaml"), UTF_8)
        + roles.stream().map(new YAMLMapper()::writeValueAsString).collect(Collectors.joining());
  }
}
