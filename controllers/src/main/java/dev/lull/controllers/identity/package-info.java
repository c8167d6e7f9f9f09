/**
 * Binds identities to Pods by label, and hands a calling Pod a short-lived token. {@link
 * dev.lull.controllers.identity.PodIdentity} is the way in.
 *
 * <p>{@code Entitlements} works out from the caches which identities a Pod has. Two controllers
 * report on that: {@code AssignmentController} keeps an AssignedIdentity for each, and {@code
 * Readiness} writes the status of Identities and bindings. Neither grants anything.
 *
 * <p>A token request passes through {@code TokenServer} (HTTP and limits), {@code TokenEndpoint}
 * (the protocol), {@code TokenAuthorizer} (who calls, and what it may have) and {@code TokenCache}
 * (the only class that may ask the API server).
 */
@NullMarked
package dev.lull.controllers.identity;

import org.jspecify.annotations.NullMarked;
