package dev.lull.controllers.fleet.kinds;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that Lull knows about one kind. {@link Kinds} gathers the rules of the built-in kinds, and
 * nothing changes them afterwards.
 */
final class KindRules {
  final Stage stage;
  boolean writtenFirst;
  boolean needsManagedFields;
  boolean holdsData;
  boolean finalizedByWorkloads;
  boolean provesGeneration;
  Optional<String> podTemplate = Optional.empty();
  Function<ObjectNode, Optional<String>> exclusion = object -> Optional.empty();
  Consumer<ObjectNode> cleaning = object -> {};
  Consumer<ObjectNode> normalization = object -> {};
  Function<ObjectNode, List<String>> placeholders = object -> List.of();
  BiConsumer<ObjectNode, ObjectNode> keeping = (wanted, live) -> {};
  BiPredicate<JsonNode, String> specConflict = (wanted, field) -> false;
  Optional<String> sharedList = Optional.empty();
  Function<ObjectNode, Availability> availability = Availability::byCondition;
  BiFunction<ObjectNode, ObjectNode, Replacement> replacement =
      (wanted, live) -> holdsData ? Replacement.DESTRUCTIVE : Replacement.PLAIN;

  /** By the name that the server's refusal gives the field. */
  final Map<String, Immutable> immutable = new HashMap<>();

  /**
   * What one refusal of an update is about.
   *
   * @param pointers the fields whose change foretells it
   * @param applies for a wanted and a live object; otherwise the refusal is of an invalid value
   */
  record Immutable(List<String> pointers, BiPredicate<ObjectNode, ObjectNode> applies) {}

  private KindRules(Stage stage) {
    this.stage = stage;
  }

  static KindRules in(Stage stage) {
    return new KindRules(stage);
  }

  /** Others of its stage need it. */
  @CanIgnoreReturnValue
  KindRules first() {
    writtenFirst = true;
    return this;
  }

  /** Deleting it destroys more than the object. */
  @CanIgnoreReturnValue
  KindRules holdingData() {
    holdsData = true;
    return this;
  }

  /** An operator may keep a finalizer on it, so it must go while that still runs. */
  @CanIgnoreReturnValue
  KindRules finalizedByWorkloads() {
    finalizedByWorkloads = true;
    return this;
  }

  @CanIgnoreReturnValue
  KindRules podTemplateAt(String pointer) {
    podTemplate = Optional.of(pointer);
    return this;
  }

  /** Why an object on the hub is not placed. */
  @CanIgnoreReturnValue
  KindRules excluding(Function<ObjectNode, Optional<String>> reason) {
    exclusion = reason;
    return this;
  }

  /** Removes from an object on the hub what the hub set for itself. */
  @CanIgnoreReturnValue
  KindRules cleanedBy(Consumer<ObjectNode> edit) {
    cleaning = edit;
    return this;
  }

  /** Only {@code managedFields} tell what the user chose. */
  @CanIgnoreReturnValue
  KindRules readingAuthors() {
    needsManagedFields = true;
    return this;
  }

  /** Rewrites an object, after its overrides, to one of the same meaning that a member accepts. */
  @CanIgnoreReturnValue
  KindRules normalizedBy(Consumer<ObjectNode> edit) {
    normalization = normalization.andThen(edit);
    return this;
  }

  /** The JSON pointers of values that are there only for the member to fill in. */
  @CanIgnoreReturnValue
  KindRules withPlaceholders(Function<ObjectNode, List<String>> pointers) {
    placeholders = pointers;
    return this;
  }

  /** Copies into a wanted object the values of the live one that must stay. */
  @CanIgnoreReturnValue
  KindRules keeping(BiConsumer<ObjectNode, ObjectNode> edit) {
    keeping = edit;
    return this;
  }

  /** Whether a wanted spec rules out a field that it lacks and the live one has. */
  @CanIgnoreReturnValue
  KindRules rulingOut(BiPredicate<JsonNode, String> conflict) {
    specConflict = conflict;
    return this;
  }

  /** A list of names that an apply replaces as a whole, and that the member adds to. */
  @CanIgnoreReturnValue
  KindRules sharing(String field) {
    sharedList = Optional.of(field);
    return this;
  }

  /** The verdict holds for the object's current generation. */
  @CanIgnoreReturnValue
  KindRules judgedBy(Function<ObjectNode, Availability> verdict) {
    provesGeneration = true;
    return hintedBy(verdict);
  }

  /** The verdict may describe an earlier generation. */
  @CanIgnoreReturnValue
  KindRules hintedBy(Function<ObjectNode, Availability> verdict) {
    availability = verdict;
    return this;
  }

  @CanIgnoreReturnValue
  KindRules availableAtOnce() {
    return judgedBy(live -> Availability.AVAILABLE);
  }

  /** Fields that no update may change, written like {@code spec.selector}. */
  @CanIgnoreReturnValue
  KindRules immutable(String... fields) {
    return immutableIf((wanted, live) -> true, fields);
  }

  /** Fields that are immutable only between some wanted and live objects. */
  @CanIgnoreReturnValue
  KindRules immutableIf(BiPredicate<ObjectNode, ObjectNode> applies, String... fields) {
    Stream.of(fields).forEach(field -> immutableAs(field, applies, field));
    return this;
  }

  /** Names by which only some releases of Kubernetes refuse a change. */
  @CanIgnoreReturnValue
  KindRules immutableInSomeReleases(String... refusedNames) {
    Stream.of(refusedNames).forEach(name -> immutableAs(name));
    return this;
  }

  /** Immutable fields that the server's refusal calls by another name. */
  @CanIgnoreReturnValue
  KindRules immutableAs(String refusedName, String... fields) {
    return immutableAs(refusedName, (wanted, live) -> true, fields);
  }

  @CanIgnoreReturnValue
  KindRules immutableAs(
      String refusedName, BiPredicate<ObjectNode, ObjectNode> applies, String... fields) {
    List<String> pointers = Stream.of(fields).map(field -> "/" + field.replace('.', '/')).toList();
    immutable.put(refusedName, new Immutable(pointers, applies));
    return this;
  }

  /** What it takes to get from a live object to a wanted one, if an update is refused. */
  @CanIgnoreReturnValue
  KindRules replacedBy(BiFunction<ObjectNode, ObjectNode, Replacement> how) {
    replacement = how;
    return this;
  }
}
