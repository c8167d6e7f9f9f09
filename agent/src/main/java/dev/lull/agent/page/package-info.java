/**
 * The status page. {@link dev.lull.agent.page.StatusPage} serves a few static files, and the JSON
 * that they poll for. Each answer is worked out when it is asked for, so a page that nobody has
 * open costs nothing.
 */
@NullMarked
package dev.lull.agent.page;

import org.jspecify.annotations.NullMarked;
