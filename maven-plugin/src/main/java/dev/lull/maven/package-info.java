/** The goal {@code lull:manifests}. Its parameters are the API; these classes are not. */
@NullMarked
package dev.lull.maven;

import org.jspecify.annotations.NullMarked;
