package dev.lull.controllers.fleet.source;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourceSelector;
import dev.lull.controllers.fleet.api.SelectorProblem;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Puts one placement's objects together from its selection, its envelopes and its bundle.
 *
 * <p>{@link Retention} sees an envelope as one object, its index. If it keeps an index that was not
 * found, the envelope's objects come from the newest revision. So do those of an invalid envelope.
 */
final class Assembly {
  private final Placement placement;
  private final HubBundles.Bundle bundle;
  private final Content last;
  private final List<Item> found = new ArrayList<>();
  private final Map<ObjectId, Envelope> opened = new HashMap<>();
  private final Map<ObjectId, String> skipped = new TreeMap<>();
  private final List<SelectorProblem> problems = new ArrayList<>();
  private final Set<ObjectId> bundled = new TreeSet<>(ApplyOrder.APPLY);

  /**
   * Opens the envelopes among the selected objects.
   *
   * @param last what the newest revision holds
   */
  Assembly(
      Placement placement,
      List<Item> selected,
      HubBundles.Bundle bundle,
      Content last,
      Function<Kind, Optional<Hub.Served>> kinds,
      Exclusions exclusions) {
    this.placement = placement;
    this.bundle = bundle;
    this.last = last;
    bundle.objects().forEach(item -> bundled.add(item.id()));
    skipped.putAll(bundle.skipped());
    selected.stream()
        .filter(item -> !Envelope.is(item.id()) && !bundled.contains(item.id()))
        .forEach(found::add);
    Set<ObjectId> taken = new TreeSet<>(ApplyOrder.APPLY);
    taken.addAll(bundled);
    found.forEach(item -> taken.add(item.id()));
    for (Item item : selected) {
      if (Envelope.is(item.id())) {
        try {
          take(Envelope.open(item.tree(), placement, kinds, exclusions), taken);
        } catch (Envelope.InvalidException e) {
          keepAsItWas(item.id(), Strings.nullToEmpty(e.getMessage()));
        }
      }
    }
  }

  private void take(Envelope envelope, Set<ObjectId> taken) throws Envelope.InvalidException {
    List<ObjectId> ids = Lists.transform(envelope.objects(), Item::id);
    Optional<ObjectId> twice = ids.stream().filter(taken::contains).findFirst();
    if (twice.isPresent()) {
      throw new Envelope.InvalidException(
          envelope.index().id(), "the placement has " + twice.get() + " already");
    }
    taken.addAll(ids);
    found.add(envelope.index());
    opened.put(envelope.index().id(), envelope);
    skipped.putAll(envelope.skipped());
  }

  private void keepAsItWas(ObjectId envelope, String fault) {
    last.envelopes().stream().filter(index -> index.id().equals(envelope)).forEach(found::add);
    List<ResourceSelector> terms = placement.spec().resourceSelectors();
    int index =
        Iterables.indexOf(
            terms,
            term -> term.group().equals(envelope.group()) && term.kind().equals(envelope.kind()));
    problems.add(
        new SelectorProblem(
            index >= 0 ? index : Iterables.indexOf(terms, ResourceSelector::selectsNamespaces),
            SelectorProblem.Reason.InvalidEnvelope,
            StatusText.shorten(fault, 500)));
  }

  /** What the selectors find now, with an index for each envelope. */
  List<Item> found() {
    return found;
  }

  /** What they found for the newest revision, in the same form. */
  List<Item> foundBefore() {
    if (placement.spec().resourceSelectors().isEmpty()) {
      return List.of();
    }
    Set<ObjectId> enclosed = new HashSet<>();
    last.envelopes().forEach(index -> enclosed.addAll(Envelope.namedBy(index)));
    return Stream.concat(
            last.objects().stream()
                .filter(item -> !enclosed.contains(item.id()) && !bundled.contains(item.id())),
            last.envelopes().stream())
        .toList();
  }

  /** These, the objects of their envelopes and those of the bundle, each once. */
  List<Item> complete(List<Item> selected) {
    Map<ObjectId, Item> all = new TreeMap<>(ApplyOrder.APPLY);
    selected.forEach(item -> all.put(item.id(), item));
    opened
        .values()
        .forEach(envelope -> envelope.objects().forEach(item -> all.put(item.id(), item)));
    bundle.objects().forEach(item -> all.put(item.id(), item));
    Set<ObjectId> kept = new HashSet<>();
    selected.stream()
        .filter(item -> Envelope.is(item.id()) && !opened.containsKey(item.id()))
        .forEach(index -> kept.addAll(Envelope.namedBy(index)));
    last.objects().stream()
        .filter(item -> kept.contains(item.id()))
        .forEach(item -> all.putIfAbsent(item.id(), item));
    return List.copyOf(all.values());
  }

  /** The objects that an item of {@link #foundBefore} stands for. */
  static List<ObjectId> objectsOf(Item item) {
    return Envelope.is(item.id()) ? Envelope.namedBy(item) : List.of(item.id());
  }

  /** The objects of the bundle and of envelopes that are not placed, with the reason. */
  Map<ObjectId, String> skipped() {
    return skipped;
  }

  /** The envelopes that are invalid. */
  List<SelectorProblem> problems() {
    return problems;
  }
}
