package dev.lull.reliability.chaos;

class OfficialChaosIT extends Chaos {
  OfficialChaosIT() {
    super("official");
  }
}
