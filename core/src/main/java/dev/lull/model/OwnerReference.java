package dev.lull.model;

/**
 * An entry of {@code metadata.ownerReferences}.
 *
 * @param controller whether this owner is the one that manages the object
 * @param blockOwnerDeletion whether deleting the owner in the foreground waits for the object
 */
public record OwnerReference(
    String apiVersion,
    String kind,
    String name,
    String uid,
    boolean controller,
    boolean blockOwnerDeletion) {}
