package dev.lull.controllers.fleet.rollout;

import java.util.List;

/** Why a rollout that has more to do does not go on. */
public sealed interface Blocker {
  /** These members have not proved what they were given. */
  record Unproved(List<String> members) implements Blocker {}

  /** These members stopped answering before they had proved what they were given. */
  record LostInTrial(List<String> members) implements Blocker {}

  /** These members do not answer, and use up the budget until their grace period ends. */
  record Silent(List<String> members) implements Blocker {}

  /** No member may be removed until more of these are available. */
  record NoReplacement(List<String> members) implements Blocker {}

  /** {@code maxUnavailable} is 0, so no member can be changed in place. */
  record ZeroBudget() implements Blocker {}

  /** Edits kept restarting the rollout, so this revision first goes to every member. */
  record OlderRevision(long revision) implements Blocker {}
}
