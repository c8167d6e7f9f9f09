/** The extension's build steps. Applications use nothing here. */
@NullMarked
package dev.lull.quarkus.deployment;

import org.jspecify.annotations.NullMarked;
