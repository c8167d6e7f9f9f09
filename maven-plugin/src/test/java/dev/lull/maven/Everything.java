package dev.lull.maven;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.lull.crd.Crd;
import dev.lull.crd.Default;
import dev.lull.crd.Format;
import dev.lull.crd.KeyedBy;
import dev.lull.crd.Range;
import dev.lull.crd.Size;
import dev.lull.crd.Validation;
import dev.lull.model.ApiKind;
import dev.lull.model.Condition;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.kubernetes.client.openapi.models.V1Container;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonNaming;
import tools.jackson.databind.node.ObjectNode;

/** A kind with a field of every sort. */
@Crd(categories = "samples")
@ApiKind(group = "example.com", version = "v1", clusterScoped = true)
record Everything(Metadata metadata, Spec spec, Status status) {
  @SuppressWarnings("ArrayRecordComponent") // Users have them.
  record Spec(
      @JsonProperty("on") @JsonPropertyDescription("Renamed.") String trigger,
      @JsonIgnore Thread ignored,
      @JsonProperty(access = JsonProperty.Access.WRITE_ONLY) @Nullable String onlyRead,
      int count,
      boolean paused,
      @Nullable Long big,
      @JsonFormat(shape = JsonFormat.Shape.STRING) long asText,
      @Range(min = 0.5) BigDecimal price,
      Optional<@Size(max = 5) String> note,
      OptionalInt limit,
      Instant since,
      LocalDateTime local,
      @Default("PT5M") Duration every,
      UUID id,
      @Size(max = 8) byte[] data,
      @Default("no") Answer answer,
      Host host,
      Map<String, List<@Range(max = 9) Integer>> table,
      Box<@Size(min = 1) String> text,
      Box<Port> boxed,
      @KeyedBy({"name", "protocol"}) @Size(max = 8) List<Port> ports,
      Set<String> tags,
      @Default("[]") Set<Port> portSet,
      JsonNode anything,
      ObjectNode object,
      Open open,
      @Format("int-or-string") @Default("80") JsonNode target,
      @Format("quantity") String memory,
      @Format("ipv4") String address,
      @JsonUnwrapped(prefix = "db_") Login login,
      Window window,
      LabelSelector selector,
      Metadata template,
      @Nullable PodTemplateSpec pod,
      @Nullable V1Container sidecar) {}

  record Status(String phase, Port port, List<Condition> conditions) {}

  enum Answer {
    @JsonProperty("yes")
    YES,
    @JsonProperty("no")
    NO
  }

  record Host(@JsonValue @Size(max = 253) String value) {}

  record Box<T>(T content) {}

  record Port(String name, @Default("TCP") String protocol, @Nullable Integer number) {}

  record Open(@Nullable String known, @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> rest) {}

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  record Login(String userName) {}

  @Validation(rule = "self.min <= self.max", messageExpression = "'min is above ' + 'max'")
  record Window(@Default("1") int min, @Default("3") int max) {}
}
