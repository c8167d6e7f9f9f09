package dev.lull.controllers.fleet.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnwrittenTest {
  private final Unwritten unwritten = new Unwritten();

  private static ObjectId id(String kindAndName) {
    List<String> parts = List.of(kindAndName.split("/", -1));
    String group =
        switch (parts.get(0)) {
          case "ValidatingAdmissionPolicy",
              "ValidatingAdmissionPolicyBinding",
              "ValidatingWebhookConfiguration" ->
              "admissionregistration.k8s.io";
          case "HTTPRoute" -> "gateway.networking.k8s.io";
          default -> "";
        };
    return new ObjectId(group, "v1", parts.get(0), "shop", parts.get(1));
  }

  private String held(String unwanted) {
    List<ObjectId> ids = Stream.of(unwanted.split(" ", -1)).map(UnwrittenTest::id).toList();
    Unwritten.Holds holds = unwritten.against(ids);
    return String.join(
        " ", ids.stream().filter(id -> holds.on(id).isPresent()).map(ObjectId::name).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # The wanted object | is there | reason | message | unwanted | held
          Pod/web | true | Invalid | a typo | ConfigMap/a Secret/b | a b
          Pod/web | true | CannotWatch | forbidden | ConfigMap/a | a
          Pod/web | true | '' | '' | ConfigMap/a | ''
          Pod/web | true | Drifted | it differs | ConfigMap/a | ''
          Pod/new | false | Invalid | a typo | Pod/old ConfigMap/a | old a
          Widgit/w | false | NotServed | no such kind | Widget/w ConfigMap/a | w a
          HTTPRoute/shop | false | NotServed | no such kind | Ingress/web Secret/tls | web tls
          ClusterRole/shop | false | OutOfScope | not listed | Ingress/shop ClusterRole/other | ''
          Secret/a | false | Denied | not sent | Secret/revoked Service/a | ''
          Pod/moved | false | OutOfScope | a misspelled namespace | Pod/moved ConfigMap/a | moved a
          StatefulSet/api-sts | false | Invalid | a typo | Deployment/api | api
          Pod/new | false | OwnedByAnother | it belongs to b | Pod/old | ''
          Pod/new | false | NotTakenOver | it differs | Pod/old | ''
          Service/new | false | Invalid | provided port is already allocated | Service/old Pod/a | a
          Secret/new | false | Forbidden | exceeded quota: few | Secret/old | ''
          Pod/web | true | Forbidden | denied | ValidatingWebhookConfiguration/a LimitRange/b Pod/c | c
          ValidatingAdmissionPolicy/new | false | Invalid | a typo | ValidatingAdmissionPolicy/old ValidatingAdmissionPolicyBinding/b | old b
          """)
  void holdsWhatMayStillBeNeeded(
      String wanted, boolean there, String reason, String message, String unwanted, String held) {
    unwritten.note(id(wanted), Optional.of(ObjectState.failed(reason, message)), () -> there);

    assertThat(held(unwanted)).isEqualTo(held);
  }

  @Test
  void objectsThatNeedRoomDoNotKeepEachOtherOut() {
    Optional<ObjectState> full =
        Optional.of(ObjectState.failed("Forbidden", "exceeded quota: few"));
    unwritten.note(id("Secret/new"), full, () -> false);
    unwritten.note(id("ConfigMap/new"), full, () -> false);

    assertThat(held("Secret/a ConfigMap/b Pod/c")).isEqualTo("c");
  }

  @Test
  void nothingMakesRoomWhileAnotherWriteHasLostARace() {
    ObjectState full = ObjectState.failed("Forbidden", "exceeded quota: few");
    unwritten.note(id("Secret/new"), Optional.of(full), () -> false);
    unwritten.note(id("Pod/web"), Optional.empty(), () -> true);

    assertThat(held("Secret/old")).isEqualTo("old");
  }
}
