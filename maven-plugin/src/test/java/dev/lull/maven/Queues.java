package dev.lull.maven;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Outcome;
import dev.lull.model.Condition;
import java.util.List;

final class Queues implements Controller<Queue> {
  private final String reason;

  Queues(String reason) {
    this.reason = reason;
  }

  @Override
  public Outcome reconcile(Queue queue, Context<Queue> context) {
    Condition ready = Condition.of("Ready", true, reason, "");
    context.status(new Queue.Status(queue.spec().replicas(), List.of(ready)));
    return Outcome.done();
  }
}
