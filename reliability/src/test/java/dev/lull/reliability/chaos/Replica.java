package dev.lull.reliability.chaos;

import dev.lull.reliability.stage.Agent;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Relay;
import tools.jackson.databind.JsonNode;

/** One agent, of the hub or of a member that pulls, across the processes that it is started as. */
final class Replica implements AutoCloseable {
  private enum State {
    RUNNING,
    PAUSED,
    STARVED,
    KILLED
  }

  /** Its way to the hub. */
  final Relay toHub;

  private final String name;
  private final Kubeconfig kubeconfig;
  private final Agent.Launch launch;
  private State state;
  private Agent agent;

  /** Starts it against the cluster of this kubeconfig. */
  Replica(String name, Relay toHub, Kubeconfig kubeconfig, Agent.Launch launch) {
    this.name = name;
    this.toHub = toHub;
    this.kubeconfig = kubeconfig;
    this.launch = launch;
    start();
  }

  private void start() {
    agent = new Agent(name, kubeconfig, launch);
    state = State.RUNNING;
  }

  /** Starts it again if it found its cluster down as it started. It may not end otherwise. */
  void supervise() {
    if (state != State.KILLED && !agent.isAlive()) {
      if (agent.hasStarted()) {
        agent.assertAlive();
      }
      start();
    }
  }

  boolean isRunning() {
    return state == State.RUNNING;
  }

  boolean isPaused() {
    return state == State.PAUSED;
  }

  boolean hasStarted() {
    return agent.hasStarted();
  }

  boolean holds(JsonNode lease) {
    return lease.at("/spec/holderIdentity").asString("").startsWith(name + ":");
  }

  void kill() {
    agent.close();
    state = State.KILLED;
  }

  void replaceIfKilled() {
    if (state == State.KILLED) {
      start();
    }
  }

  void pause() {
    agent.pause();
    state = State.PAUSED;
  }

  void resume() {
    agent.resume();
    state = State.RUNNING;
  }

  void starve() {
    agent.starve();
    state = State.STARVED;
  }

  void feedIfStarved() {
    if (state == State.STARVED) {
      agent.feed();
      state = State.RUNNING;
    }
  }

  /** Asks it to stop, and waits until it has. */
  void stop() {
    agent.stop();
    state = State.KILLED;
  }

  @Override
  public void close() {
    agent.close();
    toHub.close();
  }
}
