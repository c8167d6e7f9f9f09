package io.fabric8.kubernetes.client;

/** A stand-in, since the testkit depends on no client. */
public interface KubernetesClient {}
