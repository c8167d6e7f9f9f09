package dev.lull.reliability.oracle;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The objects on members that the driver has touched, alone or through their namespace or CRD. */
final class Disturbances {
  private final Set<Address> touched = new HashSet<>();

  /** Takes note of a change that has yet to be applied to this world. */
  void follow(World world, Change change) {
    Address address = change.address();
    if (!Hand.signatures(change.object())
        .equals(world.find(address).map(Hand::signatures).orElse(List.of()))) {
      touched.add(address);
      if (address.kind().equals(Address.DEFINITION)) {
        touched.add(allOf(address.cluster(), change.object().at("/spec/names/kind").asString()));
      }
    }
  }

  boolean include(Address address) {
    return touched.contains(address)
        || touched.contains(address.ofNamespace())
        || touched.contains(allOf(address.cluster(), address.kind()));
  }

  private static Address allOf(String cluster, String kind) {
    return new Address(cluster, kind, "", "");
  }
}
