package io.fabric8.kubernetes.model.annotation;

/** A stand-in for a model annotation. */
public @interface Group {}
