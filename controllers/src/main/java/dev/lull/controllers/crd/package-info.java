/**
 * Builds the CustomResourceDefinitions of Lull's own API groups from YAML resources. It is public
 * only so that the controllers' packages can share it.
 */
@NullMarked
package dev.lull.controllers.crd;

import org.jspecify.annotations.NullMarked;
