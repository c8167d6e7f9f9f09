package io.kubernetes.client.openapi.models;

/** A stand-in for a model class. */
public interface V1Pod {}
