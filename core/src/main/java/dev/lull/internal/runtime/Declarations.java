package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.reflect.TypeToken;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Declared;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.OwnerReference;
import dev.lull.model.RawObject;
import dev.lull.spi.Selection;
import dev.lull.spi.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What one controller has declared. */
final class Declarations<T> implements Declaration<T> {
  private static final Pattern WORD_BREAK =
      Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

  record Finalizer<T>(String name, CleanUp<T> cleanUp) {}

  private final Controller<T> controller;
  private final List<DeclaredSource<?>> sources = new ArrayList<>();
  private final Rights rights = new Rights(this);
  private String name;
  private @Nullable DeclaredSource<T> primary;
  private @Nullable Finalizer<T> finalizer;
  private int workers;
  private boolean writesStatus = true;
  private boolean readOnly;
  private volatile boolean primaryIsNamespaced;

  private Declarations(Controller<T> controller) {
    this.controller = controller;
    Class<?> type = controller.getClass();
    this.name =
        type.isHidden()
            ? ""
            : Ascii.toLowerCase(WORD_BREAK.matcher(type.getSimpleName()).replaceAll("-"));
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
  public Declared<T> reconciles(Source<T> source) {
    checkArgument(primary == null, "A controller reconciles one source, but %s declares two", name);
    primary = add(new DeclaredSource<>(source, object -> List.of(object.key()), false));
    return primary;
  }

  @Override
  public <U> Declared<U> owns(Source<U> source) {
    return add(new DeclaredSource<>(source, this::controllingOwner, true));
  }

  @Override
  public <U> Declared<U> watches(Source<U> source, Function<U, ? extends Collection<Key>> mapping) {
    return add(
        new DeclaredSource<>(source, object -> mapping.apply(object.as(source.type())), false));
  }

  @Override
  public <U> Declared<U> reads(Source<U> source) {
    return add(new DeclaredSource<>(source, null, false));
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
    rights.add(rule);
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

  boolean isReadOnly() {
    return readOnly;
  }

  boolean ownsAnything() {
    return sources.stream().anyMatch(DeclaredSource::isOwned);
  }

  Rights rights() {
    return rights;
  }

  /** Owners' keys depend on the reconciled kind's scope, which only discovery knows. */
  void learnScope(ApiCatalog catalog) {
    catalog
        .find(primary().source().kind())
        .ifPresent(found -> primaryIsNamespaced = found.namespaced());
  }

  /** Why the declared caches cannot all be believed, if they cannot. */
  Optional<String> doubt() {
    return sources.stream()
        .filter(declared -> !declared.freshness().isCurrent())
        .map(declared -> declared.source() + " is out of step: " + declared.freshness().reason())
        .findFirst();
  }

  /** The one declared source of a type, among those that pass the test. */
  @SuppressWarnings("unchecked") // Checked against the source's own class.
  <U> DeclaredSource<U> sourceOf(Class<U> type, Predicate<DeclaredSource<?>> test, String verb) {
    List<DeclaredSource<?>> found =
        sources.stream().filter(declared -> declared.source().type() == type).filter(test).toList();
    String simple = type.getSimpleName();
    checkState(
        !found.isEmpty(),
        "%s has not declared %s; add %s(%s) to declare()",
        name,
        simple,
        verb,
        type == RawObject.class ? "Source.of(kind)" : simple + ".class");
    checkState(
        found.size() == 1,
        "%s declares %s more than once; read from the Declared that each returned",
        name,
        simple);
    return (DeclaredSource<U>) found.get(0);
  }

  /** A child that its own source does not select would never be watched or repaired. */
  void requireSelected(ObjectNode child) {
    Target target = Target.of("", child);
    Map<String, String> labels = new HashMap<>();
    child.at("/metadata/labels").forEachEntry((key, value) -> labels.put(key, value.asString("")));
    List<Selection> owned =
        sources.stream()
            .filter(DeclaredSource::isOwned)
            .map(declared -> declared.source().selection())
            .filter(selection -> isSameType(selection.kind(), target.kind()))
            .toList();
    checkArgument(
        owned.isEmpty() || owned.stream().anyMatch(selection -> selection.labels().matches(labels)),
        "%s lacks the labels by which %s watches its children: %s",
        target,
        name,
        owned);
  }

  private <U> DeclaredSource<U> add(DeclaredSource<U> declared) {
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
    name = Names.checked("controller name", name);
    checkArgument(
        !readOnly || finalizer == null, "%s is read-only, so it can have no clean-up", name);
    if (writesStatus && !readOnly) {
      primary().statusWritable();
    }
    rights.derive();
  }

  @SuppressWarnings("unchecked") // It is the type argument of a Controller<T>.
  private Class<T> reconciledType() {
    Class<?> type =
        TypeToken.of(controller.getClass())
            .resolveType(Controller.class.getTypeParameters()[0])
            .getRawType();
    checkArgument(
        type != Object.class && type != RawObject.class,
        "%s does not show what it reconciles; add reconciles(source) to declare()",
        controller.getClass().getName());
    return (Class<T>) type;
  }

  private List<Key> controllingOwner(RawObject child) {
    return child.owners().stream()
        .filter(OwnerReference::controller)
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
