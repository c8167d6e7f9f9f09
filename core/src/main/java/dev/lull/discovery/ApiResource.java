package dev.lull.discovery;

import dev.lull.model.Kind;
import java.util.Set;

/**
 * How a kind is served.
 *
 * @param plural its name in URLs and RBAC rules
 * @param subresources such as {@code status}
 */
public record ApiResource(
    Kind kind, String plural, boolean namespaced, Set<String> verbs, Set<String> subresources) {}
