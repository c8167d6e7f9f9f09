/**
 * The values that controllers and the runtime exchange: what names an object ({@link
 * dev.lull.model.Kind}, {@link dev.lull.model.Key}), a cached object ({@link
 * dev.lull.model.RawObject}), and the parts from which a plain record becomes a Kubernetes type
 * ({@link dev.lull.model.ApiKind}, {@link dev.lull.model.Metadata}, {@link
 * dev.lull.model.Condition}).
 */
@NullMarked
package dev.lull.model;

import org.jspecify.annotations.NullMarked;
