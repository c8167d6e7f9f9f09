/**
 * Runs every bean that is a {@link dev.lull.Controller} in one {@link dev.lull.Manager}, which the
 * {@code lull.*} properties and any {@link dev.lull.quarkus.ManagerCustomizer} set up.
 */
@NullMarked
package dev.lull.quarkus;

import org.jspecify.annotations.NullMarked;
