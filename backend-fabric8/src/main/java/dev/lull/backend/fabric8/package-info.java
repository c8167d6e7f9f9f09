/**
 * The backend named {@code fabric8}: Lull over {@code io.fabric8:kubernetes-client}.
 *
 * <p>Lull opens connections with the adapter that {@code HttpImplementation} picks, or borrows the
 * application's through {@code ExistingClientAdapter}. {@code Fabric8Codec} converts the client's
 * model classes, whichever backend is active. Everything here is found by {@code ServiceLoader};
 * applications name none of it.
 */
@NullMarked
package dev.lull.backend.fabric8;

import org.jspecify.annotations.NullMarked;
