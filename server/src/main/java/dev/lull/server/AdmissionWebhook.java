package dev.lull.server;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.model.LabelSelector;
import dev.lull.server.Admission.Operation;
import java.util.EnumSet;
import java.util.Set;

/**
 * A validating or mutating webhook. Immutable. By default it is called for every create and update,
 * and a request fails if no replica answers.
 */
public final class AdmissionWebhook implements Webhook {
  private final AdmissionHandler<?> handler;
  private final Set<Operation> operations;
  private final LabelSelector selector;
  private final boolean optional;

  AdmissionWebhook(AdmissionHandler<?> handler) {
    this(handler, EnumSet.of(Operation.CREATE, Operation.UPDATE), LabelSelector.EVERYTHING, false);
  }

  private AdmissionWebhook(
      AdmissionHandler<?> handler,
      Set<Operation> operations,
      LabelSelector selector,
      boolean optional) {
    this.handler = handler;
    this.operations = operations;
    this.selector = selector;
    this.optional = optional;
  }

  /** A copy that is called for these operations alone. */
  public AdmissionWebhook on(Operation first, Operation... more) {
    Set<Operation> chosen = EnumSet.of(first, more);
    checkArgument(
        !handler.mutates() || !chosen.contains(Operation.DELETE),
        "A delete has no object to mutate; use Webhook.validating");
    return new AdmissionWebhook(handler, chosen, selector, optional);
  }

  /** A copy that is called only if the old or the new object has these labels. */
  public AdmissionWebhook labelled(LabelSelector labels) {
    return new AdmissionWebhook(handler, operations, labels, optional);
  }

  /** A copy that the API server passes over if no replica answers: failurePolicy Ignore. */
  public AdmissionWebhook ignoredIfUnreachable() {
    return new AdmissionWebhook(handler, operations, selector, true);
  }

  AdmissionHandler<?> handler() {
    return handler;
  }

  Set<Operation> operations() {
    return operations;
  }

  LabelSelector selector() {
    return selector;
  }

  String failurePolicy() {
    return optional ? "Ignore" : "Fail";
  }
}
