package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.reflect.TypeToken;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Declared;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Selection;
import dev.lull.spi.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What one controller has declared. */
final class Declarations<T> implements Declaration<T> {

  record Finalizer<T>(String name, CleanUp<T> cleanUp) {}

  private final Controller<T> controller;
  private final Class<?> controllerClass;
  private final Set<String> formerNames = new HashSet<>();
  private final List<DeclaredSource<?>> sources = new ArrayList<>();
  private final Permissions permissions = new Permissions(this);
  private final Coverage coverage = new Coverage();
  private String name;
  private @Nullable DeclaredSource<T> primary;
  private @Nullable Finalizer<T> finalizer;
  private int workers;
  private Limits limits = Limits.NONE;
  private boolean writesStatus = true;
  private boolean readOnly;
  private boolean balancesShards;
  private volatile boolean primaryIsNamespaced;

  private Declarations(Controller<T> controller) {
    this.controller = controller;
    this.controllerClass = ControllerNames.authorsClass(controller);
    this.name = ControllerNames.of(controllerClass);
  }

  static <T> Declarations<T> of(Controller<T> controller) {
    Declarations<T> declarations = new Declarations<>(controller);
    controller.declare(declarations);
    declarations.complete();
    return declarations;
  }

  @Override
  public void name(String chosen) {
    name = chosen;
  }

  @Override
  public void formerNames(String... names) {
    Stream.of(names)
        .forEach(former -> formerNames.add(ControllerNames.checked("former name", former)));
  }

  @Override
  public Declared<T> reconciles(Source<T> source) {
    checkArgument(primary == null, "A controller reconciles one source, but %s declares two", name);
    primary = add(source, false).triggering(object -> List.of(object.key()));
    return primary;
  }

  @Override
  public <U> Declared<U> owns(Source<U> source) {
    return add(source, true).triggering(this::controllingOwner);
  }

  @Override
  public <U> Declared<U> watches(Source<U> source, Function<U, ? extends Collection<Key>> mapping) {
    DeclaredSource<U> watched = add(source, false);
    return watched.triggering(
        object ->
            watched.decoded(List.of(object)).stream()
                .flatMap(decoded -> mapping.apply(decoded).stream())
                .toList());
  }

  @Override
  public <U> Declared<U> reads(Source<U> source) {
    return add(source, false);
  }

  @Override
  public void cleanUp(String finalizerName, CleanUp<T> cleanUp) {
    checkArgument(finalizer == null, "A controller has one clean-up, but %s declares two", name);
    checkArgument(
        finalizerName.contains("/"),
        "The finalizer '%s' needs a domain, as in example.com/dns",
        finalizerName);
    finalizer = new Finalizer<>(finalizerName, cleanUp);
  }

  @Override
  public void needs(RbacRule rule) {
    permissions.need(rule, /* clusterWide= */ false);
  }

  @Override
  public void needsClusterWide(RbacRule rule) {
    checkArgument(rule.namespace().isEmpty(), "%s has a namespace; pass it to needs()", rule);
    permissions.need(rule, /* clusterWide= */ true);
  }

  @Override
  public void followsApis() {
    needs(RbacRule.of("apiextensions.k8s.io", "customresourcedefinitions", "list", "watch"));
    needs(RbacRule.of("apiregistration.k8s.io", "apiservices", "list", "watch"));
  }

  @Override
  public void workers(int count) {
    checkArgument(count > 0, "The number of workers must be at least 1, not %s", count);
    workers = count;
  }

  @Override
  public void backOff(Duration first, Duration longest) {
    limits = limits.withBackOff(new Limits.BackOff(first, longest));
  }

  @Override
  public void maxAttempts(int attempts) {
    limits = limits.withMaxAttempts(attempts);
  }

  @Override
  public void rateLimit(int reconciles, Duration period) {
    limits = limits.withOverall(new Limits.Rate(reconciles, period));
  }

  @Override
  public void rateLimitPerObject(int reconciles, Duration period) {
    limits = limits.withPerKey(new Limits.Rate(reconciles, period));
  }

  @Override
  public void balanceShards() {
    balancesShards = true;
  }

  @Override
  public void withoutStatus() {
    writesStatus = false;
  }

  @Override
  public void readOnly() {
    readOnly = true;
  }

  Controller<T> controller() {
    return controller;
  }

  String name() {
    return name;
  }

  Set<String> formerNames() {
    return formerNames;
  }

  DeclaredSource<T> primary() {
    return requireNonNull(primary);
  }

  List<DeclaredSource<?>> sources() {
    return sources;
  }

  Optional<Finalizer<T>> finalizer() {
    return Optional.ofNullable(finalizer);
  }

  int workersOr(int byDefault) {
    return workers > 0 ? workers : byDefault;
  }

  Limits limits() {
    return limits;
  }

  Coverage coverage() {
    return coverage;
  }

  boolean isReadOnly() {
    return readOnly;
  }

  /** The keys that shards divide by count. */
  Stream<Key> heavyKeys() {
    return balancesShards ? primary().listedObjects().stream().map(RawObject::key) : Stream.empty();
  }

  boolean ownsAnything() {
    return sources.stream().anyMatch(DeclaredSource::isOwned);
  }

  Permissions permissions() {
    return permissions;
  }

  /** Starts the caches. Sources of one class keep each other's fields, so they can read as one. */
  void open(ClusterRuntime cluster) {
    for (DeclaredSource<?> declared : sources) {
      Source<?> source = declared.source();
      declared.open(
          cluster,
          coverage,
          sources.stream()
              .map(DeclaredSource::source)
              .filter(other -> other.type() == source.type() && other.kind().equals(source.kind()))
              .flatMap(other -> other.selection().kept().stream())
              .toArray(String[]::new));
    }
  }

  /** Owners' keys depend on the reconciled kind's scope, which only discovery knows. */
  void resolveScope(ApiCatalog catalog) {
    catalog
        .find(primary().source().kind())
        .ifPresent(found -> primaryIsNamespaced = found.namespaced());
  }

  StaleCaches staleCaches() {
    Map<String, String> reasons = new HashMap<>();
    for (DeclaredSource<?> declared : sources) {
      declared
          .outOfStep()
          .forEach(
              (namespace, freshness) ->
                  reasons.putIfAbsent(
                      namespace, declared.source() + " is out of step: " + freshness.reason()));
    }
    return new StaleCaches(reasons);
  }

  /**
   * The declared sources of a type that pass the test, as one cache.
   *
   * @param verb the declaration to advise if there is none
   */
  <U> CacheView<U> cacheOf(Class<U> type, Predicate<DeclaredSource<?>> test, String verb) {
    List<DeclaredSource<?>> found =
        sources.stream()
            .filter(declared -> declared.source().type() == type)
            .filter(test)
            .sorted(Comparator.comparing(declared -> !declared.isWhole()))
            .toList();
    String simple = type.getSimpleName();
    checkState(
        !found.isEmpty(),
        "%s has not declared %s; add %s(%s) to declare()",
        name,
        simple,
        verb,
        type == RawObject.class ? "Source.of(kind)" : simple + ".class");
    checkState(
        found.stream().map(declared -> declared.source().kind()).distinct().count() == 1,
        "%s reads several kinds as %s; read from the Declared that each declaration returned",
        name,
        simple);
    return new CacheView<>(type, found.stream().map(CacheView::first).toList());
  }

  /** The owned sources of these types, or all of them if none is given. */
  List<DeclaredSource<?>> ownedSources(List<Class<?>> types) {
    List<DeclaredSource<?>> owned = sources.stream().filter(DeclaredSource::isOwned).toList();
    checkState(!owned.isEmpty(), "%s has nothing to prune; add owns(…) to declare()", name);
    for (Class<?> type : types) {
      checkState(
          owned.stream().anyMatch(declared -> declared.source().type() == type),
          "%s cannot prune what it does not own; add owns(%s.class) to declare()",
          name,
          type.getSimpleName());
    }
    return owned.stream()
        .filter(declared -> types.isEmpty() || types.contains(declared.source().type()))
        .toList();
  }

  /** Refuses a child that no {@code owns} source selects, since it would never be watched. */
  void requireSelected(ObjectNode child) {
    Target target = Target.of("", child);
    Map<String, String> labels = new HashMap<>();
    child.at("/metadata/labels").forEachEntry((key, value) -> labels.put(key, value.asString("")));
    checkArgument(
        selectsChild(target.kind(), labels),
        "%s lacks the labels by which %s watches its children: %s",
        target,
        name,
        ownedSelections(target.kind()));
  }

  /** Also true if no source owns the kind. */
  boolean selectsChild(Kind kind, Map<String, String> labels) {
    List<Selection> owned = ownedSelections(kind);
    return owned.isEmpty()
        || owned.stream().anyMatch(selection -> selection.labels().matches(labels));
  }

  private List<Selection> ownedSelections(Kind kind) {
    return sources.stream()
        .filter(DeclaredSource::isOwned)
        .map(declared -> declared.source().selection())
        .filter(selection -> isSameType(selection.kind(), kind))
        .toList();
  }

  private <U> DeclaredSource<U> add(Source<U> source, boolean owned) {
    DeclaredSource<U> declared = new DeclaredSource<>(source, owned);
    sources.add(declared);
    return declared;
  }

  private void complete() {
    if (primary == null) {
      reconciles(Source.of(reconciledType()));
    }
    if (name.isEmpty()) {
      name = primary().plural();
    }
    name = ControllerNames.checked("controller name", name);
    checkArgument(
        !readOnly || finalizer == null, "%s is read-only, so it can have no clean-up", name);
    if (writesStatus && !readOnly) {
      primary().statusWritable();
    }
    permissions.derive();
  }

  @SuppressWarnings("unchecked") // It is the type argument of a Controller<T>.
  private Class<T> reconciledType() {
    Class<?> type =
        TypeToken.of(controllerClass)
            .resolveType(Controller.class.getTypeParameters()[0])
            .getRawType();
    checkArgument(
        type != Object.class && type != RawObject.class,
        "%s does not show what it reconciles; add reconciles(source) to declare()",
        controllerClass.getName());
    return (Class<T>) type;
  }

  private List<Key> controllingOwner(RawObject child) {
    return Parent.controllerOf(child).stream()
        .filter(
            owner ->
                isSameType(Kind.of(owner.apiVersion(), owner.kind()), primary().source().kind()))
        .map(owner -> Key.of(primaryIsNamespaced ? child.namespace() : "", owner.name()))
        .toList();
  }

  static boolean isSameType(Kind one, Kind other) {
    return one.group().equals(other.group()) && one.name().equals(other.name());
  }
}
