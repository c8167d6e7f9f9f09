package dev.lull.controllers.fleet.api;

import org.jspecify.annotations.Nullable;

/**
 * A field that differs between hub and member. A value is null where that side lacks the field, and
 * both are for a Secret.
 *
 * @param path a JSON pointer
 */
public record Difference(
    String path, @Nullable String valueInHub, @Nullable String valueInMember) {}
