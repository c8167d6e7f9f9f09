package dev.lull.controllers.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Overrides make members differ, and roll out like any other change. */
class OverridingTest extends FleetScenario {
  static String rule(String member, String action) {
    String terms =
        member.isEmpty()
            ? ""
            : "{labelSelector: {matchLabels: {kubernetes-fleet.io/member-name: " + member + "}}}";
    return "{clusterSelector: {clusterSelectorTerms: [%s]}, %s}".formatted(terms, action);
  }

  static String set(String path, String value) {
    return "jsonPatchOverrides: [{op: add, path: %s, value: '%s'}]".formatted(path, value);
  }

  @Test
  void clusterOverridesApplyFirstVariablesAreFilledInAndARestartWritesNothing() {
    hub.patch("MemberCluster", "east", "metadata: {labels: {region: us}}");
    hub.putConfig("config", "hub");
    hub.apply(
        "ClusterResourceOverride",
        namespace,
        "spec: {clusterResourceSelectors: [%s], policy: {overrideRules: [%s]}}"
            .formatted(
                selector("Namespace", "name: $NS"),
                rule("", set("/metadata/labels/at", "${MEMBER-CLUSTER-NAME}"))));
    override(
        rule("east", set(Side.VALUE, "in ${MEMBER-CLUSTER-LABEL-KEY-region}")),
        rule("west", set("/metadata/labels/at", "own")),
        rule("north", "overrideType: Delete"));
    testbed.awaitSeen("MemberCluster", "ClusterResourceOverride", "ResourceOverride");

    place("", "ConfigMap").awaitReady();

    assertThat(members)
        .extracting(member -> member.config("config"))
        .containsExactly("in us", "hub", "");
    assertThat(members)
        .extracting(member -> member.text("ConfigMap", "config", "/metadata/labels/at"))
        .containsExactly("east", "own", "");
    assertRestartWritesNothing();

    hub.patch("MemberCluster", "east", "metadata: {labels: {region: eu}}");
    east.awaitConfig("config", "in eu");
    override(rule("west", "overrideType: Delete"));
    east.awaitConfig("config", "hub");
    west.awaitAbsent("ConfigMap", "config");
    north.awaitConfig("config", "hub");
  }

  @Test
  void aMissingLabelFailsItsMemberAndStopsTheRollout() {
    hub.putConfig("config", "hub");
    Placed placed = place("", "ConfigMap").awaitReady();

    override(rule("", set(Side.VALUE, "${MEMBER-CLUSTER-LABEL-KEY-region}")));

    placed.awaitMember(east, "OverrideFailed", "no label region");
    assertThat(placed.status().totals().updated()).isEqualTo(1);
    assertThat(members).allMatch(member -> member.config("config").equals("hub"));
  }

  private void override(String... rules) {
    hub.apply(
        "ResourceOverride",
        "override",
        "spec: {resourceSelectors: [%s], policy: {overrideRules: [%s]}}"
            .formatted(selector("ConfigMap", "name: config"), String.join(", ", rules)));
  }
}
