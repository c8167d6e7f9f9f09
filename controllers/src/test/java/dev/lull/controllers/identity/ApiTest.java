package dev.lull.controllers.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import dev.lull.Manager;
import dev.lull.model.Json;
import dev.lull.model.Metadata;
import dev.lull.testkit.ArchitectureRules;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class ApiTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Identity | {serviceAccountName: a, audiences: [a], tokenSeconds: 599} | tokenSeconds",
        "Identity | {serviceAccountName: a, audiences: []} | spec.audiences",
        "Identity | {serviceAccountName: a, audiences: ['a,b']} | spec.audiences[0]",
        "Identity | {serviceAccountName: other/a, audiences: [a]} | serviceAccountName",
        "IdentityBinding | {identity: a} | spec.podSelector",
        "IdentityBinding | {identity: a, podSelector: {}} | every Pod",
        "IdentityBinding | {identity: a, podSelector: {matchLabels: {}}} | every Pod",
        "IdentityBinding | {identity: other/a, podSelector: {matchLabels: {a: b}}} | spec.identity",
        "IdentityException | {podSelector: {matchExpressions: [{key: a, operator: Is}]}} | operator"
      })
  void theServerRefusesABadSpec(String kind, String spec, String named) {
    AgentScenario.install();
    Tenant tenant = new Tenant(AgentScenario.cluster.admin(), "default");
    assertThatThrownBy(() -> tenant.apply(kind, "bad", spec))
        .hasMessageContaining("is invalid")
        .hasMessageContaining(named);
  }

  @Test
  void tokensAreGrantedByNamespaceAndNoPodMayBeWritten() {
    assertThat(rights(Optional.empty()))
        .containsExactlyInAnyOrder(
            "get list watch pods",
            "get list watch serviceaccounts",
            "get list watch identities",
            "get list watch identitybindings",
            "get list watch identityexceptions",
            "create delete get list patch watch assignedidentities",
            "create events",
            "patch identities/status",
            "patch identitybindings/status",
            "create serviceaccounts/token in shop",
            "create serviceaccounts/token in bank");
  }

  @Test
  void aNodesInstanceMayOnlyReadAndRequestTokens() {
    assertThat(rights(Optional.of("one")))
        .filteredOn(right -> !right.startsWith("get list watch "))
        .containsExactlyInAnyOrder(
            "create serviceaccounts/token in shop", "create serviceaccounts/token in bank");
  }

  @Test
  void noSettingWidensTheGrantToTheCluster() {
    for (String namespace : List.of("", "*", "a,b")) {
      assertThatThrownBy(
              () -> new IdentitySettings(Set.of(namespace), Optional.empty(), Optional.empty()))
          .hasMessageContaining("not a namespace's name");
    }
    assertThatThrownBy(() -> new IdentitySettings(Set.of(), Optional.empty(), Optional.of("")))
        .hasMessageContaining("not a node's name");
  }

  @Test
  void anAssignmentsNameIsUnambiguous() {
    String cut = "x".repeat(250);
    assertThat(
            List.of(
                AssignedIdentity.of(pod("a-b", "1"), "c"),
                AssignedIdentity.of(pod("a", "2"), "b-c"),
                AssignedIdentity.of(pod("a", "3"), "b-c"),
                AssignedIdentity.of(pod("a", "3"), "b.c"),
                AssignedIdentity.of(pod(cut, "4"), cut + "a"),
                AssignedIdentity.of(pod(cut, "4"), cut + "b")))
        .map(AssignedIdentity::name)
        .doesNotHaveDuplicates()
        .allMatch(name -> name.length() <= 253);
  }

  @ParameterizedTest
  @CsvSource({
    "fd00::a, FD00:0:0:0:0:0:0:000A",
    "fd00:0:0::0a, fd00::a",
    "::ffff:10.0.0.1, 10.0.0.1",
    "fe80::1, fe80::1%1"
  })
  void everySpellingOfAnAddressIsOne(String inStatus, String onSocket) {
    Pod.Status status = new Pod.Status(null, List.of(new Pod.Ip(inStatus), new Pod.Ip("nonsense")));
    assertThat(new Pod(Metadata.named("web"), new Pod.Spec(null, false), status).addresses())
        .containsExactly(Pod.canonical(InetAddresses.forString(onSocket)));
  }

  @Test
  void theControllersUseOnlyThePublicApi() {
    ArchitectureRules.checkControllers(PodIdentity.class.getPackageName());
  }

  private static Stream<String> rights(Optional<String> node) {
    Manager.Builder builder = Manager.builder();
    new PodIdentity(new IdentitySettings(Set.of("shop", "bank"), Optional.empty(), node))
        .controllers()
        .forEach(builder::add);
    return builder.rbacRules().stream()
        .map(
            rule ->
                String.join(" ", new TreeSet<>(rule.verbs()))
                    + " "
                    + rule.resource()
                    + (rule.namespace().isEmpty() ? "" : " in " + rule.namespace()));
  }

  private static Pod pod(String name, String uid) {
    ObjectNode pod = Json.object();
    pod.putObject("metadata").put("name", name).put("uid", uid);
    pod.putObject("spec");
    return Json.MAPPER.treeToValue(pod, Pod.class);
  }
}
