package com.example.docs;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Explanation;
import dev.lull.Loop;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.TerminalException;
import dev.lull.access.ClusterAccess;
import dev.lull.model.ApiKind;
import dev.lull.model.Change;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The fragments in docs/controllers.md and docs/manager.md. They are compiled and not run. */
abstract class ControllersPage implements Controller<ControllersPage.Site> {
  @ApiKind(group = "example.com", version = "v1")
  record Site(Metadata metadata, Spec spec) {
    record Spec(String secretName, List<String> pages) {}

    record Status(List<Condition> conditions) {}
  }

  @ApiKind(group = "example.com", version = "v1")
  record Route(Metadata metadata) {
    static Route of(Site site) {
      return new Route(Metadata.named(site.metadata().name()));
    }
  }

  interface Dns {
    void remove(Key site);

    void onDrift(Consumer<Key> listener);

    void close();
  }

  Dns dns;

  @Override
  public void declare(Declaration<Site> sites) {
    Source<Site> indexed =
        Source.of(Site.class)
            .indexedBy(
                "secret",
                site -> List.of(site.metadata().namespace() + "/" + site.spec().secretName()));
    Cache<RawObject> all = sites.reconciles(indexed).filter(Change::generationChanged).raw();

    sites.owns(Source.of(Deployment.class).labelled(LabelSelector.having("example.com/site")));
    sites.watches(
        Source.of(Secret.class).metadataOnly(),
        secret -> {
          String name = secret.getMetadata().getNamespace() + "/" + secret.getMetadata().getName();
          return all.byIndex("secret", name).stream().map(RawObject::key).toList();
        });
  }

  abstract Secret secretWith(String password);

  abstract ConfigMap configMapOf(String page);

  void declareOptional(Declaration<Site> sites) {
    sites.owns(Route.class).optional();
  }

  Secret write(Site site, Context<Site> context) {
    if (site.spec().pages().isEmpty()) {
      throw new TerminalException("spec.pages is empty");
    }
    if (context.cache(Route.class).isServed()) {
      context.apply(Route.of(site));
    }
    Secret login = context.createOnce(secretWith(UUID.randomUUID().toString()));
    site.spec().pages().forEach(page -> context.apply(configMapOf(page)));
    context.prune(ConfigMap.class);
    return login;
  }

  @Override
  public void onError(Site site, Exception error, Context<Site> context) {
    String message = "" + error.getMessage();
    context.status(new Site.Status(List.of(Condition.of("Ready", false, "Failed", message))));
  }

  void declareCleanUp(Declaration<Site> sites) {
    sites.cleanUp(
        "example.com/dns",
        (Site site, Context<Site> context) -> {
          dns.remove(context.key());
          return Outcome.done();
        });
  }

  @Override
  public void start(Cluster cluster, Loop loop) {
    dns.onDrift(site -> loop.trigger(site, "its DNS record changed"));
  }

  @Override
  public void stop() {
    dns.close();
  }

  void atRunTime(Cluster cluster, Loop loop, Path file) {
    Cluster east = cluster.connect("east", ClusterAccess.kubeconfig(file));
    Source<RawObject> routes = Source.of(Kind.of("gateway.networking.k8s.io/v1", "HTTPRoute"));
    east.watch("routes", routes, change -> loop.trigger(change.object().key(), change));
    // Later, one of:
    east.unwatch("routes", routes);
    east.close();
  }

  Manager start(Controller<Site> controller, MeterRegistry registry) {
    Manager manager =
        Manager.builder()
            .add(controller)
            .leaderElection("sites", "site-operator")
            .meters(registry)
            .timing(Timing.RECONCILE_TIMEOUT, Duration.ofMinutes(1))
            .start();
    return manager;
  }

  void namespaces(Manager.Builder builder) {
    Manager manager = builder.namespaces(List.of("team-a", "team-b")).start();
    manager.namespaces(List.of("team-b", "team-c"));
  }

  Manager shards(Manager.Builder builder) {
    Manager manager = builder.sharding("sites", "site-operator").start();
    return manager;
  }

  List<ObjectNode> roles(Manager.Builder builder) {
    Key serviceAccount = Key.of("sites", "site-operator");
    List<ObjectNode> roles = RbacRule.manifests("sites", serviceAccount, builder.rbacRules());
    return roles;
  }

  void explain(Manager manager) {
    for (Explanation explanation : manager.explain(Key.of("default", "hello"))) {
      explanation.reconciles().forEach(System.out::println);
    }
  }
}
