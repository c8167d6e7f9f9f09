/**
 * The credentials that {@code join} makes, for the command and the agent alike.
 *
 * <p>An {@link dev.lull.controllers.fleet.credential.Account} is on the member, and a {@link
 * dev.lull.controllers.fleet.credential.Credential} is what the hub's Secret says of it. A {@link
 * dev.lull.controllers.fleet.credential.Token} and its {@link
 * dev.lull.controllers.fleet.credential.Validity} know of neither, and suit any ServiceAccount.
 *
 * <p>For a member that pulls, the sides are swapped: a {@link
 * dev.lull.controllers.fleet.credential.HubAccount} is on the hub, and a {@link
 * dev.lull.controllers.fleet.credential.HubCredential} on the member.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.credential;

import org.jspecify.annotations.NullMarked;
