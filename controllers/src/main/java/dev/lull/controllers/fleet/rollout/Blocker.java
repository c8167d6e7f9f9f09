package dev.lull.controllers.fleet.rollout;

import java.time.Instant;
import java.util.List;

/** Why a rollout that has more to do does not go on. */
public sealed interface Blocker {
  /** Whether it is something that went wrong, and not a wait that somebody asked for. */
  default boolean isTrouble() {
    return this instanceof Unproved
        || this instanceof LostInTrial
        || this instanceof Silent
        || this instanceof Deserted
        || this instanceof Unconfirmed
        || this instanceof ZeroBudget;
  }

  /** Whether a user has stopped the rollout. */
  default boolean isHalt() {
    return this instanceof Paused || this instanceof Stopped || this instanceof NoRun;
  }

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

  /** {@code spec.paused} is set. */
  record Paused() implements Blocker {}

  /** The revision has missed its progress deadline. */
  record DeadlineExceeded() implements Blocker {}

  /** Someone must approve, before or after this stage. */
  record Unapproved(String stage, boolean before) implements Blocker {}

  /** This stage lost its last member before it had proved the revision. */
  record Deserted(String stage) implements Blocker {}

  /** A wave lost its members before they had proved the revision, and nobody has confirmed it. */
  record Unconfirmed() implements Blocker {}

  /** The timed wait after this stage runs. */
  record TimedWait(String stage, Instant until) implements Blocker {}

  /** The strategy that the placement names does not exist. */
  record NoSuchStrategy(String name) implements Blocker {}

  /** No stage of the strategy selects these picked members. */
  record Unstaged(String strategy, List<String> members) implements Blocker {}

  /** The placement is External, and no update run is at work. */
  record NoRun() implements Blocker {}

  /** This update run's state is Stop. */
  record Stopped(String run) implements Blocker {}
}
