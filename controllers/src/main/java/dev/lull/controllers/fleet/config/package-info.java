/** What an operator can set for the fleet controllers. */
@NullMarked
package dev.lull.controllers.fleet.config;

import org.jspecify.annotations.NullMarked;
