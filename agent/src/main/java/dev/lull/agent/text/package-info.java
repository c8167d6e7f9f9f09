/** Text that is safe to show on a terminal or in a log. */
@NullMarked
package dev.lull.agent.text;

import org.jspecify.annotations.NullMarked;
