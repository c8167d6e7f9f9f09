/** Tests that every backend must pass, written once. Each backend module extends and runs them. */
@NullMarked
package dev.lull.testkit.contract;

import org.jspecify.annotations.NullMarked;
