package dev.lull.controllers.fleet.api;

/**
 * Names the stored objects that {@code lull apply} gave a placement.
 *
 * @param id random, so that it says nothing about the objects
 * @param defaultNamespace where objects that named no namespace were put
 */
public record BundleReference(String id, String defaultNamespace) {
  public BundleReference {
    id = Defaults.text(id);
    defaultNamespace = Defaults.text(defaultNamespace);
  }
}
