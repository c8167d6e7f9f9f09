/**
 * The backend named {@code official}: Lull over {@code io.kubernetes:client-java}.
 *
 * <p>{@code ApiClientAdapter} sends requests through an {@code ApiClient}, Lull's own or the
 * application's. {@code OfficialCodec} converts the client's model classes, whichever backend is
 * active. Everything here is found by {@code ServiceLoader}; applications name none of it.
 */
@NullMarked
package dev.lull.backend.official;

import org.jspecify.annotations.NullMarked;
