/**
 * The server on the {@code --http} address. {@link dev.lull.agent.http.HttpEndpoint} decides who
 * may ask and limits them; a {@link dev.lull.agent.http.Route} only answers.
 */
@NullMarked
package dev.lull.agent.http;

import org.jspecify.annotations.NullMarked;
