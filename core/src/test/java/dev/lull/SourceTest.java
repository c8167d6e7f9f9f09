package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.model.Kind;
import dev.lull.model.LabelSelector;
import dev.lull.model.RawObject;
import org.junit.jupiter.api.Test;

class SourceTest {
  private final Source<RawObject> pods = Source.of(Kind.of("v1", "Pod"));

  @Test
  void aSecondNamespaceIsRefusedByName() {
    assertThatThrownBy(() -> pods.inNamespace("a").inNamespace("b"))
        .hasMessageContainingAll("inNamespace(\"b\")", "v1 Pod in a");
    assertThat(pods.inNamespace("a").inNamespace("a").selection().namespace()).isEqualTo("a");
  }

  @Test
  void labelSelectorsAreCombined() {
    Source<RawObject> both =
        pods.labelled(LabelSelector.of("tier", "web"))
            .labelled(LabelSelector.having("team"))
            .labelled(LabelSelector.of("app", "shop"))
            .labelled(LabelSelector.having("team"));

    assertThat(both.selection().labels()).hasToString("app=shop,tier=web,team");
    assertThatThrownBy(() -> both.labelled(LabelSelector.of("tier", "data")))
        .hasMessageContainingAll("tier=data", "tier=web");
  }
}
