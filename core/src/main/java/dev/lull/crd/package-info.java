/**
 * Annotations from which {@code lull-maven-plugin} generates a CustomResourceDefinition. Start with
 * {@link dev.lull.crd.Crd}. They have no effect at run time.
 *
 * <p>A constraint goes on a record component, on a type argument ({@code List<@Size(max = 63)
 * String>}), or on a record, for every use of it.
 */
@NullMarked
package dev.lull.crd;

import org.jspecify.annotations.NullMarked;
