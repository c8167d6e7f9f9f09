/**
 * The chaos run. A seed gives a {@code Layout}, a {@code Scene} and {@code Storm}s of {@code
 * HubEdits}, {@code MemberEdits} and {@code Outages}. A {@code Trial} plays it on a {@code Fleet}
 * and asks the oracle.
 */
package dev.lull.reliability.chaos;
