package dev.lull.controllers.fleet.schedule;

import static dev.lull.controllers.fleet.api.Manifests.read;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Policy;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerTest {
  private static final String BY_CPU = "{weight: 100, preference: {propertySorter: {name: cpu}}}";

  /** A Ready member such as {@code "east zone=a cpu:4 !gpu=true"}; a leading "-" is not Ready. */
  private static Candidate member(String description) {
    List<String> words = Splitter.on(' ').splitToList(description);
    Map<String, String> labels = new HashMap<>();
    Map<String, String> properties = new HashMap<>();
    List<MemberCluster.Taint> taints = new ArrayList<>();
    for (String word : words.subList(1, words.size())) {
      List<String> pair = Splitter.onPattern("[=:]").splitToList(word);
      if (word.startsWith("!")) {
        taints.add(new MemberCluster.Taint(pair.get(0).substring(1), pair.get(1), null));
      } else {
        (word.contains("=") ? labels : properties).put(pair.get(0), pair.get(1));
      }
    }
    String name = words.get(0);
    return new Candidate(name.replace("-", ""), !name.startsWith("-"), labels, properties, taints);
  }

  private static Schedule schedule(String policy, String... members) {
    return again(Picks.NONE, policy, members);
  }

  private static Schedule again(Picks previous, String policy, String... members) {
    // Picks go through JSON, as they do across a restart.
    return Scheduler.schedule(
        read(Policy.class, "{" + policy + "}"),
        Stream.of(members).map(SchedulerTest::member).toList(),
        Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(previous), Picks.class));
  }

  private static String pickN(int count) {
    return "placementType: PickN, numberOfClusters: " + count + ", ";
  }

  private static String required(String terms) {
    return "affinity: {clusterAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
        + ("{clusterSelectorTerms: [" + terms + "]}}}");
  }

  private static String preferred(String entries) {
    return "affinity: {clusterAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "
        + ("[" + entries + "]}}, ");
  }

  private static String spread(String fields) {
    return "topologySpreadConstraints: [{topologyKey: zone, " + fields + "}]";
  }

  private static List<String> reasons(Schedule schedule) {
    return schedule.decisions().stream()
        .map(decision -> decision.clusterName() + " " + decision.reason())
        .toList();
  }

  @Test
  void pickAllFiltersAndSaysWhy() {
    Schedule schedule =
        schedule(
            required("{labelSelector: {matchLabels: {env: prod}}}"),
            "a env=prod",
            "-b env=prod",
            "c env=test",
            "d env=prod !gpu=true");

    assertThat(schedule.condition().holds()).isTrue();
    assertThat(schedule.decisions())
        .containsExactly(
            new Decision("a", true, "Matched", "It meets the policy"),
            new Decision("b", false, "NotReady", "The MemberCluster is not Ready"),
            new Decision("c", false, "AffinityNotMet", "It does not match labels env=prod"),
            new Decision(
                "d", false, "TaintNotTolerated", "Its taint gpu=true:NoSchedule is not tolerated"));
  }

  @Test
  void placingNowhereIsNoSuccessUnlessAskedFor() {
    assertThat(schedule("").condition().holds()).isFalse();
    assertThat(schedule(pickN(0), "a").condition().holds()).isTrue();
  }

  @Test
  void selectorsSeeTheNameAndBothSortsOfProperty() {
    Candidate east =
        Candidate.of(
            read(
                MemberCluster.class,
                """
                metadata: {name: east, labels: {kubernetes-fleet.io/member-name: west}}
                spec: {kubeconfigSecret: {name: east}, properties: {cost: 2}}
                status: {properties: {cost: "1", nodes: "3"}, conditions: [{type: Ready, status: "True"}]}
                """));

    assertThat(east.ready()).isTrue();
    assertThat(east.labels()).isEqualTo(Map.of("kubernetes-fleet.io/member-name", "east"));
    assertThat(east.properties()).isEqualTo(Map.of("cost", "2", "nodes", "3"));
  }

  @Test
  void termsAreOredAndTheirPartsAnded() {
    String terms =
        """
        {labelSelector: {matchLabels: {env: prod}},
         propertySelector: {matchExpressions: [{name: cpu, operator: Ge, values: ["4"]}]}},
        {labelSelector: {matchLabels: {env: edge}}}
        """;
    String[] fleet = {"a env=prod cpu:4", "b env=prod cpu:2", "c env=edge", "d cpu:8"};

    assertThat(schedule(required(terms), fleet).picks().members()).containsExactly("a", "c");
    assertThat(schedule(required(""), fleet).picks().members()).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource({"Gt, c", "Ge, bc", "Eq, b", "Ne, ac", "Lt, a", "Le, ab"})
  void propertiesCompareAsQuantitiesAndAMissingOneNeverMatches(String operator, String expected) {
    String term =
        "{propertySelector: {matchExpressions: [{name: m, operator: %s, values: [1Ki]}]}}";

    Schedule schedule =
        schedule(required(term.formatted(operator)), "a m:1k", "b m:1024", "c m:1M", "d");

    assertThat(String.join("", schedule.picks().members())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {key: gpu, value: big}                     | a
          {key: gpu, value: big, effect: NoSchedule} | a
          {key: gpu, operator: Exists}               | ab
          {operator: Exists}                         | abc
          """)
  void everyTaintMustBeTolerated(String toleration, String expected) {
    Schedule schedule =
        schedule(
            "tolerations: [" + toleration + "]",
            "a !gpu=big",
            "b !gpu=small",
            "c !gpu=big !spot=x");

    assertThat(String.join("", schedule.picks().members())).isEqualTo(expected);
  }

  @Test
  void pickFixedIgnoresTaintsAndNamesWhatIsMissing() {
    Schedule schedule =
        schedule("placementType: PickFixed, clusterNames: [a, b, z]", "a !gpu=big", "-b", "c");

    assertThat(reasons(schedule))
        .containsExactly("a Named", "b NotReady", "c NotNamed", "z NotFound");
    assertThat(schedule.condition().holds()).isFalse();
    assertThat(schedule.condition().message()).startsWith("Picked 1 member of 3 wanted");
  }

  @Test
  void affinityScoresAddUpOverTheRangeOfAllMembers() {
    String entries =
        """
        {weight: 100, preference: {propertySorter: {name: cpu}}},
        {weight: -5, preference: {labelSelector: {matchLabels: {old: x}}}},
        {weight: 9, preference: {propertySorter: {name: cost, sortOrder: Ascending}}},
        {weight: 50, preference: {propertySorter: {name: same}}}
        """;

    Schedule schedule =
        schedule(
            pickN(9) + preferred(entries),
            "a cpu:10 cost:1 same:1",
            "b cpu:20 cost:2 same:1",
            "c old=x cost:3",
            "-d cpu:100");

    assertThat(schedule.picks().scores()).isEqualTo(Map.of("a", 9, "b", 11 + 5, "c", -5));
    assertThat(schedule.condition().reason()).isEqualTo("TooFewMembers");
  }

  @Test
  void spreadBeatsAffinityWhichBeatsTheGreatestName() {
    String[] fleet = {"a zone=x cpu:9", "b zone=x cpu:8", "c zone=y cpu:1", "d zone=y cpu:1"};

    assertThat(schedule(pickN(2), fleet).picks().members()).containsExactly("c", "d");
    assertThat(schedule(pickN(2) + preferred(BY_CPU), fleet).picks().members())
        .containsExactly("a", "b");
    assertThat(reasons(schedule(pickN(2) + preferred(BY_CPU) + spread("maxSkew: 5"), fleet)))
        .containsExactly("a Ranked", "b NotNeeded", "c NotNeeded", "d Ranked");
  }

  @Test
  void thePlacesThatOnlyAnOutageKeepsEmptyAreAwaited() {
    String[] fleet = {"a", "-b", "-c", "-d !gpu=big"};

    assertThat(schedule("placementType: PickFixed, clusterNames: [a, b, z]", fleet).awaited())
        .containsExactly("b");
    assertThat(schedule(pickN(2), fleet).awaited()).containsExactly("b");
    assertThat(schedule(pickN(9), fleet).awaited()).containsExactly("b", "c");
    assertThat(schedule("placementType: PickAll", fleet).awaited()).isEmpty();
    assertThat(schedule(pickN(3) + spread(""), "a zone=x", "-b zone=x", "-c zone=y").awaited())
        .containsExactly("c");
  }

  @Test
  void aDomainWithNoReadyMemberStillCounts() {
    String[] fleet = {"a zone=x", "b zone=x", "-c zone=y", "d"};

    assertThat(reasons(schedule(pickN(3) + spread(""), fleet)))
        .containsExactly("a SpreadViolated", "b Ranked", "c NotReady", "d Ranked");
    assertThat(
            schedule(pickN(3) + spread("whenUnsatisfiable: ScheduleAnyway"), fleet)
                .picks()
                .members())
        .containsExactly("a", "b", "d");
  }

  @Test
  void aSkewThatIsAlreadyTooGreatCanBeMended() {
    String[] old = {"a zone=x", "b zone=x", "c zone=x"};
    Picks picks = schedule(pickN(3) + spread(""), old).picks();

    Schedule schedule =
        again(picks, pickN(5) + spread(""), old[0], old[1], old[2], "d zone=x", "e zone=y");

    assertThat(schedule.picks().members()).containsExactly("a", "b", "c", "e");
  }

  @Test
  void nothingThatHappensToAMemberMovesAPick() {
    String policy = pickN(2) + required("{labelSelector: {matchLabels: {env: prod}}}");
    Picks picks = schedule(policy, "a env=prod", "b env=prod").picks();

    Schedule schedule = again(picks, policy, "-a env=prod", "b !gpu=big", "z env=prod");

    assertThat(reasons(schedule)).containsExactly("a Ranked", "b Kept", "z NotNeeded");
    assertThat(schedule.condition().holds()).isTrue();
  }

  @Test
  void joiningAndRaisingOnlyAddAndADeletedMemberIsReplaced() {
    Picks all = schedule("", "a").picks();
    Picks one = schedule(pickN(1), "a").picks();

    assertThat(again(all, "", "-a", "b").picks().members()).containsExactly("a", "b");
    assertThat(again(one, pickN(2), "a", "b", "c").picks().members()).containsExactly("a", "c");
    assertThat(again(one, pickN(1), "b", "c").picks().members()).containsExactly("c");
  }

  @Test
  void loweringDropsTheLowestScoresAndKeepsTheSpread() {
    String[] fleet = {"a zone=x cpu:9", "b zone=x cpu:8", "c zone=y cpu:1"};
    String byCpu = preferred(BY_CPU);
    Picks plain = schedule(pickN(3) + byCpu, fleet).picks();
    Picks spread = schedule(pickN(3) + byCpu + spread(""), fleet).picks();

    assertThat(again(plain, pickN(2) + byCpu, "-a", "b", "c", "d cpu:99").picks().members())
        .containsExactly("a", "b");
    assertThat(again(spread, pickN(2) + byCpu + spread(""), fleet).picks().members())
        .containsExactly("a", "c");
  }

  @Test
  void anotherEditPicksAfreshButDropsNoMemberForBeingUnreachable() {
    Picks picks = schedule(pickN(2), "a", "b").picks();

    Schedule better = again(picks, pickN(2) + preferred(BY_CPU), "-a cpu:9", "b cpu:1", "c cpu:5");
    Schedule tied = again(picks, pickN(2) + preferred(BY_CPU), "-a", "b", "c");

    assertThat(better.picks().members()).containsExactly("a", "c");
    assertThat(tied.picks().members()).containsExactly("a", "b");
  }

  @Test
  void randomFleetsGetStableOrderFreePicksWithinTheSkew() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      List<Candidate> fleet = randomFleet(random, random.nextInt(25));
      int wanted = random.nextInt(15);
      int maxSkew = 1 + random.nextInt(3);
      Policy policy =
          read(
              Policy.class,
              "{" + pickN(wanted) + preferred(BY_CPU) + spread("maxSkew: " + maxSkew) + "}");

      Schedule first = Scheduler.schedule(policy, fleet, Picks.NONE);
      Collections.shuffle(fleet, random);

      assertThat(Scheduler.schedule(policy, fleet, Picks.NONE)).isEqualTo(first);
      assertThat(Scheduler.schedule(policy, fleet, first.picks())).isEqualTo(first);
      assertThat(first.decisions()).hasSameSizeAs(fleet);
      Set<String> picked = first.picks().members();
      assertThat(picked).hasSizeLessThanOrEqualTo(wanted);
      assertThat(skew(fleet, picked)).isLessThanOrEqualTo(maxSkew);
      for (Candidate member : fleet) {
        if (picked.size() < wanted && member.ready() && !picked.contains(member.name())) {
          assertThat(skew(fleet, Sets.union(picked, Set.of(member.name())))).isGreaterThan(maxSkew);
        }
      }
      List<Candidate> changed = randomFleet(random, fleet.size() + 3);
      assertThat(Scheduler.schedule(policy, changed, first.picks()).picks().members())
          .containsAll(picked);
    }
  }

  private static List<Candidate> randomFleet(Random random, int size) {
    List<Candidate> fleet = new ArrayList<>();
    for (int index = 0; index < size; index++) {
      String zone = random.nextInt(8) == 0 ? "" : " zone=" + random.nextInt(4);
      fleet.add(
          member(
              (random.nextInt(6) == 0 ? "-m" : "m") + index + zone + " cpu:" + random.nextInt(5)));
    }
    return fleet;
  }

  private static int skew(List<Candidate> fleet, Set<String> picked) {
    Map<String, Integer> counts = new HashMap<>();
    for (Candidate member : fleet) {
      if (member.labels().containsKey("zone")) {
        counts.merge(
            member.labels().get("zone"), picked.contains(member.name()) ? 1 : 0, Integer::sum);
      }
    }
    return counts.isEmpty()
        ? 0
        : Collections.max(counts.values()) - Collections.min(counts.values());
  }
}
