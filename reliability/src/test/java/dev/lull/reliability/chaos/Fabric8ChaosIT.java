package dev.lull.reliability.chaos;

class Fabric8ChaosIT extends Chaos {
  Fabric8ChaosIT() {
    super("fabric8");
  }
}
