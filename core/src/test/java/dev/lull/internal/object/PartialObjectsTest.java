package dev.lull.internal.object;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Selection;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class PartialObjectsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          drops an owned field   | /spec/a   | {'spec':{'a':2}}          | {'f:spec':{'f:a':{},'f:b':{}}} | true
          owns what is kept      | /spec/a   | {'spec':{'a':2}}          | {'f:spec':{'f:a':{}}}          | false
          drops a kept field     | /spec/a   | {'spec':{}}               | {'f:spec':{'f:a':{}}}          | false
          states the rest itself | /spec/a   | {'spec':{'c':1}}          | {'f:spec':{'f:b':{}}}          | false
          an unread primitive    | /spec/a   | {'spec':{'a':2,'b':0}}    | {}                             | true
          a trimmed list         | /spec/l/a | {'spec':{'l':[{'a':1}]}}  | {}                             | true
          a whole list           | /spec/l   | {'spec':{'l':[{'a':1}]}}  | {'f:spec':{'f:l':{}}}          | false
          drops an annotation    | /spec     | {'metadata':{}}           | {'f:metadata':{'f:annotations':{'f:a':{}}}} | true
          only labels            | /metadata | {'metadata':{'labels':{}}} | {'f:metadata':{'f:labels':{}}} | false
          scales to zero         | /metadata | {'spec':{'replicas':0}}   | {}                             | false
          """)
  void aCopyIsRefusedOnlyIfItWouldLoseAField(
      String name, String kept, String intent, String owned, boolean lossy) {
    Selection selection = Selection.all(Kind.of("v1", "Thing")).keeping(List.of(kept));

    assertThat(PartialObjects.isLossyCopy(selection, tree(intent), tree(owned))).isEqualTo(lossy);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          adds a key, drops one   | /metadata | {'data':{'c':'3'}}                     | {'f:data':{'f:a':{}}} | true
          adds a key, keeps all   | /metadata | {'data':{'a':'1','c':'3'}}             | {'f:data':{'f:a':{}}} | false
          drops a kept field      | /spec/a   | {'spec':{'c':1}}                       | {'f:spec':{'f:a':{}}} | false
          appends to trimmed list | /spec/l/a | {'spec':{'l':[{'a':1},{'a':2,'b':2}]}} | {}                    | true
          states each item        | /spec/l/a | {'spec':{'l':[{'a':1,'b':1}]}}         | {}                    | false
          """)
  void anEditedCopyIsRefusedIfItLacksWhatWasNeverRead(
      String name, String kept, String intent, String owned, boolean lossy) {
    Selection selection = Selection.all(Kind.of("v1", "Thing")).keeping(List.of(kept));

    assertThat(PartialObjects.isLossyEdit(selection, tree(intent), tree(owned))).isEqualTo(lossy);
  }

  private static ObjectNode tree(String json) {
    return Json.object(json.replace('\'', '"'));
  }
}
