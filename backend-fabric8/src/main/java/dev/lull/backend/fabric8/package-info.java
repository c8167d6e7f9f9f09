/**
 * The backend named {@code fabric8}: Lull over {@code io.fabric8:kubernetes-client}.
 *
 * <p>{@code Exchanges} sends a request through any fabric8 {@code HttpClient}: the one that {@code
 * OkHttpAdapter} builds, or the application's, which {@code ExistingClientAdapter} holds. {@code
 * Fabric8Codec} converts the client's model classes, whichever backend is active. Everything here
 * is found by {@code ServiceLoader}; applications name none of it.
 */
@NullMarked
package dev.lull.backend.fabric8;

import org.jspecify.annotations.NullMarked;
