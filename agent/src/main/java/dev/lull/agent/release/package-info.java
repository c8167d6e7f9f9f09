/** What the commands that steer releases and move work do on the hub. */
@NullMarked
package dev.lull.agent.release;

import org.jspecify.annotations.NullMarked;
