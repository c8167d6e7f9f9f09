package dev.lull.reliability.chaos;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import java.util.ArrayList;
import java.util.List;

/** Draws the steps of one storm: edits at every turn, and outages that each last a few turns. */
final class Storm {
  private final Dice dice;
  private final HubEdits hub;
  private final MemberEdits members;
  private final ListMultimap<Integer, Step> byTurn =
      MultimapBuilder.treeKeys().arrayListValues().build();

  /**
   * Edits are taken back again at the end, since their server may have been down the first time.
   */
  private final List<Step> amends = new ArrayList<>();

  private Storm(Fleet fleet, Scene scene, Dice dice) {
    this.dice = dice;
    hub = new HubEdits(fleet, scene, dice);
    members = new MemberEdits(fleet.stage(), scene, dice);
  }

  static List<Step> draw(
      Fleet fleet, Scene scene, Dice dice, int turns, List<Outages.Outage> outages) {
    Storm storm = new Storm(fleet, scene, dice);
    for (int turn = 0; turn < turns; turn++) {
      storm.add(turn, storm.edit());
    }

    int spacing = turns / outages.size();
    for (int i = 0; i < outages.size(); i++) {
      int turn = i * spacing + dice.between(0, spacing - 1);
      // An outage strikes while the agent is at work.
      Step edit = dice.oneIn(2) ? storm.hub.rollOut() : storm.hub.applyBundle(Scene.WORKING);
      storm.byTurn.putAll(turn, fleet.setToWork(edit));
      storm.byTurn.put(turn, outages.get(i).begin());
      storm.byTurn.put(turn + dice.between(1, spacing), outages.get(i).end());
    }
    List<Step> steps = new ArrayList<>(storm.byTurn.values());
    steps.addAll(storm.amends);
    // One that was put back while it was still being deleted has gone after all.
    scene.placements().forEach(it -> steps.add(storm.hub.putAnew("restore placement", it)));
    steps.add(storm.hub.applyBundleIfNone());
    return steps;
  }

  private void add(int turn, List<Step> steps) {
    byTurn.put(turn, steps.get(0));
    if (steps.size() > 1) {
      byTurn.put(turn + dice.between(0, 8), steps.get(1));
      amends.add(steps.get(1));
    }
  }

  private List<Step> edit() {
    return switch (dice.between(0, 35)) {
      case 0, 1 -> List.of(hub.rollOut());
      case 2 -> hub.breakRollout();
      case 3, 4, 5 -> hub.override();
      case 6, 7, 8 -> List.of(hub.move());
      case 9, 10 -> hub.placement();
      case 11 -> hub.definition();
      case 12 -> hub.member();
      case 13, 14 -> hub.kubeconfig();
      case 15 -> dice.oneIn(2) ? hub.namespace() : List.of(members.container());
      case 16 -> List.of(hub.damageRevisions());
      case 17, 18, 19 -> List.of(members.placedObject());
      case 20, 21 -> List.of(members.ownObject());
      case 22, 23, 24 -> List.of(hub.relabel());
      case 25 -> List.of(hub.applyBundle(Scene.WORKING));
      case 26, 27, 28 -> List.of(hub.approve());
      default -> hub.object();
    };
  }
}
