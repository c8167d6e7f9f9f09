package io.fabric8.kubernetes.client;

/** A stand-in for the model class that lives in the client's package. */
public abstract class CustomResource {}
