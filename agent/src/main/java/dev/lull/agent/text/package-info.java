/** Text in and out: the YAML that people write, and lines that are safe to show on a terminal. */
@NullMarked
package dev.lull.agent.text;

import org.jspecify.annotations.NullMarked;
