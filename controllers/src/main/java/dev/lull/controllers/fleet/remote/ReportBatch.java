package dev.lull.controllers.fleet.remote;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.SecretPayload;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The sheets of several pushed members, as one Secret holds them. What many members say about a
 * placement is stored once, so the size grows with the placements and hardly with the members.
 *
 * @param members by name
 */
record ReportBatch(Map<String, Numbered> members) {
  static final ReportBatch EMPTY = new ReportBatch(Map.of());

  private static final int FORMAT = 1;

  /**
   * One member's sheet. Of two for the same member, the one with the higher number is newer.
   *
   * @param partial whether it has entries that its writer found stored, and has yet to check
   * @param untouched while the member cannot be reached, the times of the assignments for which it
   *     has accepted no write
   */
  record Numbered(long number, ReportSheet sheet, boolean partial, Map<Key, Instant> untouched) {
    static final Numbered NONE = new Numbered(0, ReportSheet.EMPTY, false, Map.of());

    boolean isBlank() {
      return sheet.equals(ReportSheet.EMPTY) && untouched.isEmpty();
    }

    /** This very one if nothing has changed that a reader must hear. */
    Numbered followedBy(ReportSheet next, boolean nowPartial, Map<Key, Instant> nowUntouched) {
      boolean same =
          next.equals(sheet) && nowUntouched.equals(untouched) && (nowPartial || !partial);
      return same ? this : new Numbered(number + 1, next, nowPartial, nowUntouched);
    }
  }

  private record Stored(List<StoredMember> members, List<Group> reports) {}

  private record StoredMember(
      String name,
      long number,
      Set<String> namespaces,
      boolean partial,
      Map<String, Instant> untouched) {}

  /**
   * What some members all say about some placements.
   *
   * @param members their positions in the batch
   * @param tokens by placement, as {@code namespace/name} or {@code name}
   */
  private record Group(
      Findings findings, boolean untouched, List<Integer> members, Map<String, String> tokens) {}

  ReportBatch {
    members = ImmutableSortedMap.copyOf(members);
  }

  /** Divides it into batches that each fit a Secret, in order, and gives each with its data. */
  List<Map.Entry<ReportBatch, ObjectNode>> pack() {
    byte[] json = Json.MAPPER.writeValueAsBytes(stored());
    List<ObjectNode> parts = SecretPayload.pack(json, FORMAT);
    if (parts.size() == 1 && json.length <= SecretPayload.MOST_BYTES) {
      return List.of(Map.entry(this, parts.get(0)));
    }
    if (members.size() == 1) {
      return new ReportBatch(
              Maps.transformValues(
                  members,
                  it -> new Numbered(it.number(), it.sheet().fitted(), it.partial(), Map.of())))
          .pack();
    }
    return Lists.partition(List.copyOf(members.entrySet()), (members.size() + 1) / 2).stream()
        .flatMap(half -> new ReportBatch(ImmutableMap.copyOf(half)).pack().stream())
        .toList();
  }

  private Stored stored() {
    List<StoredMember> listed = new ArrayList<>();
    Map<Key, Map<ReportSheet.Entry, BitSet>> byPlacement = new HashMap<>();
    members.forEach(
        (name, each) -> {
          each.sheet()
              .entries()
              .forEach(
                  (placement, entry) ->
                      byPlacement
                          .computeIfAbsent(placement, any -> new LinkedHashMap<>(2))
                          .computeIfAbsent(entry, any -> new BitSet())
                          .set(listed.size()));
          Map<String, Instant> untouched = new TreeMap<>();
          each.untouched()
              .forEach((placement, since) -> untouched.put(placement.toString(), since));
          listed.add(
              new StoredMember(
                  name, each.number(), each.sheet().namespaces(), each.partial(), untouched));
        });
    Map<List<Object>, Group> groups = new LinkedHashMap<>();
    byPlacement.forEach(
        (placement, entries) ->
            entries.forEach(
                (entry, who) ->
                    groups
                        .computeIfAbsent(
                            List.of(entry.withoutToken(), who),
                            any ->
                                new Group(
                                    entry.findings(),
                                    entry.untouched(),
                                    who.stream().boxed().toList(),
                                    new TreeMap<>()))
                        .tokens()
                        .put(placement.toString(), entry.token())));
    return new Stored(listed, List.copyOf(groups.values()));
  }

  static ReportBatch unpack(String name, JsonNode data) throws DamagedStateException {
    return SecretPayload.unpack(
        name, part -> Optional.of(data).filter(any -> part == 0), ReportBatch::parse);
  }

  private static ReportBatch parse(byte[] json) {
    Stored stored = Limits.present(Json.MAPPER.readValue(json, Stored.class));
    List<StoredMember> listed = Limits.present(stored.members());
    List<List<Map.Entry<Key, ReportSheet.Entry>>> groups = new ArrayList<>();
    List<BitSet> groupsByMember = listed.stream().map(any -> new BitSet()).toList();
    for (Group group : Limits.present(stored.reports())) {
      for (Integer position : Limits.present(Limits.present(group).members())) {
        checkArgument(position != null && position >= 0 && position < listed.size());
        groupsByMember.get(position).set(groups.size());
      }
      groups.add(entriesOf(group));
    }
    // Members that say the same share one map.
    Map<BitSet, Map<Key, ReportSheet.Entry>> entries =
        Maps.toMap(
            groupsByMember,
            own ->
                ImmutableMap.copyOf(
                    own.stream().boxed().flatMap(group -> groups.get(group).stream()).toList()));
    Map<String, Numbered> members = new HashMap<>();
    for (int position = 0; position < listed.size(); position++) {
      StoredMember member = Limits.present(listed.get(position));
      ReportSheet sheet =
          new ReportSheet(
              Optional.empty(),
              Set.copyOf(Limits.list(member.namespaces(), Integer.MAX_VALUE, name -> name)),
              requireNonNull(entries.get(groupsByMember.get(position))),
              List.of());
      Map<Key, Instant> untouched = new HashMap<>();
      Limits.present(member.untouched())
          .forEach((path, since) -> untouched.put(ReportSheet.keyOf(path), Limits.present(since)));
      members.put(
          Limits.present(member.name()),
          new Numbered(member.number(), sheet, member.partial(), untouched));
    }
    return new ReportBatch(members);
  }

  private static List<Map.Entry<Key, ReportSheet.Entry>> entriesOf(Group group) {
    ReportSheet.Entry shared =
        ReportSheet.entry("", Limits.present(group.findings()), group.untouched());
    return Limits.present(group.tokens()).entrySet().stream()
        .map(
            it ->
                Map.entry(
                    ReportSheet.keyOf(it.getKey()), shared.with(Limits.present(it.getValue()))))
        .toList();
  }
}
