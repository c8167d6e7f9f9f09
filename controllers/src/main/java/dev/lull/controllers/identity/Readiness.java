package dev.lull.controllers.identity;

import dev.lull.Cache;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.model.Change;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The Ready condition of Identities and bindings, and the two controllers that write it. */
final class Readiness {
  private static final String BY_ACCOUNT = "serviceAccount";

  private static final Source<Identity> IDENTITIES =
      Source.of(Identity.class)
          .indexedBy(BY_ACCOUNT, identity -> List.of(identity.serviceAccount().toString()));

  private Readiness() {}

  record Status(List<Condition> conditions) {}

  /** Ready if the ServiceAccount allows every audience. The allowed ones work either way. */
  static Condition of(Identity identity, Optional<ServiceAccount> account) {
    String name = identity.spec().serviceAccountName();
    if (account.isEmpty()) {
      return notReady("ServiceAccountNotFound", "There is no ServiceAccount " + name);
    }
    List<String> refused =
        identity.spec().audiences().stream().filter(each -> !account.get().allows(each)).toList();
    if (!refused.isEmpty()) {
      return notReady(
          "AudienceNotAllowed",
          "The ServiceAccount %s does not list %s in its annotation %s"
              .formatted(name, String.join(", ", refused), ServiceAccount.AUDIENCES));
    }
    return Condition.of(
        "Ready", true, "Ready", "The ServiceAccount " + name + " allows every audience");
  }

  private static Condition notReady(String reason, String message) {
    return Condition.of("Ready", false, reason, message);
  }

  private static Condition lookUp(Identity identity, Context<?> context) {
    return of(identity, context.cache(ServiceAccount.class).get(identity.serviceAccount()));
  }

  private static Outcome report(Condition ready, Context<?> context) {
    context.status(new Status(List.of(ready.atGeneration(context.object().generation()))));
    return Outcome.done();
  }

  private static Stream<Key> identitiesOf(ServiceAccount account, Cache<Identity> identities) {
    return identities.raw().byIndex(BY_ACCOUNT, account.key().toString()).stream()
        .map(RawObject::key);
  }

  /** Reports on Identities. */
  static final class OfIdentities implements Controller<Identity> {
    @Override
    public void declare(Declaration<Identity> declaration) {
      declaration.name("identities");
      Cache<Identity> identities = declaration.reconciles(IDENTITIES);
      declaration.watches(
          ServiceAccount.SOURCE, account -> identitiesOf(account, identities).toList());
    }

    @Override
    public Outcome reconcile(Identity identity, Context<Identity> context) {
      return report(lookUp(identity, context), context);
    }
  }

  /** Reports on bindings: each is as ready as its Identity. */
  static final class OfBindings implements Controller<IdentityBinding> {
    @Override
    public void declare(Declaration<IdentityBinding> declaration) {
      declaration.name("identity-bindings");
      Cache<RawObject> bindings = declaration.reconciles(IdentityBinding.SOURCE).raw();
      Function<Key, Stream<Key>> naming =
          identity -> IdentityBinding.naming(identity, bindings).stream().map(RawObject::key);
      Cache<Identity> identities =
          declaration
              .watches(IDENTITIES, identity -> naming.apply(identity.key()).toList())
              .filter(Change::generationChanged);
      declaration.watches(
          ServiceAccount.SOURCE,
          account -> identitiesOf(account, identities).flatMap(naming).toList());
    }

    @Override
    public Outcome reconcile(IdentityBinding binding, Context<IdentityBinding> context) {
      Optional<Identity> identity = context.cache(Identity.class).get(binding.identity());
      return report(
          identity.isPresent()
              ? lookUp(identity.get(), context)
              : notReady("IdentityNotFound", "There is no Identity " + binding.spec().identity()),
          context);
    }
  }
}
