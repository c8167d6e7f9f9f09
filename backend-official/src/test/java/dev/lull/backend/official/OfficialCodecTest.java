package dev.lull.backend.official;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.ClassPath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.gson.annotations.SerializedName;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Codec;
import dev.lull.testkit.TestCluster;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.custom.IntOrString;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.CoreV1Event;
import io.kubernetes.client.openapi.models.EventsV1Event;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1CustomResourceDefinition;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1DeploymentStatus;
import io.kubernetes.client.openapi.models.V1EmptyDirVolumeSource;
import io.kubernetes.client.openapi.models.V1LabelSelector;
import io.kubernetes.client.openapi.models.V1Lease;
import io.kubernetes.client.openapi.models.V1NetworkPolicyIngressRule;
import io.kubernetes.client.openapi.models.V1NetworkPolicySpec;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Volume;
import io.kubernetes.client.util.ModelMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class OfficialCodecTest {
  private final Codec codec = new OfficialCodec();

  /** Shaped as the client's generator writes a custom resource. */
  static class Generated implements KubernetesObject {
    @SerializedName("metadata")
    V1ObjectMeta metadata;

    @SerializedName("starts-empty")
    List<String> startsEmpty = new ArrayList<>();

    @SerializedName("starts-null")
    List<String> startsNull;

    @Override
    public V1ObjectMeta getMetadata() {
      return metadata;
    }

    @Override
    public String getApiVersion() {
      return null;
    }

    @Override
    public String getKind() {
      return null;
    }
  }

  @ApiKind(group = "example.com", version = "v1alpha1", plural = "sitez")
  static class V1alpha1Site extends Generated {}

  static class Registered extends Generated {}

  @Test
  @Tag("long")
  void knowsTheKindOfEveryBuiltInClassAsTheServerDoes() throws IOException {
    List<Kind> known =
        ClassPath.from(getClass().getClassLoader())
            .getTopLevelClasses(V1Pod.class.getPackageName())
            .stream()
            .map(ClassPath.ClassInfo::load)
            .filter(KubernetesObject.class::isAssignableFrom)
            .map(codec::kindOf)
            .toList();
    List<Kind> served = new ArrayList<>();
    TestCluster cluster = TestCluster.shared("hub");
    List<String> versions = new ArrayList<>(List.of("v1"));
    cluster
        .admin()
        .get("/apis")
        .path("groups")
        .forEach(group -> versions.add(group.at("/preferredVersion/groupVersion").asString()));
    for (String version : versions) {
      for (JsonNode resource :
          cluster
              .admin()
              .get((version.equals("v1") ? "/api/" : "/apis/") + version)
              .path("resources")) {
        if (!resource.path("name").asString().contains("/")) {
          served.add(Kind.of(version, resource.path("kind").asString()));
        }
      }
    }
    // Other tests add custom kinds to this cluster; their groups are not the project's own.
    served.removeIf(kind -> kind.group().contains(".") && !kind.group().endsWith(".k8s.io"));
    assertThat(served).hasSizeGreaterThan(50);
    assertThat(known).containsAll(served).doesNotHaveDuplicates();
    assertThat(codec.kindOf(CoreV1Event.class)).isEqualTo(Kind.of("v1", "Event"));
    assertThat(codec.kindOf(EventsV1Event.class)).isEqualTo(Kind.of("events.k8s.io/v1", "Event"));
  }

  @Test
  void takesACustomKindFromItsAnnotationOrRegistration() {
    assertThat(codec.kindOf(V1alpha1Site.class)).isEqualTo(Kind.of("example.com/v1alpha1", "Site"));
    assertThat(codec.pluralOf(V1alpha1Site.class)).contains("sitez");

    ModelMapper.addModelMap("example.com", "v2", "Shop", "shoppes", true, Registered.class);
    assertThat(codec.kindOf(Registered.class)).isEqualTo(Kind.of("example.com/v2", "Shop"));
    assertThat(codec.pluralOf(Registered.class)).contains("shoppes");

    assertThatThrownBy(() -> codec.kindOf(Generated.class))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("Generated", "@ApiKind", "ModelMapper");
  }

  @Test
  void sendsOnlyWhatWasSet() {
    V1Pod pod =
        new V1Pod()
            .metadata(new V1ObjectMeta().name("a"))
            .spec(
                new V1PodSpec()
                    .hostNetwork(false)
                    .priority(0)
                    .addContainersItem(new V1Container().name("c"))
                    .addVolumesItem(
                        new V1Volume().name("v").emptyDir(new V1EmptyDirVolumeSource())));
    assertThat(codec.encode(pod))
        .isEqualTo(
            Json.object(
                """
                {"metadata": {"name": "a"},
                 "spec": {"hostNetwork": false, "priority": 0, "containers": [{"name": "c"}],
                          "volumes": [{"name": "v", "emptyDir": {}}]}}
                """));
    V1NetworkPolicySpec allowAll =
        new V1NetworkPolicySpec()
            .podSelector(new V1LabelSelector())
            .addIngressItem(new V1NetworkPolicyIngressRule());
    assertThat(codec.encode(allowAll))
        .isEqualTo(Json.object("{\"podSelector\": {}, \"ingress\": [{}]}"));
  }

  @Test
  void sendsAnEmptyListThatOnlyTheCallerCanHaveSet() {
    Generated object = new Generated();
    object.startsNull = List.of();
    assertThat(codec.encode(object)).isEqualTo(Json.object("{\"starts-null\": []}"));
  }

  @Test
  void ignoresNewerFieldsAndMissesNoRequiredOne() {
    String json = "{\"novel\": 1, \"spec\": {\"containers\": [{\"image\": \"i\", \"novel\": {}}]}}";
    V1Pod pod = codec.decode(json.getBytes(UTF_8), V1Pod.class);
    assertThat(pod.getSpec().getContainers().get(0).getImage()).isEqualTo("i");
  }

  @Test
  void keepsSpecialValues() {
    V1Container container =
        roundTrip(
            V1Container.class,
            """
            {"name": "c", "resources": {"limits": {"cpu": "1500m", "memory": "64Mi"}},
             "livenessProbe": {"tcpSocket": {"port": 80}}, "startupProbe": {"tcpSocket": {"port": "web"}}}
            """);
    assertThat(container.getResources().getLimits()).containsEntry("cpu", new Quantity("1500m"));
    assertThat(container.getLivenessProbe().getTcpSocket().getPort())
        .isEqualTo(new IntOrString(80));
    assertThat(roundTrip(V1Secret.class, "{\"data\": {\"k\": \"AP8/\"}}").getData().get("k"))
        .containsExactly(0, -1, 63);
    roundTrip(V1Lease.class, "{\"spec\": {\"renewTime\": \"2026-01-02T03:04:05.120000Z\"}}");
    roundTrip(V1ObjectMeta.class, "{\"creationTimestamp\": \"2026-01-02T03:04:05Z\"}");
    roundTrip(
        V1CustomResourceDefinition.class,
        """
        {"spec": {"versions": [{"schema": {"openAPIV3Schema": {"properties": {
          "a": {"default": 9007199254740993}, "b": {"default": []}, "c": {}}}}}]}}
        """);
  }

  @Test
  void writesMicrosecondsEvenForAWholeSecond() {
    roundTrip(V1Lease.class, "{\"spec\": {\"renewTime\": \"2026-01-02T03:04:05.000000Z\"}}");
  }

  @Test
  void writesAScalarPart() {
    assertThat(codec.encodePart(new Quantity("64Mi"))).hasToString("\"64Mi\"");
    assertThat(codec.encodePart(new IntOrString(80))).hasToString("80");
  }

  @Test
  void describesItsOwnClassesAndNoOthers() {
    assertThat(codec.fieldsOf(V1Deployment.class))
        .containsOnlyKeys("apiVersion", "kind", "metadata", "spec", "status")
        .containsEntry("status", V1DeploymentStatus.class);
    assertThat(codec.fieldsOf(Quantity.class)).isEmpty();
    assertThat(codec.fieldsOf(Map.class)).isEmpty();
    assertThat(List.of(V1DeploymentStatus.class, V1alpha1Site.class)).allMatch(codec::handles);
    assertThat(List.of(String.class, ObjectNode.class, Kind.class)).noneMatch(codec::handles);
  }

  @CanIgnoreReturnValue
  private <T> T roundTrip(Class<T> type, String json) {
    T decoded = codec.decode(json.getBytes(UTF_8), type);
    assertThat(codec.encode(decoded)).isEqualTo(Json.object(json));
    return decoded;
  }
}
