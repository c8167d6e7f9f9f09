/** Kubernetes manifests, read and written so that they mean to Lull what they mean to kubectl. */
@NullMarked
package dev.lull.agent.manifest;

import org.jspecify.annotations.NullMarked;
