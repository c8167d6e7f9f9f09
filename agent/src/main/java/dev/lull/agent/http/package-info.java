/**
 * The server on the {@code --http} address. {@link dev.lull.agent.http.HttpEndpoint} checks access
 * and enforces limits, so a {@link dev.lull.agent.http.Route} only builds a response.
 */
@NullMarked
package dev.lull.agent.http;

import org.jspecify.annotations.NullMarked;
