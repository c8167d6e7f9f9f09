package dev.lull.backend.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.internal.codec.Models;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Codec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Endpoints;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

class Fabric8CodecTest {
  private final Codec codec = new Fabric8Codec();

  @Group("example.com")
  @Version("v1")
  @Plural("sitez")
  public static class Site extends CustomResource<Spec, Status> {}

  public static class Spec {
    public List<String> startsNull;
    public Map<String, String> startsEmpty = new HashMap<>();

    @JsonInclude(JsonInclude.Include.ALWAYS)
    public List<String> required = new ArrayList<>();

    public byte[] icon;
    public Instant since;
  }

  public static class Status {
    private final List<String> hosts = new ArrayList<>();

    @JsonProperty("ready-count")
    public int ready;

    public List<String> getHosts() {
      return hosts;
    }
  }

  @Test
  void knowsKindsAndPlurals() {
    assertThat(codec.kindOf(Pod.class)).isEqualTo(Kind.of("v1", "Pod"));
    assertThat(codec.kindOf(Deployment.class)).isEqualTo(Kind.of("apps/v1", "Deployment"));
    assertThat(codec.kindOf(Site.class)).isEqualTo(Kind.of("example.com/v1", "Site"));
    assertThat(codec.pluralOf(Site.class)).contains("sitez");
    assertThat(codec.pluralOf(Endpoints.class)).contains("endpoints");
    assertThatThrownBy(() -> codec.kindOf(GenericKubernetesResource.class))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("GenericKubernetesResource", "@Group");
  }

  @Test
  void sendsOnlyWhatWasSet() {
    Pod pod =
        new PodBuilder()
            .withNewSpec()
            .withHostNetwork(false)
            .addNewVolume()
            .withNewEmptyDir()
            .endEmptyDir()
            .endVolume()
            .endSpec()
            .build();
    assertThat(codec.encode(pod))
        .isEqualTo(
            Json.object(
                """
                {"apiVersion": "v1", "kind": "Pod",
                 "spec": {"hostNetwork": false, "volumes": [{"emptyDir": {}}]}}
                """));
  }

  @Test
  void sendsOnlyWhatWasSetInACustomResource() {
    Site site = new Site();
    site.setSpec(new Spec());
    site.getSpec().startsNull = List.of();
    site.setStatus(new Status());
    assertThat(codec.encode(site))
        .isEqualTo(
            Json.object(
                """
                {"apiVersion": "example.com/v1", "kind": "Site", "metadata": {},
                 "spec": {"startsNull": [], "required": []}, "status": {"ready-count": 0}}
                """));
  }

  @Test
  void readsObjectsWithNewerFields() {
    byte[] json = "{\"novel\": 1, \"status\": {\"ready-count\": 2, \"novel\": []}}".getBytes(UTF_8);
    assertThat(codec.decode(json, Site.class).getStatus().ready).isEqualTo(2);
    assertThat(codec.decode(json, Pod.class).getAdditionalProperties()).containsEntry("novel", 1);
  }

  @Test
  void saysWhereAnObjectDoesNotFit() {
    byte[] json = "{\"spec\": {\"containers\": [{\"tty\": []}]}}".getBytes(UTF_8);
    assertThatThrownBy(() -> codec.decode(json, Pod.class))
        .isInstanceOfSatisfying(
            JacksonException.class,
            failure ->
                assertThat(failure.getPath())
                    .map(
                        step -> step.getIndex() < 0 ? step.getPropertyName() : "" + step.getIndex())
                    .containsExactly("spec", "containers", "0", "tty"));
  }

  @Test
  void keepsSpecialValues() {
    Container container =
        roundTrip(
            Container.class,
            """
            {"resources": {"limits": {"cpu": "1500m", "memory": "64Mi"}},
             "livenessProbe": {"tcpSocket": {"port": 80}}, "startupProbe": {"tcpSocket": {"port": "web"}}}
            """);
    assertThat(container.getResources().getLimits()).containsEntry("cpu", new Quantity("1500m"));
    assertThat(container.getLivenessProbe().getTcpSocket().getPort())
        .isEqualTo(new IntOrString(80));
    roundTrip(LeaseSpec.class, "{\"renewTime\": \"2026-01-02T03:04:05.120000Z\"}");
    Spec spec =
        roundTrip(
            Spec.class,
            "{\"required\": [], \"icon\": \"AP8/\", \"since\": \"2026-01-02T03:04:05Z\"}");
    assertThat(spec.icon).containsExactly(0, -1, 63);
  }

  record Holder(Container container, Quantity size, IntOrString port) {}

  @Test
  void convertsItsClassesInsideARecord() {
    Holder holder = new Holder(new Container(), new Quantity("64Mi"), new IntOrString(80));
    assertThat(Models.encode(holder))
        .isEqualTo(Json.object("{\"container\": {}, \"size\": \"64Mi\", \"port\": 80}"));
    byte[] json = Json.MAPPER.writeValueAsBytes(Models.encode(holder));
    assertThat(Models.decode(null, json, Holder.class)).isEqualTo(holder);
  }

  @Test
  void describesItsOwnClassesAndNoOthers() {
    assertThat(codec.fieldsOf(Site.class))
        .containsOnlyKeys("apiVersion", "kind", "metadata", "spec", "status")
        .containsEntry("status", Status.class);
    assertThat(codec.fieldsOf(Status.class)).containsOnlyKeys("hosts", "ready-count");
    assertThat(codec.fieldsOf(Deployment.class))
        .containsOnlyKeys("apiVersion", "kind", "metadata", "spec", "status");
    assertThat(List.of(Quantity.class, IntOrString.class, Map.class, String.class))
        .allMatch(type -> codec.fieldsOf(type).isEmpty());
    assertThat(List.of(DeploymentStatus.class, Site.class)).allMatch(codec::handles);
    assertThat(List.of(String.class, ObjectNode.class, Kind.class)).noneMatch(codec::handles);
  }

  @CanIgnoreReturnValue
  private <T> T roundTrip(Class<T> type, String json) {
    T decoded = codec.decode(json.getBytes(UTF_8), type);
    assertThat(codec.encode(decoded)).isEqualTo(Json.object(json));
    return decoded;
  }
}
