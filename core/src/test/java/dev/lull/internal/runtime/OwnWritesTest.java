package dev.lull.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.internal.json.Slice;
import dev.lull.internal.object.ObjectParser;
import dev.lull.model.Change;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Selection;
import dev.lull.spi.Written;
import org.junit.jupiter.api.Test;

class OwnWritesTest {
  private final ObjectParser parser = new ObjectParser("", Selection.all(Kind.of("v1", "Pod")));
  private final OwnWrites own = new OwnWrites();

  @Test
  void aChangeIsAnEchoOnlyIfItHoldsNoOtherWritersEdit() {
    own.add(new Written(true, pod("a", 2), pod("a", 3)));

    assertThat(caused(pod("a", 2), pod("a", 3))).isTrue();
    assertThat(caused(pod("a", 1), pod("a", 3))).as("a relist that spans an edit").isFalse();
    assertThat(caused(pod("a", 3), pod("a", 4))).isFalse();
    assertThat(caused(pod("b", 2), pod("b", 3))).as("the same version elsewhere").isFalse();
    assertThat(caused(pod("a", 4), null)).isFalse();
  }

  @Test
  void aSkippedWriteClaimsNothing() {
    own.add(Written.skipped(pod("a", 3)));

    assertThat(caused(null, pod("a", 3))).isFalse();
  }

  private boolean caused(RawObject before, RawObject after) {
    return own.caused(Trigger.of(new Change(before, after, false)));
  }

  private RawObject pod(String uid, int version) {
    String json = "{\"metadata\":{\"name\":\"p\",\"uid\":\"%s\",\"resourceVersion\":\"%d\"}}";
    return parser.parse(Slice.of(json.formatted(uid, version).getBytes(UTF_8)));
  }
}
