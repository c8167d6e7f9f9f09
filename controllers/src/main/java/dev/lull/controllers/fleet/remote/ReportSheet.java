package dev.lull.controllers.fleet.remote;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.SecretPayload;
import dev.lull.controllers.fleet.sync.MemberWorker;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that one member reports, as one Secret holds it. What is read has been cut to size, and is
 * believed only about work that the reader knows the member to have.
 */
public final class ReportSheet {
  /** Of a member that has said nothing. */
  public static final ReportSheet EMPTY =
      new ReportSheet(Optional.empty(), Set.of(), Map.of(), List.of());

  /** A larger one is refused before it is parsed. */
  static final int MOST_BYTES = 4 << 20;

  /** The Secret has room for this much beside the member's APIs. It is the length of base64. */
  private static final int MOST_PACKED = 1 << 20;

  private static final int MOST_ENTRIES = 50_000;
  private static final int FORMAT = 1;
  private static final int LONGEST_TOKEN = 64;
  private static final Comparator<Key> BY_PATH =
      Comparator.comparing(Key::namespace).thenComparing(Key::name);

  /** A hub holds these for every member of every placement, and most are alike. */
  private static final Interner<Entry> ENTRIES = Interners.newWeakInterner();

  private static final Interner<Findings> FINDINGS = Interners.newWeakInterner();
  private static final Interner<Key> KEYS = Interners.newWeakInterner();

  /** Members mostly share their reports, so each is made into an entry once. */
  private static final LoadingCache<MemberReport, Entry> BY_REPORT =
      CacheBuilder.newBuilder()
          .weakKeys()
          .build(
              CacheLoader.from(
                  report -> entry(Terms.of(report.work()).token(), Findings.of(report), false)));

  private final Optional<MemberFacts> facts;
  private final Set<String> namespaces;
  private final Map<Key, Entry> entries;
  private final List<Questions> questions;

  /** One placement's report, on the work that has this token. */
  record Entry(String token, Findings findings, boolean untouched) {
    Entry with(String otherToken) {
      return ENTRIES.intern(new Entry(otherToken, findings, untouched));
    }

    /** Stands for all entries that say the same about whatever work. */
    Entry withoutToken() {
      return new Entry("", findings, untouched);
    }

    // Large findings may stand for many placements, and must not be hashed for each.
    @Override
    public int hashCode() {
      return token.hashCode() * 31 + System.identityHashCode(findings);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Findings are interned.
    public boolean equals(@Nullable Object other) {
      return this == other
          || (other instanceof Entry that
              && token.equals(that.token)
              && findings == that.findings
              && untouched == that.untouched);
    }
  }

  /** What a member asks about the work that has this token. */
  public record Questions(Key placement, String token, List<Question> questions) {
    /** Cuts it to size. */
    public Questions {
      placement = Limits.present(placement);
      token = Limits.text(token, Limits.NAME);
      questions = Limits.list(questions, Question.MOST, question -> question);
    }
  }

  /** What is stored. Placements that have the same findings share them. */
  private record Stored(
      @Nullable MemberFacts facts,
      List<String> namespaces,
      List<Group> reports,
      List<Questions> questions) {
    Stored {
      namespaces = Limits.list(namespaces, MOST_ENTRIES, name -> Limits.text(name, Limits.NAME));
      reports = Limits.list(reports, MOST_ENTRIES, group -> group);
      questions = Limits.list(questions, Question.MOST, asked -> asked);
    }
  }

  /** The tokens are by placement, as {@code namespace/name} or {@code name}. */
  private record Group(Findings findings, boolean untouched, Map<String, String> tokens) {
    Group {
      findings = Limits.present(findings);
      tokens = Limits.present(tokens);
    }
  }

  ReportSheet(
      Optional<MemberFacts> facts,
      Set<String> namespaces,
      Map<Key, Entry> entries,
      List<Questions> questions) {
    this.facts = facts;
    this.namespaces = ImmutableSortedSet.copyOf(namespaces);
    this.entries = ImmutableMap.copyOf(entries);
    this.questions = List.copyOf(questions);
  }

  static Entry entry(String token, Findings findings, boolean untouched) {
    return ENTRIES.intern(new Entry(token, FINDINGS.intern(findings), untouched));
  }

  /** What a worker has found, under the token of that work. */
  static Entry entry(MemberWorker worker, Key placement, MemberReport report) {
    Entry entry = BY_REPORT.getUnchecked(report);
    return worker.isUntouched(placement, report.work().since())
        ? entry(entry.token(), entry.findings(), /* untouched= */ true)
        : entry;
  }

  /** Empty if the member's agent is the hub's own, or has not got that far. */
  public Optional<MemberFacts> facts() {
    return facts;
  }

  Set<String> namespaces() {
    return namespaces;
  }

  Map<Key, Entry> entries() {
    return entries;
  }

  List<Questions> questions() {
    return questions;
  }

  /** The placements on which it differs from another. */
  List<Key> changedSince(ReportSheet earlier) {
    List<Key> changed = new ArrayList<>();
    int kept = 0;
    for (Map.Entry<Key, Entry> each : entries.entrySet()) {
      Entry before = earlier.entries.get(each.getKey());
      kept += before == null ? 0 : 1;
      if (!each.getValue().equals(before)) {
        changed.add(each.getKey());
      }
    }
    if (kept < earlier.entries.size()) {
      changed.addAll(Sets.difference(earlier.entries.keySet(), entries.keySet()));
    }
    return changed;
  }

  /** With what only the earlier sheet says, as well. */
  ReportSheet over(ReportSheet earlier) {
    Map<Key, Entry> both = new HashMap<>(earlier.entries);
    both.putAll(entries);
    return new ReportSheet(facts, Sets.union(namespaces, earlier.namespaces), both, questions);
  }

  /** Reads a report Secret's data, of which there may be none yet. */
  static ReportSheet unpack(String name, JsonNode data) throws DamagedStateException {
    if (!data.has("gzip")) {
      return EMPTY;
    }
    return SecretPayload.unpack(
        name, part -> Optional.of(data).filter(any -> part == 0), MOST_BYTES, ReportSheet::parse);
  }

  private static ReportSheet parse(byte[] json) {
    Stored stored = Limits.present(Json.MAPPER.readValue(json, Stored.class));
    Map<Key, Entry> entries = new HashMap<>();
    for (Group group : stored.reports()) {
      Findings findings = FINDINGS.intern(group.findings());

      checkArgument(entries.size() + group.tokens().size() <= MOST_ENTRIES);
      group
          .tokens()
          .forEach(
              (path, token) ->
                  entries.put(
                      keyOf(path),
                      ENTRIES.intern(
                          new Entry(
                              Ascii.truncate(Limits.present(token), LONGEST_TOKEN, ""),
                              findings,
                              group.untouched()))));
    }
    return new ReportSheet(
        Optional.ofNullable(stored.facts()),
        Set.copyOf(stored.namespaces()),
        entries,
        stored.questions());
  }

  static Key keyOf(String path) {
    int slash = path.indexOf('/');
    return KEYS.intern(Key.of(path.substring(0, Math.max(0, slash)), path.substring(slash + 1)));
  }

  /**
   * The data of its Secret. If that would be too large, the details go, and then the reports with
   * the most problems, whose placements wait as for a member that is slow.
   */
  ObjectNode pack() {
    Optional<ObjectNode> packed = pack(entries);
    List<Map.Entry<Key, Entry>> left =
        entries.entrySet().stream()
            .filter(any -> packed.isEmpty())
            .map(
                it ->
                    Map.entry(
                        it.getKey(),
                        entry(
                            it.getValue().token(),
                            it.getValue().findings().brief(),
                            it.getValue().untouched())))
            .sorted(
                Comparator.comparing(
                        (Map.Entry<Key, Entry> it) -> it.getValue().findings().problems().size())
                    .thenComparing(it -> it.getKey().toString()))
            .toList();
    return packed
        .or(
            () ->
                IntStream.iterate(left.size(), count -> count >= 0, count -> count - 1 - count / 4)
                    .mapToObj(count -> pack(ImmutableMap.copyOf(left.subList(0, count))))
                    .flatMap(Optional::stream)
                    .findFirst())
        .orElseThrow(() -> new IllegalStateException("The member's report does not fit a Secret"));
  }

  /** What is left of it after {@link #pack}. */
  ReportSheet fitted() {
    try {
      return unpack("A sheet", pack());
    } catch (DamagedStateException e) {
      throw new IllegalStateException(e);
    }
  }

  private Optional<ObjectNode> pack(Map<Key, Entry> some) {

    Map<Entry, Group> groups = new LinkedHashMap<>();
    for (Map.Entry<Key, Entry> each :
        ImmutableList.sortedCopyOf(Map.Entry.comparingByKey(BY_PATH), some.entrySet())) {
      Entry entry = each.getValue();
      groups
          .computeIfAbsent(
              entry.withoutToken(),
              any -> new Group(entry.findings(), entry.untouched(), new LinkedHashMap<>()))
          .tokens()
          .put(each.getKey().toString(), entry.token());
    }
    byte[] json =
        Json.MAPPER.writeValueAsBytes(
            new Stored(
                facts.orElse(null),
                List.copyOf(namespaces),
                List.copyOf(groups.values()),
                questions));
    return Optional.of(json)
        .filter(any -> json.length <= MOST_BYTES && some.size() <= MOST_ENTRIES)
        .map(any -> SecretPayload.pack(json, FORMAT).get(0))
        .filter(data -> data.path("gzip").asString().length() <= MOST_PACKED);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ReportSheet that
        && facts.equals(that.facts)
        && namespaces.equals(that.namespaces)
        && entries.equals(that.entries)
        && questions.equals(that.questions);
  }

  @Override
  public int hashCode() {
    return entries.hashCode();
  }
}
