package dev.lull.controllers.fleet.pull;

import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.remote.Answer;
import dev.lull.controllers.fleet.remote.Question;
import dev.lull.controllers.fleet.sync.OtherPlacements;
import dev.lull.model.Key;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** What one order's passes have asked the hub, and what it has answered. Any thread may use it. */
final class HubQuestions implements OtherPlacements {
  private final BooleanSupplier inTouch;
  private final Runnable onChange;

  /** In the order of asking, which is that of removal. */
  private final Map<ObjectId, Question> asking = new LinkedHashMap<>();

  private volatile List<Question> open = List.of();
  private volatile Map<ObjectId, Answer> answers = Map.of();

  /**
   * Has asked nothing yet.
   *
   * @param inTouch whether the hub answers just now
   * @param onChange hears when {@link #open} has changed
   */
  HubQuestions(BooleanSupplier inTouch, Runnable onChange) {
    this.inTouch = inTouch;
    this.onChange = onChange;
  }

  /** Those of the last pass. */
  List<Question> open() {
    return open;
  }

  /** Takes the hub's answers, and says whether they are news. */
  boolean answered(List<Answer> given) {
    Map<ObjectId, Answer> before = answers;
    answers =
        given.stream().collect(Collectors.toMap(Answer::object, it -> it, (one, same) -> one));
    return !answers.equals(before);
  }

  @Override
  public synchronized Claim claim(String member, ObjectNode object) {
    Question question = Question.about(object);
    asking.put(ObjectId.of(object), question);
    Answer answer = answers.get(question.object());
    if (answer == null || !inTouch.getAsBoolean()) {
      return new Claim.Asked();
    }
    Key taker = answer.taker();
    return taker == null ? new Claim.None() : new Claim.By(taker);
  }

  @Override
  public boolean dependOn(String member, ObjectNode container) {
    Answer answer = answers.get(ObjectId.of(container));
    if (answer == null) {
      // A guess of yes would release it for good.
      throw new CancellationException("The hub has withdrawn its answer");
    }
    return answer.needed();
  }

  @Override
  public synchronized void asked(Set<ObjectId> objects) {
    List<Question> next = List.copyOf(Maps.filterKeys(asking, objects::contains).values());
    asking.clear();
    if (!next.equals(open)) {
      open = next;
      onChange.run();
    }
  }

  @Override
  public boolean answers() {
    return inTouch.getAsBoolean();
  }
}
