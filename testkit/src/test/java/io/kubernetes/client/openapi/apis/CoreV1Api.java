package io.kubernetes.client.openapi.apis;

/** A stand-in, since the testkit depends on no client. */
public interface CoreV1Api {}
