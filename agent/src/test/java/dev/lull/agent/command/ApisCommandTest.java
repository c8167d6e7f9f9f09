package dev.lull.agent.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.discovery.ApiComparison;
import dev.lull.controllers.discovery.ApiComparison.Difference;
import dev.lull.controllers.discovery.ApiComparison.Doubt;
import dev.lull.model.Kind;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ApisCommandTest {
  private static final List<Doubt> DOUBTS =
      List.of(new Doubt("east", "b/v1", "do\u001bwn"), new Doubt("west", "", "refused"));

  @Test
  void differencesComeFirstAndAServersWordsStayText() {
    Difference ants =
        new Difference(Kind.of("a/v2", "Ant"), List.of("hub"), List.of("east", "west"), List.of());

    assertThat(printed(new ApiComparison(List.of(ants), DOUBTS)))
        .isEqualTo(
            """
            APIVERSION   KIND   SERVED BY   MISSING FROM   UNKNOWN IN
            a/v2         Ant    hub         east,west      -

            CLUSTER   STALE   REASON
            east      b/v1    do wn
            west      (all)   refused
            """);
  }

  @Test
  void clustersAreCalledTheSameOnlyIfNoneIsInDoubt() {
    assertThat(printed(new ApiComparison(List.of(), List.of()))).contains("the same APIs");
    assertThat(printed(new ApiComparison(List.of(), DOUBTS))).startsWith("No difference is known");
  }

  private static String printed(ApiComparison comparison) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    ApisCommand.print(
        comparison, new Console(InputStream.nullInputStream(), out, out, Map.of(), false));
    return text.toString();
  }
}
