/** What people are shown of the fleet: pure functions from its objects to records. */
@NullMarked
package dev.lull.agent.view;

import org.jspecify.annotations.NullMarked;
