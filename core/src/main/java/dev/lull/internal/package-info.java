/**
 * The machinery that the manager and every backend share, one package for each job. Classes here
 * are public only to cross those packages: they are no API, and change in any release.
 */
@NullMarked
package dev.lull.internal;

import org.jspecify.annotations.NullMarked;
