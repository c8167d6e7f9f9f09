/**
 * Reads the YAML and JSON that people write, with errors that name the place and quote no value.
 */
@NullMarked
package dev.lull.agent.yaml;

import org.jspecify.annotations.NullMarked;
