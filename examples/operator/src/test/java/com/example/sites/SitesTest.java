package com.example.sites;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import dev.lull.server.Admission;
import dev.lull.testkit.ArchitectureRules;
import dev.lull.testkit.harness.Harness;
import dev.lull.testkit.harness.Pass;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** These need no cluster. */
class SitesTest {
  @AutoClose private final Harness harness = Harness.of(new Sites());

  @Test
  void servesASiteAndReportsWhenItIsReady() {
    Pass pass = harness.reconcile(site(false, null));

    assertThat(pass.written())
        .contains("apply Deployment default/hello", "status Site default/hello");
    assertThat(pass.events()).extracting(Pass.Event::reason).containsExactly("Starting");
    harness.assertSecondPassWritesNothing();

    harness.patch(
        harness.get(Deployment.class, "hello"),
        "status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2}");
    harness.reconcileAgain();
    assertThat(ready().holds()).isTrue();
  }

  @Test
  void prunesTheSettingsOfALoginButKeepsItsPassword() {
    assertThat(harness.reconcile(site(true, null)).written())
        .contains("apply Secret default/hello-login");
    harness.assertSecondPassWritesNothing();

    assertThat(harness.reconcile(site(false, null)).written())
        .filteredOn(write -> write.startsWith("delete"))
        .containsExactly("delete ConfigMap default/hello-settings");
  }

  @Test
  void waitsForItsCertificateAndRestartsWhenThatChanges() {
    String secret =
        "{apiVersion: v1, kind: Secret, type: kubernetes.io/tls, metadata: {name: tls}}";
    harness.reconcile(site(false, "tls"));
    assertThat(ready().reason()).isEqualTo("SecretMissing");
    harness.given(secret).reconcileAgain();

    Pass renewed = harness.patch(secret, "stringData: {tls.crt: renewed}").reconcileAgain();

    assertThat(renewed.written()).containsExactly("apply Deployment default/hello");
  }

  @Test
  void reportsAChildThatIsSomebodyElses() {
    harness.given("{apiVersion: v1, kind: Service, metadata: {name: hello}}");
    harness.reconcileFailing(site(false, null));
    assertThat(ready().message()).contains("Service default/hello");
  }

  @Test
  void unlistsADeletedSite() {
    harness.reconcile(site(false, null));
    Site stored = harness.get(Site.class, "hello");
    assertThat(harness.find(Listing.class, Listing.keyFor(stored))).isPresent();

    harness.delete(stored).reconcileAgain();

    assertThat(harness.find(Listing.class, Listing.keyFor(stored))).isEmpty();
    assertThat(harness.find(Site.class, Key.of("hello"))).isEmpty();
  }

  @Test
  void refusesPagesThatNoConfigMapHolds() {
    Site.Spec spec = new Site.Spec(Map.of("index.html", "x".repeat(2 << 20)), 1, false, null);
    Admission<Site> admission = Admission.ofCreate();
    new Site(Metadata.named("hello"), spec, null).validate(admission);
    assertThat(admission.rejections())
        .extracting(Admission.Rejection::field)
        .containsExactly("spec.pages");
  }

  @Test
  void usesNoClientAndCannotList() {
    ArchitectureRules.checkControllers("com.example.sites");
  }

  private Condition ready() {
    return harness.get(Site.class, "hello").status().conditions().get(0);
  }

  private static Site site(boolean login, String tlsSecret) {
    Site.Spec spec = new Site.Spec(Map.of("index.html", "<h1>Hello</h1>"), 2, login, tlsSecret);
    return new Site(Metadata.named("hello"), spec, null);
  }
}
